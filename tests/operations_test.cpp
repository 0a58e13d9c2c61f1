// One suite of operations for the interpreter and for every vector width.
#include "ir/evaluate.hpp"
#include "ir/interpreter.hpp"
#include "ir/simplify.hpp"
#include "ir/turns.hpp"
#include "staged/maths.hpp"
#include "staged/transcendentals.hpp"
#include "support/kernels.hpp"
#include "support/random_program.hpp"

#include <gmock/gmock.h>

namespace isolume::test {
namespace {

using namespace staged;
using ir::Op;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();

Rows run_interpreted(const ir::Function& function, const Rows& inputs) {
    ir::Interpreter interpreter(function);
    Rows outputs;
    for (const ir::Values& row : inputs)
        outputs.push_back(interpreter.run(row));
    return outputs;
}

void expect_same(const Rows& found, const Rows& expected, const Rows& inputs) {
    for (size_t row = 0; row < found.size(); ++row)
        for (size_t i = 0; i < found[row].size(); ++i)
            ASSERT_TRUE(same_result(found[row][i], expected[row][i]))
                << "result " << i << ": bits " << found[row][i].bits << " and not " << expected[row][i].bits
                << " for " << ir::to_string({{.yields = inputs[row]}});
}

struct Operands {
    Float x, y, z;
    Int i, j;
};

ir::Values apply_everything(const Operands& in) {
    ir::Values results;
    for (auto op = Op::Add; op < Op::Select; op = static_cast<Op>(static_cast<int>(op) + 1)) {
        if (op == Op::AcrossX || op == Op::AcrossY)
            continue;
        const bool takes_integers = op >= Op::IntAdd && op != Op::FloatToInt && op != Op::FloatToBits;
        std::array<ir::Value, 3> x{takes_integers ? in.i.value : in.x.value,
                                   takes_integers ? in.j.value : in.y.value, in.z.value};
        if (op == Op::AtMost || op == Op::AtLeast)
            x[1] = select(is_nan(in.y), 0, in.y).value;
        std::fill(x.begin() + info(op).arity, x.end(), ir::Value{});
        results.push_back(builder().pure(op, x[0], x[1], x[2]));
    }
    const Bool a = in.x < in.y;
    const Bool b = in.i < in.j;
    std::ranges::copy(flatten(std::array{a & b, a | b, a ^ b, select(a, b, !b)}), std::back_inserter(results));
    results.push_back(select(a, in.z, in.y).value);
    results.push_back(select(b, in.i, in.j).value);
    return results;
}

Rows awkward_operands() {
    const std::array floats{0.0F,  1.0F,  -1.0F,       0.5F,     -0.5F,     1.5F,    2.5F,
                            -3.0F, 0.1F,  3.14159274F, 1e-18F,   127.9F,    -200.0F, 16777217.0F,
                            3e9F,  -3e9F, 1e37F,       infinity, -infinity, nan};
    const std::array<uint32_t, floats.size()> integers{
        0,          1,          2,          3,          7,          31,         32,
        33,         255,        65536,      0x7fffffff, 0x80000000, 0x80000001, 0xffffffff,
        0xfffffffe, 0xfffffff9, 0x01000001, 0x3f800000, 0xdeadbeef, 1000};
    Rows rows;
    for (size_t a = 0; a < floats.size(); ++a)
        for (size_t b = 0; b < floats.size(); ++b)
            rows.push_back(flatten(
                Operands{floats[a], floats[b], floats[(a + 3 * b) % floats.size()], integers[a], integers[b]}));
    return rows;
}

TEST(Operations, HaveTheStatedMeaningWhereGlslLeavesItOpen) {
    EXPECT_EQ(min(Float(nan), 2).get(), 2);
    EXPECT_EQ(max(2, Float(nan)).get(), 2);
    EXPECT_EQ(mod(-3, 4).get(), 1);
    EXPECT_EQ(round(Float(2.5)).get(), 2);
    EXPECT_EQ(atan2(Float(0), 0).get(), 0);
    EXPECT_EQ(pow(Float(-3), 2).get(), 9);
    EXPECT_EQ(smoothstep(2, 1, 0).get(), 1);
    EXPECT_EQ(to_int(nan).get(), 0);
    EXPECT_EQ(to_int(-1e20).get(), 0x80000000);
    EXPECT_EQ(signed_divide(7, 0).get(), 7);
    EXPECT_EQ(signed_divide(0x80000000, -1).get(), 0x80000000);
    EXPECT_EQ((Int(1) << 33).get(), 2);
    EXPECT_EQ(reverse_bits(6).get(), 0x60000000);
}

TEST(Operations, AgreeWithTheInterpreterAtEveryWidth) {
    const ir::Function function = record_values([] { return apply_everything(parameter<Operands>()); });
    const Rows inputs = awkward_operands();
    const Rows expected = run_interpreted(expand_transcendentals(function), inputs);
    for (const device::CpuOptions& options : every_width()) {
        SCOPED_TRACE(testing::Message() << options.lanes << " lanes times " << options.interleave);
        expect_same(run_compiled(function, inputs, *device_under_test(options)), expected, inputs);
    }
}

TEST(Operations, KeepTheirResultsWhenAnOperandIsALiteral) {
    const ir::Function general = record_values([] { return apply_everything(parameter<Operands>()); });
    for (const auto& [y, j] : {std::pair{0.0F, 0U}, {1.0F, 1U}, {-1.0F, ~0U}, {0.25F, 7U}}) {
        const ir::Function special = record_values([&] {
            const auto in = parameter<Operands>();
            return apply_everything({in.x, y, in.z, in.i, j});
        });
        Rows inputs = awkward_operands();
        for (ir::Values& row : inputs) {
            row[1] = ir::literal(y);
            row[4] = ir::literal(j);
        }
        expect_same(run_interpreted(special, inputs), run_interpreted(general, inputs), inputs);
        expect_same(run_compiled(special, inputs), run_interpreted(expand_transcendentals(general), inputs),
                    inputs);
    }
}

TEST(RandomPrograms, CompileToWhatTheInterpreterComputes) {
    const std::vector<device::CpuOptions> widths = every_width();
    for (uint32_t seed = 0; seed < 70; ++seed) {
        SCOPED_TRACE(seed);
        const ir::Function function = random_program(seed, seed % 2 == 0 ? Flavour::Rough : Flavour::Wild, 30);
        ir::verify(function);
        Random random(seed);
        Rows inputs(101);
        std::ranges::generate(inputs, [&] { return flatten(random.point(2)); });
        expect_same(run_compiled(function, inputs, *device_under_test(widths[seed % widths.size()])),
                    run_interpreted(expand_transcendentals(function), inputs), inputs);
    }
}

TEST(RandomPrograms, SimplifyWithoutChange) {
    for (uint32_t seed = 0; seed < 300; ++seed) {
        SCOPED_TRACE(seed);
        const ir::Function function = random_program(seed, Flavour::Wild, 30);
        const ir::Function simpler = ir::simplify(function);
        ir::verify(simpler);
        EXPECT_LE(code_size(simpler.body), code_size(function.body));
        Random random(seed);
        Rows inputs(20);
        std::ranges::generate(inputs, [&] { return flatten(random.point(2)); });
        expect_same(run_interpreted(simpler, inputs), run_interpreted(function, inputs), inputs);
    }
}

TEST(Turns, AreKnownOnlyWhereALoopCountsToALiteral) {
    const auto turns_of = [](const std::function<Bool(Float count, Float unknown)>& ends) {
        const ir::Function function = record<Float>([&](Float unknown) {
            Var<Float> count(0);
            loop([&] {
                break_if(ends(*count, unknown));
                count = *count + 0.5;
            });
            return *count;
        });
        return ir::most_turns(function.body.instructions.back());
    };
    EXPECT_EQ(turns_of([](Float count, Float) { return count >= 4; }), 9);
    EXPECT_EQ(turns_of([](Float count, Float unknown) { return !((count < 4) & (count < unknown)); }), 9);
    EXPECT_EQ(turns_of([](Float count, Float unknown) { return (count >= 4) & (count > unknown); }),
              std::nullopt);
    EXPECT_EQ(turns_of([](Float count, Float) { return count == 0.7; }), std::nullopt);
}

TEST(Verifier, StopsAValueThatEscapesItsBranch) {
    const ir::Function function = record<Float>([](Float x) {
        Float escaped;
        branch(x < 0, [&] { escaped = x * x; });
        return escaped;
    });
    EXPECT_DEATH(ir::verify(function), "outside its block");
}

} // namespace
} // namespace isolume::test
