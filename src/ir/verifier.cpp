#include "ir/evaluate.hpp"
#include "ir/ir.hpp"

namespace isolume::ir {
namespace {

class Verifier {
public:
    explicit Verifier(const Function& function) : function_(function), visible_(function.value_count) {}

    void check(const Block& block, const Instruction* loop) {
        set_visible(block.parameters, true);
        for (const Instruction& instruction : block.instructions) {
            use(instruction.operands);
            check(instruction, loop);
            set_visible(instruction.results, true);
        }
        use(block.yields);
        set_visible(block.parameters, false);
        for (const Instruction& instruction : block.instructions)
            set_visible(instruction.results, false);
    }

private:
    void check(const Instruction& instruction, const Instruction* loop) {
        const Values& operands = instruction.operands;
        const auto same_types = [](const Values& a, const Values& b) { return types_of(a) == types_of(b); };
        if (is_pure(instruction.op)) {
            require(std::ssize(operands) == info(instruction.op).arity, "wrong number of operands");
            require(instruction.results.size() == 1, "a pure operation has one result");
        }
        switch (instruction.op) {
        case Op::Select:
            require(operands[0].type == Type::Bool && operands[1].type == operands[2].type, "select's types");
            break;
        case Op::ArrayStore:
            require(!function_.arrays.at(instruction.slot).is_table(), "store to a table");
            require(function_.arrays.at(instruction.slot).type == operands[1].type, "array's type");
            break;
        case Op::If:
            require(operands[0].type == Type::Bool && instruction.blocks.size() == 2, "if's shape");
            for (const Block& block : instruction.blocks) {
                require(same_types(block.yields, instruction.results), "if's results");
                check(block, nullptr);
            }
            break;
        case Op::Loop:
            require(same_types(operands, instruction.blocks[0].parameters), "loop's parameters");
            require(same_types(operands, instruction.blocks[0].yields), "loop's yields");
            check(instruction.blocks[0], &instruction);
            break;
        case Op::Break:
            require(loop != nullptr, "a break stands directly in a loop");
            require(same_types({operands.begin() + 1, operands.end()}, loop->results), "loop's results");
            break;
        default:
            if (is_pure(instruction.op) && operands.size() > 1)
                require(operands[0].type == operands[1].type, "operands' types differ");
        }
    }

    void set_visible(const Values& values, bool visible) {
        for (const Value value : values) {
            require(!value.is_literal && visible_.at(value.bits) != visible, "value defined twice");
            visible_[value.bits] = visible;
        }
    }

    void use(const Values& values) const {
        for (const Value value : values)
            require(value.is_literal || (value.bits < visible_.size() && visible_[value.bits]),
                    "value used outside its block");
    }

    const Function& function_;
    std::vector<bool> visible_;
};

} // namespace

void verify(const Function& function) { Verifier(function).check(function.body, nullptr); }

} // namespace isolume::ir
