// Each IR value gets a register of its own, as wide as the value is in memory; a cast that keeps
// the bits shares its operand's. A phi becomes a parameter of its block.
#include "passes/EmitFunction.h"

#include "passes/Hosting.h"
#include "passes/PhiIndex.h"

#include <llvm/IR/InstVisitor.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace pcf {
namespace {

pcf_opcode opcodeOf(const Instruction &instruction) {
    switch (instruction.getOpcode()) {
    case Instruction::Add: return PCF_OP_ADD;
    case Instruction::Sub: return PCF_OP_SUB;
    case Instruction::Mul: return PCF_OP_MUL;
    case Instruction::UDiv: return PCF_OP_UDIV;
    case Instruction::SDiv: return PCF_OP_SDIV;
    case Instruction::URem: return PCF_OP_UREM;
    case Instruction::SRem: return PCF_OP_SREM;
    case Instruction::And: return PCF_OP_AND;
    case Instruction::Or: return PCF_OP_OR;
    case Instruction::Xor: return PCF_OP_XOR;
    case Instruction::Shl: return PCF_OP_SHL;
    case Instruction::LShr: return PCF_OP_LSHR;
    case Instruction::AShr: return PCF_OP_ASHR;
    case Instruction::Select: return PCF_OP_SELECT;
    case Instruction::SExt: return PCF_OP_SEXT;
    case Instruction::FAdd: return PCF_OP_FADD;
    case Instruction::FSub: return PCF_OP_FSUB;
    case Instruction::FMul: return PCF_OP_FMUL;
    case Instruction::FDiv: return PCF_OP_FDIV;
    case Instruction::FPExt:
    case Instruction::FPTrunc: return PCF_OP_FRESIZE;
    case Instruction::UIToFP: return PCF_OP_UTOF;
    case Instruction::SIToFP: return PCF_OP_STOF;
    case Instruction::FPToUI:
    case Instruction::FPToSI: return PCF_OP_FTOI;
    case Instruction::Unreachable: return PCF_OP_UNREACHABLE;
    default: return PCF_OPCODE_COUNT;
    }
}

// The opcode of a call whose first arguments are its operands.
pcf_opcode opcodeOfCall(const CallInst &call) {
    switch (call.getIntrinsicID()) {
    case Intrinsic::ctpop: return PCF_OP_POPCOUNT;
    case Intrinsic::ctlz: return PCF_OP_CLZ;
    case Intrinsic::cttz: return PCF_OP_CTZ;
    case Intrinsic::sqrt: return PCF_OP_FSQRT;
    case Intrinsic::memcpy:
    case Intrinsic::memcpy_inline:
    case Intrinsic::memmove: return PCF_OP_COPY;
    case Intrinsic::memset:
    case Intrinsic::memset_inline: return PCF_OP_FILL;
    case Intrinsic::stacksave: return PCF_OP_STACK_MARK;
    case Intrinsic::stackrestore: return PCF_OP_STACK_RELEASE;
    default: break;
    }
    switch (primitiveOf(&call)) {
    case Primitive::Assert: return PCF_OP_ASSERT;
    case Primitive::Random: return PCF_OP_RANDOM;
    case Primitive::Malloc: return PCF_OP_MALLOC;
    case Primitive::Free: return PCF_OP_FREE;
    case Primitive::Realloc: return PCF_OP_REALLOC;
    case Primitive::Extent: return PCF_OP_EXTENT;
    case Primitive::Span: return PCF_OP_SPAN;
    case Primitive::Room: return PCF_OP_ROOM;
    case Primitive::Most: return PCF_OP_MOST;
    case Primitive::Check: return PCF_OP_CHECK;
    case Primitive::Member: return PCF_OP_MEMBER;
    case Primitive::Row: return PCF_OP_ROW;
    case Primitive::Enclosing: return PCF_OP_ENCLOSING;
    case Primitive::Element: return PCF_OP_ELEMENT;
    case Primitive::Print: return PCF_OP_PRINT;
    case Primitive::Format: return PCF_OP_FORMAT;
    case Primitive::Reveal: return PCF_OP_REVEAL;
    case Primitive::Bound: return PCF_OP_BOUND;
    case Primitive::Unwind: return PCF_OP_UNWIND;
    case Primitive::RequirePublic: return PCF_OP_REQUIRE_PUBLIC;
    case Primitive::Enter: return PCF_OP_ENTER;
    case Primitive::Index: return PCF_OP_INDEX;
    case Primitive::Hosted: return PCF_OP_HOSTED;
    case Primitive::Sort: return PCF_OP_SORT;
    case Primitive::Shuffle: return PCF_OP_SHUFFLE;
    case Primitive::Match: return PCF_OP_MATCH;
    case Primitive::Tracing: return PCF_OP_TRACING;
    case Primitive::Workers: return PCF_OP_WORKERS;
    case Primitive::Fork: return PCF_OP_FORK;
    case Primitive::Gather: return PCF_OP_GATHER;
    case Primitive::Reduced: return PCF_OP_REDUCED;
    case Primitive::Join: return PCF_OP_JOIN;
    case Primitive::Iteration: return PCF_OP_ITERATION;
    case Primitive::Variable: return PCF_OP_VARIABLE;
    case Primitive::Private: return PCF_OP_PRIVATE;
    case Primitive::Undivided: return PCF_OP_UNDIVIDED;
    default: return PCF_OPCODE_COUNT;
    }
}

// An address as a base and the offset that a load or store can add to it.
std::pair<const Value *, uint32_t> splitOffset(const Value *address) {
    uint64_t offset = 0;
    while (const auto *step = dyn_cast<GetElementPtrInst>(address)) {
        const uint64_t more = cast<ConstantInt>(step->getOperand(1))->getZExtValue();
        if (!isUInt<31>(more) || !isUInt<31>(offset + more)) break;
        offset += more;
        address = step->getPointerOperand();
    }
    return {address, offset};
}

class FunctionEmitter : public InstVisitor<FunctionEmitter> {
public:
    FunctionEmitter(Function &emitted, ProgramTables &shared)
        : function(emitted), layout(emitted.getDataLayout()), tables(shared) {}

    pcf_function run() {
        for (const Argument &parameter : function.args())
            operands[&parameter] = newRegister(width(&parameter));
        if (function.isVarArg()) extraArguments = newRegister(64);
        const uint32_t parameterCount = widths.size();
        for (const BasicBlock &block : function)
            blockIndices.try_emplace(&block, blockIndices.size());

        std::vector<pcf_block> blocks;
        for (BasicBlock &block : function) {
            std::vector<uint32_t> parameters;
            for (const PHINode &phi : block.phis()) {
                operands[&phi] = newRegister(width(&phi));
                parameters.push_back(pcf_operand_index(operands[&phi]));
            }
            blocks.push_back({static_cast<uint32_t>(code.size()),
                              static_cast<uint32_t>(parameters.size()), tables.keep(parameters)});
            for (Instruction &instruction : make_range(block.getFirstNonPHIIt(), block.end())) {
                translate(instruction);
            }
        }
        const Hosting hosting = hostingOf(function);
        std::vector<pcf_view> views;
        views.reserve(hosting.views.size());
        for (const View &view : hosting.views) {
            views.push_back({tables.keep(view.name), view.isWritable, view.size,
                             static_cast<uint32_t>(view.links.size()), tables.keep(view.links)});
        }
        return {tables.keep(isHosted(function) ? StringRef(hosting.name) : function.getName()),
                widthOf(function.getReturnType(), layout),
                parameterCount,
                static_cast<uint32_t>(widths.size()),
                tables.keep(widths),
                static_cast<uint32_t>(blocks.size()),
                tables.keep(blocks),
                static_cast<uint32_t>(code.size()),
                tables.keep(code),
                hosting.host,
                static_cast<uint32_t>(views.size()),
                tables.keep(views)};
    }

private:
    friend InstVisitor<FunctionEmitter>;

    void translate(Instruction &instruction) {
        const size_t first = code.size();
        visit(instruction);
        const uint32_t location =
            first == code.size() ? PCF_NONE : tables.location(instruction.getDebugLoc());
        const std::optional<APInt> demand = tagOf(instruction, demandTag);
        for (pcf_instruction &part : drop_begin(code, first)) {
            part.location = location;
            part.flags =
                flagsOf(instruction) | (isa<FPToSIInst>(instruction) ? PCF_FLAG_SIGNED : 0);
            // Of several parts, only the last has the result that the demand describes.
            if (demand && demand->isZero()) {
                part.demand =
                    pcf_operand_index(tables.constant(APInt::getZero(widths[part.result])));
            } else if (demand && &part == &code.back()) {
                part.demand = pcf_operand_index(tables.constant(*demand));
            }
        }
    }

    [[nodiscard]] unsigned width(const Value *value) const {
        return widthOf(value->getType(), layout);
    }

    pcf_operand newRegister(unsigned bits) {
        widths.push_back(bits);
        return pcf_register_operand(widths.size() - 1);
    }

    pcf_operand number(unsigned bits, uint64_t value) {
        return tables.constant(APInt(bits, value));
    }

    pcf_operand operand(const Value *value) {
        const auto *constant = dyn_cast<Constant>(value);
        return constant ? tables.constant(*constant) : operands.at(value);
    }

    std::vector<pcf_operand> operandList(iterator_range<const Use *> values) {
        std::vector<pcf_operand> list;
        for (const Value *value : values) list.push_back(operand(value));
        return list;
    }

    // Returns the result, unless `bits` is 0.
    pcf_operand emit(pcf_opcode opcode, unsigned bits, ArrayRef<uint32_t> args,
                     const std::vector<pcf_operand> &list = {}) {
        const pcf_operand result = bits == 0 ? PCF_NONE : newRegister(bits);
        pcf_instruction instruction{};
        instruction.opcode = opcode;
        instruction.result = bits == 0 ? PCF_NONE : pcf_operand_index(result);
        copy(args, std::begin(instruction.args));
        instruction.list_count = list.size();
        instruction.list = tables.keep(list);
        instruction.demand = PCF_NONE;
        code.push_back(instruction);
        return result;
    }

    void define(const Instruction &instruction, pcf_opcode opcode, ArrayRef<uint32_t> args,
                const std::vector<pcf_operand> &list = {}) {
        operands[&instruction] = emit(opcode, width(&instruction), args, list);
    }

    pcf_operand resize(pcf_operand value, unsigned from, unsigned to) {
        return from == to ? value : emit(to < from ? PCF_OP_TRUNC : PCF_OP_ZEXT, to, value);
    }

    void visitInstruction(const Instruction &instruction) {
        const pcf_opcode opcode = opcodeOf(instruction);
        assert(opcode != PCF_OPCODE_COUNT && "check-support admits only what has an opcode");
        define(instruction, opcode, operandList(instruction.operands()));
    }

    void visitCastInst(const CastInst &conversion) {
        if (opcodeOf(conversion) != PCF_OPCODE_COUNT) {
            visitInstruction(conversion);
            return;
        }
        const Value *source = conversion.getOperand(0);
        operands[&conversion] = resize(operand(source), width(source), width(&conversion));
    }

    // remove-dead-gates makes these copies only to carry a demand.
    void visitFreezeInst(const FreezeInst &copy) {
        define(copy, PCF_OP_OR, {operand(copy.getOperand(0)), number(width(&copy), 0)});
    }

    void visitICmpInst(const ICmpInst &comparison) {
        std::vector<pcf_operand> sides = operandList(comparison.operands());
        const CmpInst::Predicate predicate = comparison.getPredicate();
        if (ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate)) std::swap(sides[0], sides[1]);
        pcf_opcode opcode = predicate == CmpInst::ICMP_EQ ? PCF_OP_EQ : PCF_OP_NE;
        if (comparison.isStrictPredicate())
            opcode = comparison.isSigned() ? PCF_OP_SLT : PCF_OP_ULT;
        if (comparison.isNonStrictPredicate())
            opcode = comparison.isSigned() ? PCF_OP_SLE : PCF_OP_ULE;
        define(comparison, opcode, sides);
    }

    // A predicate that holds for a NaN is the opposite of one that does not.
    void visitFCmpInst(const FCmpInst &comparison) {
        const pcf_operand left = operand(comparison.getOperand(0));
        const pcf_operand right = operand(comparison.getOperand(1));
        bool inverted = comparison.getPredicate() >= CmpInst::FCMP_UNO;
        pcf_operand result = PCF_NONE;
        switch (inverted ? comparison.getInversePredicate() : comparison.getPredicate()) {
        case CmpInst::FCMP_OEQ: result = emit(PCF_OP_FEQ, 1, {left, right}); break;
        case CmpInst::FCMP_OLT: result = emit(PCF_OP_FLT, 1, {left, right}); break;
        case CmpInst::FCMP_OLE: result = emit(PCF_OP_FLE, 1, {left, right}); break;
        case CmpInst::FCMP_OGT: result = emit(PCF_OP_FLT, 1, {right, left}); break;
        case CmpInst::FCMP_OGE: result = emit(PCF_OP_FLE, 1, {right, left}); break;
        case CmpInst::FCMP_ONE:
            result = emit(
                PCF_OP_XOR, 1,
                {emit(PCF_OP_FEQ, 1, {left, right}), emit(PCF_OP_FUNORDERED, 1, {left, right})});
            inverted = !inverted;
            break;
        case CmpInst::FCMP_ORD:
            result = emit(PCF_OP_FUNORDERED, 1, {left, right});
            inverted = !inverted;
            break;
        default: result = number(1, 0); break;
        }
        operands[&comparison] = inverted ? emit(PCF_OP_XOR, 1, {result, number(1, 1)}) : result;
    }

    [[nodiscard]] unsigned bitOffset(llvm::Type *aggregate, ArrayRef<unsigned> path) const {
        IntegerType *word = llvm::Type::getInt32Ty(aggregate->getContext());
        SmallVector<Value *> indices{ConstantInt::get(word, 0)};
        for (const unsigned index : path) indices.push_back(ConstantInt::get(word, index));
        return 8 * layout.getIndexedOffsetInType(aggregate, indices);
    }

    void visitExtractValueInst(const ExtractValueInst &part) {
        const Value *whole = part.getAggregateOperand();
        const unsigned bits = width(whole);
        const pcf_operand shift = number(bits, bitOffset(whole->getType(), part.getIndices()));
        operands[&part] =
            resize(emit(PCF_OP_LSHR, bits, {operand(whole), shift}), bits, width(&part));
    }

    void visitInsertValueInst(const InsertValueInst &whole) {
        const Value *part = whole.getInsertedValueOperand();
        const unsigned bits = width(&whole);
        const unsigned offset = bitOffset(whole.getType(), whole.getIndices());
        const APInt others = ~APInt::getBitsSet(bits, offset, offset + width(part));
        define(whole, PCF_OP_OR,
               {emit(PCF_OP_AND, bits,
                     {operand(whole.getAggregateOperand()), tables.constant(others)}),
                emit(PCF_OP_SHL, bits,
                     {resize(operand(part), width(part), bits), number(bits, offset)})});
    }

    void visitAllocaInst(const AllocaInst &local) {
        const Value *count = local.getArraySize();
        const uint64_t each = layout.getTypeAllocSize(local.getAllocatedType());
        pcf_operand bytes = number(64, each);
        if (local.isArrayAllocation()) {
            bytes = emit(PCF_OP_MUL, 64, {resize(operand(count), width(count), 64), bytes});
        }
        define(local, PCF_OP_ALLOCA, bytes);
    }

    // Only constant offsets are left, and most vanish into the loads and stores that use them.
    void visitGetElementPtrInst(const GetElementPtrInst &step) {
        const bool vanishes = all_of(step.uses(), [](const Use &use) {
            const User *user = use.getUser();
            const bool isAccess =
                isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1);
            return isAccess && splitOffset(use).first != use;
        });
        if (vanishes) return;
        define(step, PCF_OP_INDEX,
               {operand(step.getPointerOperand()), operand(step.getOperand(1)), number(64, 1), 0});
    }

    void visitLoadInst(const LoadInst &load) {
        const auto [base, offset] = splitOffset(load.getPointerOperand());
        define(load, PCF_OP_LOAD, {operand(base), offset});
    }

    void visitStoreInst(const StoreInst &store) {
        const auto [base, offset] = splitOffset(store.getPointerOperand());
        emit(PCF_OP_STORE, 0, {operand(base), offset, operand(store.getValueOperand())});
    }

    void visitCallInst(const CallInst &call) {
        const Intrinsic::ID intrinsic = call.getIntrinsicID();
        if (const Function *callee = call.getCalledFunction(); callee && !callee->isDeclaration()) {
            define(call, PCF_OP_CALL, tables.functionIndex(*callee), operandList(call.args()));
        } else if (intrinsic == Intrinsic::fshl || intrinsic == Intrinsic::fshr) {
            define(call, intrinsic == Intrinsic::fshl ? PCF_OP_ROTL : PCF_OP_ROTR,
                   {operand(call.getArgOperand(0)), operand(call.getArgOperand(2))});
        } else if (primitiveOf(&call) == Primitive::Circuit) {
            define(call, PCF_OP_CALL_CIRCUIT, tables.circuit(circuitOf(call)),
                   operandList(call.args()));
        } else if (primitiveOf(&call) == Primitive::ExtraArguments) {
            operands[&call] = extraArguments;
        } else if (primitiveOf(&call) == Primitive::Opaque) {
            operands[&call] = operand(call.getArgOperand(0));
        } else if (const pcf_opcode opcode = opcodeOfCall(call); opcode != PCF_OPCODE_COUNT) {
            emitAsOpcode(call, opcode);
        } else {
            define(call, PCF_OP_CALL_POINTER, operand(call.getCalledOperand()),
                   operandList(call.args()));
        }
    }

    void emitAsOpcode(const CallInst &call, pcf_opcode opcode) {
        SmallVector<uint32_t> args;
        std::vector<pcf_operand> list;
        for (const char letter : StringRef(pcf_opcodes[opcode].arguments)) {
            if (letter == '*') {
                list = operandList(drop_begin(call.args(), args.size()));
                break;
            }
            const Value *argument = call.getArgOperand(args.size());
            args.push_back(letter == 'i' ? cast<ConstantInt>(argument)->getZExtValue()
                                         : operand(argument));
        }
        operands[&call] = emit(opcode, opcode == PCF_OP_PRINT ? 0 : width(&call), args, list);
    }

    void visitReturnInst(const ReturnInst &leave) {
        emit(PCF_OP_RETURN, 0, {}, operandList(leave.operands()));
    }

    void visitBranchInst(const BranchInst &branch) {
        SmallVector<uint32_t> targets;
        std::vector<pcf_operand> list;
        for (unsigned side = 0; side < branch.getNumSuccessors(); side++) {
            const BasicBlock *target = branch.getSuccessor(side);
            targets.push_back(blockIndices.lookup(target));
            for (const PHINode &phi : target->phis()) {
                list.push_back(operand(edges.valueFor(phi, branch.getParent())));
            }
        }
        if (const std::optional<APInt> depth = tagOf(branch, repeatTag)) {
            targets.push_back(depth->getZExtValue());
            emit(PCF_OP_REPEAT, 0, targets, list);
        } else if (branch.isConditional()) {
            const pcf_operand condition = operand(branch.getCondition());
            const uint32_t guards = depthsIn(branch, guardsTag);
            const uint32_t exits = depthsIn(branch, exitsTag);
            const uint32_t tests = depthsIn(branch, testsTag);
            if ((guards | exits) != 0) emit(PCF_OP_WATCH, 0, {condition, guards, exits});
            emit(PCF_OP_BRANCH, 0, {condition, targets[0], targets[1], tests, tests}, list);
        } else {
            emit(PCF_OP_JUMP, 0, targets, list);
        }
    }

    Function &function;
    const DataLayout &layout;
    ProgramTables &tables;
    DenseMap<const Value *, pcf_operand> operands;
    DenseMap<const BasicBlock *, uint32_t> blockIndices;
    PhiIndex edges;
    pcf_operand extraArguments = PCF_NONE;
    std::vector<uint32_t> widths; // of the registers
    std::vector<pcf_instruction> code;
};

} // namespace

pcf_function emitFunction(Function &function, ProgramTables &tables) {
    return FunctionEmitter(function, tables).run();
}

} // namespace pcf
