// rewrite-bitwise: replaces each bitwise expression of up to four values by the form with the
// fewest ANDs, where that saves some. AND and OR cost one AND a bit; XOR and NOT are free. Every
// spelling of majority or choose thus comes to one.
//
// An expression is known by its truth table. Adding XORs to a circuit changes only the linear terms
// of its algebraic normal form, so the best circuits are listed by the other terms. The list has
// all circuits of one or two ANDs; the few functions that need three are left as written.
#include "passes/Passes.h"
#include "passes/Secrecy.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace pcf {
namespace {

using Table = uint16_t; // bit n is the result when the leaves are the bits of n
constexpr unsigned maxLeaves = 4;
constexpr size_t maxCutsPerValue = 24;
constexpr std::array<Table, maxLeaves> leafTables{0xaaaa, 0xcccc, 0xf0f0, 0xff00};
constexpr Table linearTerms = 0x0117; // 1, and each leaf alone

// Bit n of the result says whether the AND of the leaves in n is a term.
Table termsOf(Table table) {
    for (unsigned leaf = 0; leaf < maxLeaves; leaf++) {
        table ^= (table & ~leafTables.at(leaf)) << (1U << leaf);
    }
    return table;
}

// A sum is the XOR of a set of signals: the leaves, then the result of each AND.
struct Circuit {
    SmallVector<std::array<unsigned, 2>, 2> ands; // of two sums
    unsigned output = 0;                          // a sum
    Table table = 0;
};

Table sumOf(ArrayRef<Table> signals, unsigned set) {
    Table sum = 0;
    for (auto [index, signal] : enumerate(signals)) sum ^= (set >> index & 1) != 0 ? signal : 0;
    return sum;
}

using Catalogue = std::map<Table, Circuit>; // by the terms that are not linear

// Lists each new function that one more AND gives.
void extend(const Circuit &start, Catalogue &catalogue) {
    SmallVector<Table, maxLeaves + 1> signals(leafTables.begin(), leafTables.end());
    if (!start.ands.empty()) signals.push_back(start.table);
    const unsigned sets = 1U << signals.size();
    for (unsigned right = 1; right < sets; right++) {
        for (unsigned left = 1; left < right; left++) {
            for (const unsigned added : {0U, start.output}) {
                Circuit circuit = start;
                circuit.ands.push_back({left, right});
                circuit.output = sets | added;
                circuit.table =
                    (sumOf(signals, left) & sumOf(signals, right)) ^ sumOf(signals, added);
                catalogue.try_emplace(termsOf(circuit.table) & ~linearTerms, circuit);
            }
        }
    }
}

const Catalogue &bestCircuits() {
    static const Catalogue best = [] {
        Catalogue withOne{{0, {}}};
        extend({}, withOne);
        Catalogue withTwo = withOne;
        for (const auto &[terms, circuit] : withOne) extend(circuit, withTwo);
        return withTwo;
    }();
    return best;
}

using Leaves = SmallVector<Value *, maxLeaves>;

// The values that stand between one root and a set of leaves.
class Cone {
public:
    Cone(Instruction &top, const Leaves &cut) : root(top), leaves(cut), table(evaluate(&top)) {}

    // The ANDs that go if the root is replaced: those that nothing else uses.
    [[nodiscard]] unsigned removableAnds() const {
        SmallPtrSet<const User *, 8> removed;
        unsigned ands = 0;
        for (const Instruction *node : reverse(inner)) {
            const auto isRemoved = [&](const User *user) { return removed.contains(user); };
            if (node != &root && !all_of(node->users(), isRemoved)) continue;
            removed.insert(node);
            ands += node->getOpcode() == Instruction::Xor ? 0 : 1;
        }
        return ands;
    }

    [[nodiscard]] const Circuit *bestCircuit() const {
        const auto found = bestCircuits().find(termsOf(table) & ~linearTerms);
        return found == bestCircuits().end() ? nullptr : &found->second;
    }

    void replaceBy(const Circuit &circuit) const {
        IRBuilder<> builder(&root);
        Constant *zero = Constant::getNullValue(root.getType());
        SmallVector<Value *> signals(leaves.begin(), leaves.end());
        signals.resize(maxLeaves, zero);
        const auto sum = [&](unsigned set) {
            Value *result = zero;
            for (auto [index, signal] : enumerate(signals)) {
                if ((set >> index & 1) == 0 || signal == zero) continue;
                result = result == zero ? signal : builder.CreateXor(result, signal);
            }
            return result;
        };
        for (const auto [left, right] : circuit.ands) {
            Value *first = sum(left);
            signals.push_back(builder.CreateAnd(first, sum(right)));
        }
        const Table missing = termsOf(table ^ circuit.table);
        unsigned output = circuit.output;
        for (unsigned leaf = 0; leaf < maxLeaves; leaf++)
            output |= (missing >> (1U << leaf) & 1U) << leaf;
        root.replaceAllUsesWith((missing & 1) != 0 ? builder.CreateNot(sum(output)) : sum(output));
        for (Instruction *node : reverse(inner)) {
            if (node->use_empty()) node->eraseFromParent();
        }
    }

private:
    Table evaluate(Value *value) {
        if (const auto *leaf = find(leaves, value); leaf != leaves.end()) {
            return leafTables.at(leaf - leaves.begin());
        }
        if (const auto *constant = dyn_cast<Constant>(value))
            return constant->isNullValue() ? 0 : UINT16_MAX;
        if (const auto known = tables.find(value); known != tables.end()) return known->second;
        auto *node = cast<Instruction>(value);
        const Table left = evaluate(node->getOperand(0));
        const Table right = evaluate(node->getOperand(1));
        Table result = left ^ right;
        if (node->getOpcode() == Instruction::And) result = left & right;
        if (node->getOpcode() == Instruction::Or) result = left | right;
        if (isa<SelectInst>(node))
            result = (left & right) | (~left & evaluate(node->getOperand(2)));
        inner.push_back(node);
        return tables[node] = result;
    }

    Instruction &root;
    const Leaves &leaves;
    SmallVector<Instruction *> inner; // each after its operands
    SmallDenseMap<const Value *, Table, 8> tables;
    Table table;
};

// Every bit of a gate must be the same function. Masking with a constant is free already.
bool isGate(const Value *value) {
    const auto *gate = dyn_cast<Instruction>(value);
    const auto isUniform = [](const Value *operand) {
        const auto *constant = dyn_cast<Constant>(operand);
        return !constant || constant->isNullValue() || constant->isAllOnesValue();
    };
    return gate && all_of(gate->operands(), isUniform) &&
           (gate->isBitwiseLogicOp() || (isa<SelectInst>(gate) && gate->getType()->isIntegerTy(1)));
}

// Adds each union of a left and a right set that is small enough, keeping the smallest first.
void addUnions(ArrayRef<Leaves> lefts, ArrayRef<Leaves> rights, SmallVector<Leaves> &found) {
    for (const Leaves &right : rights) {
        for (Leaves both : lefts) {
            for (Value *leaf : right) {
                if (!is_contained(both, leaf)) both.push_back(leaf);
            }
            const auto isSame = [&](const Leaves &other) {
                return std::is_permutation(both.begin(), both.end(), other.begin(), other.end());
            };
            if (both.size() > maxLeaves || any_of(found, isSame)) continue;
            const auto isLarger = [&](const Leaves &other) { return other.size() > both.size(); };
            found.insert(find_if(found, isLarger), both);
        }
    }
    found.truncate(std::min(found.size(), maxCutsPerValue));
}

class BlockRewriter {
public:
    BlockRewriter(BasicBlock &rewritten, LazySecrecy &analysis)
        : block(rewritten), secrecy(analysis) {}

    bool run() {
        bool changed = false;
        for (Instruction &root : make_early_inc_range(block)) {
            if (!isGate(&root) || root.use_empty() || !improve(root)) continue;
            cuts.clear();
            changed = true;
        }
        return changed;
    }

private:
    static constexpr unsigned maxDepth = 12;

    // The sets of leaves that `value` can be computed from: itself, then the smallest others.
    SmallVector<Leaves> cutsOf(Value *value, unsigned depth) {
        if (isa<Constant>(value)) return {Leaves()};
        if (const auto known = cuts.find(value); known != cuts.end()) return known->second;
        auto *gate = dyn_cast<Instruction>(value);
        if (!isGate(value) || gate->getParent() != &block || depth == maxDepth)
            return {Leaves{value}};
        SmallVector<Leaves> found{Leaves()};
        for (Value *operand : gate->operands()) {
            const SmallVector<Leaves> earlier = std::exchange(found, {});
            addUnions(earlier, cutsOf(operand, depth + 1), found);
        }
        found.insert(found.begin(), Leaves{value});
        return cuts[value] = found;
    }

    // A public mask picks public bits out exactly, and a rewritten form might mix secrets into
    // them.
    [[nodiscard]] bool keepsPublicBits(const Leaves &leaves) const {
        const auto has = [&](SecrecyFact::Level level) {
            return count_if(
                leaves, [&](const Value *leaf) { return secrecy.get().of(leaf).level == level; });
        };
        return has(SecrecyFact::Public) == 0 ||
               (has(SecrecyFact::Public) == 1 && has(SecrecyFact::Maybe) == 0);
    }

    bool improve(Instruction &root) {
        const SmallVector<Leaves> choices = cutsOf(&root, 0);
        const Leaves *best = nullptr;
        size_t bestSaving = 0;
        for (const Leaves &leaves : choices) {
            const Cone cone(root, leaves);
            const size_t ands = cone.removableAnds();
            if (ands <= bestSaving || !keepsPublicBits(leaves)) continue;
            const Circuit *circuit = cone.bestCircuit();
            if (!circuit || circuit->ands.size() + bestSaving >= ands) continue;
            best = &leaves;
            bestSaving = ands - circuit->ands.size();
        }
        if (!best) return false;
        const Cone cone(root, *best);
        cone.replaceBy(*cone.bestCircuit());
        return true;
    }

    BasicBlock &block;
    LazySecrecy &secrecy;
    DenseMap<const Value *, SmallVector<Leaves>> cuts;
};

} // namespace

bool rewriteBitwise(Module &module, Diagnostics &diagnostics) {
    bool changed = false;
    LazySecrecy secrecy(module, diagnostics.signature());
    for (Function &function : module) {
        for (BasicBlock &block : function) changed |= BlockRewriter(block, secrecy).run();
    }
    return changed;
}

} // namespace pcf
