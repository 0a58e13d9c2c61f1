// The intermediate representation: scalar SSA in nested blocks. It describes one lane; devices run many.
#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace isolume::ir {

/// All are 32 bits. An `Int` has no sign of its own: operations that care come in two kinds.
enum class Type : uint16_t { Bool, Int, Float };

/// A literal, or the number of a result or parameter in one function.
struct Value {
    uint32_t bits = 0;
    Type type = Type::Int;
    uint16_t is_literal = 1;

    bool operator==(const Value&) const = default;
    float as_float() const { return std::bit_cast<float>(bits); }
};
using Values = std::vector<Value>;

constexpr Value literal(Type type, uint32_t bits) { return {bits, type, 1}; }
constexpr Value literal(float x) { return literal(Type::Float, std::bit_cast<uint32_t>(x)); }
constexpr Value literal(uint32_t x) { return literal(Type::Int, x); }
constexpr Value literal(bool x) { return literal(Type::Bool, x ? 1 : 0); }

/// `evaluate` defines what each pure operation means, for every device.
enum class Op : uint8_t {
    // Float arithmetic, rounded to nearest. Devices may flush denormals and ignore the sign of a zero.
    Add,
    Sub,
    Mul,
    Div,
    Fma,
    Neg,
    Abs,
    Min,
    Max,
    /// `Min` and `Max` for a second operand that is not NaN; if it is, the result is either operand. Most
    /// processors do these in one instruction, and those in three.
    AtMost,
    AtLeast,
    Sqrt,
    Floor,
    Round,
    /// The operand as the item with the lowest, or the second lowest, bit of its number flipped has it. For the
    /// interpreter, which runs one item, that is the operand itself.
    AcrossX,
    AcrossY,
    // Functions that devices expand into the arithmetic above. Analyses need them whole.
    Mix,
    /// (x, low, high) is x, with a promise to analyses that it lies between the other two or is NaN.
    Within,
    Mod,
    Sin,
    Cos,
    Exp2,
    Log2,
    Atan2,
    Less,
    LessEqual,
    Equal,
    // Integers wrap. And, Or and Xor also work on Bool.
    IntAdd,
    IntSub,
    IntMul,
    SignedDiv,
    UnsignedDiv,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    ReverseBits,
    SignedLess,
    UnsignedLess,
    IntEqual,
    FloatToInt,
    SignedToFloat,
    UnsignedToFloat,
    FloatToBits,
    BitsToFloat,
    Select,
    /// Word `slot` of the launch's uniforms.
    Uniform,

    /// (index) -> element of the function's array `slot`. An index past the end means the last element.
    ArrayLoad,
    /// (index, value)
    ArrayStore,
    /// (first word) -> consecutive words of buffer `slot`. The first is a multiple of their number.
    Load,
    /// (first word, values...)
    Store,
    /// (item) -> word `column` of that item in queue `slot`.
    QueueLoad,
    /// (item, value)
    QueueStore,
    /// (values...) appends one item to queue `slot`.
    Push,
    // For scheduling work on a GPU. The word of buffer `slot` must be the same for all lanes that run together.
    /// (word) -> what it held, adding 1 atomically.
    Claim,
    /// (word, value) -> what it held, or less, raising it atomically to at least the value.
    RaiseTo,
    /// (condition) -> for how many of the lanes that run together it holds.
    CountLanes,

    /// (values...) -> the same values. It only gives them the label `slot`, and never reaches a device.
    Mark,
    /// (condition) runs the first or the second block, and results in what that yields.
    If,
    /// (initial values...) runs its block for ever; what the block yields are the next turn's parameters.
    Loop,
    /// (condition, values...) ends the loop with these results. It stands directly in the loop's block.
    Break,
};

struct OpInfo {
    std::string_view name;
    int arity; ///< of pure operations
    bool commutes;
    int cost; ///< roughly, in machine instructions
};
const OpInfo& info(Op op);

/// Has one result, no effect, and is safe to run whether needed or not.
constexpr bool is_pure(Op op) { return op <= Op::Uniform; }
constexpr bool is_store(Op op) {
    return op == Op::ArrayStore || op == Op::Store || op == Op::QueueStore || op == Op::Push ||
           op == Op::Claim || op == Op::RaiseTo;
}

struct Instruction;

struct Block {
    Values parameters;
    std::vector<Instruction> instructions;
    Values yields;
};

struct Instruction {
    Op op{};
    Values operands;
    Values results;
    std::vector<Block> blocks;
    uint32_t slot = 0;
    uint32_t column = 0;
};

/// With contents or texels it is a table, and never stored to. Else it is private to a lane and starts
/// undefined.
struct Array {
    Type type{};
    uint32_t size = 0;
    std::vector<uint32_t> contents;
    /// Unlike contents, these are no part of the code: they are read when it is compiled or run.
    std::shared_ptr<const std::vector<uint32_t>> texels;

    bool is_table() const { return texels || !contents.empty(); }
    bool operator==(const Array&) const = default;
};

struct Function {
    Block body;
    std::vector<Array> arrays;
    uint32_t value_count = 0;
};

/// Visits every instruction in program order, a parent before its blocks.
template <class Visitor> void for_each_instruction(const Block& block, Visitor&& visit) {
    for (const Instruction& instruction : block.instructions) {
        visit(instruction);
        for (const Block& inner : instruction.blocks)
            for_each_instruction(inner, visit);
    }
}

/// At any depth.
bool contains(const Block& block, Op op);

/// The sum of the costs of all instructions, each counted once.
size_t code_size(const Block& block);
std::vector<Type> types_of(const Values& values);
/// Literals of the same types.
Values zeros_like(Values values);

using Texels = std::shared_ptr<const std::vector<uint32_t>>;
/// All that some instruction reads, each once.
std::vector<Texels> texels_of(const Function& function);

/// Readable, and different for functions that differ, so it also serves as a cache key.
std::string to_string(const Function& function);

/// Stops the program if the function is malformed.
void verify(const Function& function);

} // namespace isolume::ir
