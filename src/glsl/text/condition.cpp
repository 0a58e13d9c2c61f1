#include "glsl/text/condition.hpp"

#include "ir/evaluate.hpp"

#include <map>
#include <utility>

namespace isolume::glsl {
namespace {

using ir::Op;

constexpr int max_nesting = 200;

struct Operator {
    int precedence;
    Op op;
    bool swaps = false, negates = false, is_logical = false;

    uint32_t operator()(uint32_t a, uint32_t b) const {
        if (is_logical)
            std::tie(a, b) = std::pair(a != 0, b != 0);
        if (op == Op::Mod)
            return a - ir::evaluate(Op::SignedDiv, a, b, 0) * b;
        return ir::evaluate(op, swaps ? b : a, swaps ? a : b, 0) ^ (negates ? 1 : 0);
    }
};

const std::map<std::string_view, Operator>& operators() {
    static const std::map<std::string_view, Operator> all{{"||", {1, Op::Or, false, false, true}},
                                                          {"&&", {2, Op::And, false, false, true}},
                                                          {"|", {3, Op::Or}},
                                                          {"^", {4, Op::Xor}},
                                                          {"&", {5, Op::And}},
                                                          {"==", {6, Op::IntEqual}},
                                                          {"!=", {6, Op::IntEqual, false, true}},
                                                          {"<", {7, Op::SignedLess}},
                                                          {">", {7, Op::SignedLess, true}},
                                                          {"<=", {7, Op::SignedLess, true, true}},
                                                          {">=", {7, Op::SignedLess, false, true}},
                                                          {"<<", {8, Op::ShiftLeft}},
                                                          {">>", {8, Op::ShiftRightSigned}},
                                                          {"+", {9, Op::IntAdd}},
                                                          {"-", {9, Op::IntSub}},
                                                          {"*", {10, Op::IntMul}},
                                                          {"/", {10, Op::SignedDiv}},
                                                          {"%", {10, Op::Mod}}};
    return all;
}

class Evaluator {
public:
    Evaluator(TokenSpan tokens, const Token& directive) : rest_(tokens), directive_(directive) {}

    uint32_t binary(int least_precedence, int depth) {
        uint32_t value = unary(depth);
        while (!rest_.empty()) {
            const auto found = operators().find(rest_[0].text);
            if (found == operators().end() || found->second.precedence < least_precedence)
                break;
            take();
            value = found->second(value, binary(found->second.precedence + 1, depth));
        }
        return value;
    }

private:
    const Token& take() {
        if (rest_.empty())
            throw Error(directive_.where(), "this condition is not complete");
        return std::exchange(rest_, rest_.subspan(1))[0];
    }

    uint32_t unary(int depth) {
        const Token& token = take();
        if (depth > max_nesting)
            throw Error(token.where(),
                        "this condition nests deeper than the limit of " + std::to_string(max_nesting));
        if (token.is_any_of({"+", "-", "~", "!"})) {
            const uint32_t x = unary(depth + 1);
            return token == "+" ? x : token == "-" ? -x : token == "~" ? ~x : static_cast<uint32_t>(x == 0);
        }
        if (token == "(") {
            const uint32_t value = binary(0, depth + 1);
            if (take() == ")")
                return value;
        } else if (const auto number = number_of(token); number && *number < 0x1p32) {
            return static_cast<uint32_t>(*number);
        } else if (token.is_name()) {
            return 0;
        }
        throw Error(token.where(), "this is not a condition of whole numbers");
    }

    TokenSpan rest_;
    const Token& directive_;
};

} // namespace

bool condition_holds(TokenSpan expression, const Token& directive) {
    return Evaluator(expression, directive).binary(0, 0) != 0;
}

} // namespace isolume::glsl
