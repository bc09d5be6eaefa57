// Cytron's construction: a variable's values meet on the iterated dominance frontier of its stores.
// A phi is made there only once a load turns out to need it.
#include "passes/Ssa.h"

#include "passes/Ir.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>

#include <map>

using namespace llvm;

namespace pcf {
namespace {

using Frontiers = DenseMap<const DomTreeNode *, SmallVector<DomTreeNode *, 2>>;

// Only of the blocks where a variable can get a value. A chain of tests has none, but would have
// frontiers as long as itself.
Frontiers dominanceFrontiers(Function &function, const DominatorTree &dominators) {
    DenseMap<const DomTreeNode *, const DomTreeNode *> nearest; // such block, at or above each
    for (const DomTreeNode *node : depth_first(dominators.getRootNode())) {
        const BasicBlock *block = node->getBlock();
        const bool canAssign =
            !block->getSinglePredecessor() || any_of(*block, IsaPred<StoreInst, AllocaInst>);
        const DomTreeNode *found = canAssign ? node : nearest.lookup(node->getIDom());
        nearest[node] = found;
    }
    Frontiers frontiers;
    for (BasicBlock &block : function) {
        DomTreeNode *join = dominators.getNode(&block);
        if (!join) continue;
        for (const BasicBlock *from : predecessors(&block)) {
            for (const DomTreeNode *node = nearest.lookup(dominators.getNode(from));
                 node && node->getLevel() >= join->getLevel();
                 node = nearest.lookup(node->getIDom())) {
                SmallVector<DomTreeNode *, 2> &frontier = frontiers[node];
                if (!frontier.empty() && frontier.back() == join) break;
                frontier.push_back(join);
            }
        }
    }
    return frontiers;
}

class Variable {
public:
    Variable(AllocaInst &promoted, const DominatorTree &tree) : local(promoted), dominators(tree) {}

    // The accesses are in the order of their blocks, and include the local itself.
    void promote(ArrayRef<Instruction *> accesses, const Frontiers &frontiers) {
        SmallVector<std::pair<Instruction *, Instruction *>> loads; // each with its block's store
        for (Instruction *access : accesses) {
            DomTreeNode *node = dominators.getNode(access->getParent());
            if (isa<LoadInst>(access)) {
                loads.emplace_back(access, sites.lookup(node).store);
            } else if (node) {
                sites[node].store = access;
            }
        }
        addJoins(frontiers, scopeOf(loads));
        indexSites();
        for (auto [load, store] : loads)
            replaceAndErase(*load, store ? valueOf(*store) : valueBefore(load->getParent()));
        for (size_t next = 0; next < phis.size(); next++) {
            for (BasicBlock *from : predecessors(phis[next]->getParent())) {
                Value *value = valueAfter(from);
                phis[next]->addIncoming(value, from);
            }
        }
        finish();
    }

private:
    // A block where the variable gets a new value.
    struct Site {
        Instruction *store = nullptr; // the last, or the local itself
        bool isJoin = false;
        PHINode *phi = nullptr;
    };

    // The nearest block with a store that comes before every load. No phi is needed outside it.
    [[nodiscard]] const DomTreeNode *
    scopeOf(ArrayRef<std::pair<Instruction *, Instruction *>> loads) const {
        const DomTreeNode *scope = dominators.getRootNode();
        unsigned first = UINT_MAX;
        unsigned last = 0;
        for (auto [load, store] : loads) {
            const DomTreeNode *node = dominators.getNode(load->getParent());
            if (store || !node) continue;
            first = std::min(first, node->getDFSNumIn());
            last = std::max(last, node->getDFSNumOut());
        }
        for (const DomTreeNode *node : make_first_range(sites)) {
            if (node->getDFSNumIn() < first && node->getDFSNumOut() > last &&
                node->getLevel() > scope->getLevel()) {
                scope = node;
            }
        }
        return scope;
    }

    void addJoins(const Frontiers &frontiers, const DomTreeNode *scope) {
        for (size_t next = 0; next < sites.size(); next++) {
            const auto frontier = frontiers.find(sites.begin()[next].first);
            if (frontier == frontiers.end()) continue;
            for (DomTreeNode *join : frontier->second) {
                if (dominators.properlyDominates(scope, join)) sites[join].isJoin = true;
            }
        }
    }

    // A walk of the dominator tree enters and leaves the sites like brackets.
    void indexSites() {
        for (DomTreeNode *node : make_first_range(sites)) {
            nearestSites[node->getDFSNumIn()] = node;
            nearestSites[node->getDFSNumOut()] = nullptr;
        }
        SmallVector<DomTreeNode *> open{nullptr};
        for (DomTreeNode *&site : make_second_range(nearestSites)) {
            if (site) {
                open.push_back(site);
            } else {
                open.pop_back();
                site = open.back();
            }
        }
    }

    [[nodiscard]] Value *zero() const { return Constant::getNullValue(local.getAllocatedType()); }

    [[nodiscard]] Value *valueOf(const Instruction &store) const {
        return &store == &local ? zero() : store.getOperand(0);
    }

    Value *phiAt(DomTreeNode *join) {
        PHINode *&phi = sites[join].phi;
        if (!phi) {
            BasicBlock *block = join->getBlock();
            phi = PHINode::Create(local.getAllocatedType(), pred_size(block), "", block->begin());
            phis.push_back(phi);
        }
        return phi;
    }

    Value *valueAfter(const BasicBlock *block) {
        const DomTreeNode *node = dominators.getNode(block);
        const auto later =
            node ? nearestSites.upper_bound(node->getDFSNumIn()) : nearestSites.begin();
        DomTreeNode *site = later == nearestSites.begin() ? nullptr : std::prev(later)->second;
        if (!site) return zero();
        const Instruction *store = sites[site].store;
        return store ? valueOf(*store) : phiAt(site);
    }

    Value *valueBefore(const BasicBlock *block) {
        DomTreeNode *node = dominators.getNode(block);
        if (!node || !node->getIDom()) return zero();
        return sites.lookup(node).isJoin ? phiAt(node) : valueAfter(node->getIDom()->getBlock());
    }

    void finish() {
        while (!local.use_empty()) local.user_back()->eraseFromParent();
        unsigned version = 0;
        for (DomTreeNode *node : make_first_range(sites)) {
            PHINode *phi = sites[node].phi;
            if (!phi) continue;
            phi->setName(local.getName() + "." + Twine(version++));
            if (Value *only = phi->hasConstantValue()) replaceAndErase(*phi, only);
        }
        local.eraseFromParent();
    }

    AllocaInst &local;
    const DominatorTree &dominators;
    MapVector<DomTreeNode *, Site> sites;
    std::map<unsigned, DomTreeNode *> nearestSites; // from each step of the walk on
    SmallVector<PHINode *> phis;
};

} // namespace

bool isScalarLocal(const AllocaInst &local) {
    return !local.isArrayAllocation() && all_of(local.uses(), [&](const Use &use) {
        User *user = use.getUser();
        return (isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1)) &&
               getLoadStoreType(user) == local.getAllocatedType();
    });
}

void moveToRegisters(Function &function, ArrayRef<AllocaInst *> locals) {
    DenseMap<const Value *, SmallVector<Instruction *>> accesses;
    for (const AllocaInst *local : locals) accesses.try_emplace(local);
    for (BasicBlock &block : function) {
        for (Instruction &instruction : block) {
            const Value *address = getLoadStorePointerOperand(&instruction);
            const auto found = accesses.find(address ? address : &instruction);
            if (found != accesses.end()) found->second.push_back(&instruction);
        }
    }
    const DominatorTree dominators(function);
    dominators.updateDFSNumbers();
    const Frontiers frontiers = dominanceFrontiers(function, dominators);
    for (AllocaInst *local : locals)
        Variable(*local, dominators).promote(accesses[local], frontiers);
}

} // namespace pcf
