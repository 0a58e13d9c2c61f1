// No ray may pass a change of sign that dense sampling of the user's own function finds.
#include "base/files.hpp"
#include "field/cell_tracer.hpp"
#include "field/segment_tracer.hpp"
#include "field/slope.hpp"
#include "field/sphere_tracer.hpp"
#include "ir/rewriter.hpp"
#include "ir/simplify.hpp"
#include "render/cell_survey.hpp"
#include "support/kernels.hpp"
#include "support/random_program.hpp"
#include "support/random_shape.hpp"
#include "support/shaders.hpp"

#include <gmock/gmock.h>

namespace isolume::test {
namespace {

using namespace staged;

constexpr float reach = 9;

struct Ray {
    Vec3 origin, direction;
};

struct Outcome {
    Bool has_hit, ran_out;
    field::SurfaceHit hit;
    /// The first dense sample in a visible stretch of the other side, or infinity.
    Float first_change;
    /// The least magnitude of the function near the hit, or 0 if it changes sign there.
    Float nearest_to_zero;
    /// Whether a ray that is reflected at the hit starts on its own side.
    Bool leaves_cleanly;
};

class UniformsAsLiterals : public ir::Rewriter {
public:
    UniformsAsLiterals(const ir::Function& source, const std::vector<uint32_t>& words)
        : Rewriter(source, staged::builder()), words_(words) {}

private:
    ir::Values rewrite(const ir::Instruction& instruction) override {
        if (instruction.op == ir::Op::Uniform)
            return {ir::literal(instruction.results[0].type, words_[instruction.slot])};
        return Rewriter::rewrite(instruction);
    }

    const std::vector<uint32_t>& words_;
};

/// The first that `map_rows` binds.
constexpr field::CellCode cell_code{0, {2}, {3}};
constexpr uint32_t field_word = word_count<field::CellLayout>;

template <class Marcher>
Marcher::State march_to_the_end(const Marcher& marcher, const field::FieldCode& code,
                                const field::FieldCode::Start& start) {
    Var<typename Marcher::State> state(Marcher::start(code, start));
    loop([&] {
        const auto stepped = marcher.step(code, *state);
        state = stepped.state;
        break_if(!stepped.goes_on);
    });
    return *state;
}

/// A whole march in one function.
template <class Marcher>
Outcome march(const Marcher& marcher, const field::FieldCode& code, const Ray& ray, Float clear = 0) {
    const field::FieldCode::Start start = code.start({ray.origin, ray.direction, reach, 0, false, clear});
    Var<Outcome> outcome;
    branch(start.enters, [&] {
        const auto state = march_to_the_end(marcher, code, start);
        const field::Bracket bracket = Marcher::bracket(state);
        outcome = {code.has_hit(state.course, bracket), state.course.ran_out(),
                   code.surface(state.course, bracket)};
        if constexpr (std::same_as<Marcher, field::CellTracer>)
            branch(state.is_handed_over(), [&] {
                outcome = march(field::SegmentTracer{}, code, ray, Marcher::clear_way(code, state));
            });
    });
    return *outcome;
}

/// `Quickest` is by a loose slope if there is one, and else by cells.
enum class Way : uint8_t { Plain, Quickest };

std::vector<std::vector<uint32_t>> tables_of_cells(const field::Field& field,
                                                   const field::Placement& placement) {
    const render::CellSurvey survey{&field, placement};
    const std::shared_ptr<device::Device> device = device_under_test();
    field::CellTables tables = survey.run(*device, *device->compile(std::array{survey.program()})[0]);
    return {std::move(tables.index), std::move(tables.slopes)};
}

Outcome check_by_sampling(Outcome outcome, const Ray& ray, const std::function<Float(const Vec3&)>& function,
                          int samples) {
    const auto at = [&](Float t) { return function(ray.origin + ray.direction * t); };
    const Bool starts_solid = at(0) <= 0;
    Var<Float> first_change(infinity);
    repeat(samples, [&](Int i) {
        const Float t = to_float(i) * (reach / static_cast<float>(samples));
        const auto has_changed = [&](float ahead) { return (at(t + ahead) <= 0) ^ starts_solid; };
        // Specks thinner than the march's invisible length may be skipped.
        branch(has_changed(0), [&] {
            first_change = select(has_changed(5e-5F) & has_changed(1e-4F) & has_changed(2e-4F), t, infinity);
        });
        break_if(*first_change < infinity);
    });
    Var<Float> nearest(infinity);
    repeat(200, [&](Int i) {
        const Float value = at(outcome.hit.distance + (to_float(i) - 100) * 1e-5);
        nearest = min(*nearest, select((value <= 0) ^ starts_solid, 0, abs(value)));
    });
    const Vec3 point = ray.origin + ray.direction * outcome.hit.distance;
    const Vec3 clear = outcome.hit.normal * outcome.hit.clearance;
    outcome.first_change = *first_change;
    outcome.nearest_to_zero = *nearest;
    outcome.leaves_cleanly = !((function(point + clear * select(starts_solid, -1, 1)) <= 0) ^ starts_solid);
    return outcome;
}

struct Tally {
    int hits = 0, holes = 0, ghosts = 0, ran_out = 0, bad_normals = 0, bad_exits = 0;
    bool is_measured = false;
};

/// `function` takes the point and then `arguments`. Rays start outside and inside the solid alike.
Tally march_and_sample(const ir::Function& function, const ir::Values& arguments, int rays, int samples,
                       Way way) {
    field::Field field = field::Shape(function, arguments, {}, {}).seen_from({0, 0, 4}, 0);
    const field::Placement placement{.eye = {0, 0, 4}, .invisible_angle = 1e-4F, .view_distance = 4};
    if (const auto loose = field::prove_loose_slope(field.distance, {}, field.constants);
        loose && way == Way::Quickest)
        std::tie(field.slope, field.has_walls) = std::pair(loose->slope, loose->has_walls);
    const bool by_cells = way == Way::Quickest && !field.slope && !field.bounds.is_empty();
    std::vector<uint32_t> uniforms;
    pack(field::CellLayout::around_view(field, placement), uniforms);
    uniforms.append_range(pack_uniforms(field, placement));
    const ir::Function whole_march = record<Ray>([&](const Ray& ray) {
        const field::FieldCode code(field, field_word);
        return field.slope ? march(field::SphereTracer{}, code, ray)
               : by_cells  ? march(field::CellTracer{cell_code}, code, ray)
                           : march(field::SegmentTracer{}, code, ray);
    });
    const auto value_at = [&](const Vec3& point) {
        ir::Values all = flatten(point);
        all.insert(all.end(), arguments.begin(), arguments.end());
        return Float(call(function, all)[0]);
    };
    Random random(7);
    std::vector<Ray> inputs(rays);
    for (Ray& ray : inputs) {
        ray.origin = random.point(random.below(4) == 0 ? 1 : 3);
        ray.direction = normalize(random.point(1.2F) - ray.origin);
    }
    struct Marched {
        Ray ray;
        Outcome outcome;
    };
    const std::vector<Marched> marched = map_rows(
        inputs,
        [&](const Ray& ray) {
            return Marched{ray,
                           unflatten<Outcome>(UniformsAsLiterals(whole_march, uniforms).splice(flatten(ray)))};
        },
        by_cells ? tables_of_cells(field, placement) : std::vector<std::vector<uint32_t>>{});
    const std::vector<Outcome> outcomes = map_rows(
        marched, [&](const Marched& in) { return check_by_sampling(in.outcome, in.ray, value_at, samples); },
        {}, *device::make_cpu_device({}));

    Tally tally{.is_measured = !field.estimators.empty()};
    for (const Outcome& outcome : outcomes) {

        const float distance = outcome.has_hit.get() ? outcome.hit.distance.get() : reach;
        tally.holes += outcome.first_change.get() < distance - 1e-3F && !outcome.ran_out.get() ? 1 : 0;
        tally.ran_out += outcome.ran_out.get() ? 1 : 0;
        if (!outcome.has_hit.get())
            continue;
        ++tally.hits;
        tally.ghosts += outcome.nearest_to_zero.get() < 2e-4F ? 0 : 1;
        tally.bad_normals += std::abs(length(outcome.hit.normal).get() - 1) < 1e-4F ? 0 : 1;
        tally.bad_exits += outcome.leaves_cleanly.get() ? 0 : 1;
    }
    return tally;
}

class HardField : public testing::TestWithParam<std::string> {};

TEST_P(HardField, HasNoHoles) {
    constexpr int rays = 4000;
    const glsl::Subject shader =
        subject_of(read_file(ISOLUME_SOURCE_DIR "/tests/fields/" + GetParam() + ".glsl", glsl::max_file_size));
    for (const Way way : {Way::Plain, Way::Quickest}) {
        SCOPED_TRACE(std::to_underlying(way));
        const Tally tally = march_and_sample(shader.distance, shader.arguments, rays, 20'000, way);
        EXPECT_EQ(tally.is_measured, GetParam() == "mixed");
        EXPECT_GT(tally.hits, rays / 10);
        EXPECT_LE(tally.holes, tally.is_measured ? rays / 1000 : 0);
        EXPECT_EQ(tally.ghosts, 0);
        EXPECT_EQ(tally.ran_out, 0);
        EXPECT_EQ(tally.bad_normals, 0);
        EXPECT_LE(tally.bad_exits, tally.hits / 200);
    }
}

INSTANTIATE_TEST_SUITE_P(Fields, HardField,
                         testing::Values("cracked", "foil", "metaballs", "mixed", "ridges", "sextic", "sponge",
                                         "spring", "stairs", "star", "turbine", "voxels", "warped"));

class RandomField : public testing::TestWithParam<uint32_t> {};

TEST_P(RandomField, HasNoHoles) {
    int hits = 0;
    int ran_out = 0;
    for (uint32_t seed = GetParam(); seed < GetParam() + 15; ++seed) {
        const ir::Function part = random_program(seed, static_cast<Flavour>(seed % 3), 12);
        const ir::Function function =
            record<Vec3>([&](const Vec3& p) { return length(p) - 1.5 + Float(call(part, flatten(p))[0]); });
        const Tally tally =
            march_and_sample(function, {}, 256, 4000, seed % 2 == 0 ? Way::Plain : Way::Quickest);
        if (tally.is_measured)
            continue;
        hits += tally.hits;
        EXPECT_EQ(tally.holes, 0) << "seed " << seed << "\n" << to_string(ir::simplify(function));
        EXPECT_EQ(tally.bad_normals, 0) << seed;
        ran_out += tally.ran_out;
    }
    EXPECT_GT(hits, 1000);
    // Some programs are noise at every scale.
    EXPECT_LT(ran_out, 15 * 256 / 10);
}

TEST_P(RandomField, BuiltFromIdiomsHasNoHoles) {
    int hits = 0;
    for (uint32_t seed = GetParam(); seed < GetParam() + 8; ++seed) {
        const glsl::Subject shader = subject_of(random_shape(seed));
        const Tally tally = march_and_sample(shader.distance, shader.arguments, 1000, 10'000, Way::Quickest);
        hits += tally.hits;
        SCOPED_TRACE(random_shape(seed));
        EXPECT_EQ(tally.holes, 0);
        EXPECT_EQ(tally.ghosts, 0); // An elongation can put a whole slab of space on a wall.
        EXPECT_LE(tally.ran_out, 5);
        EXPECT_EQ(tally.bad_normals, 0);
        EXPECT_LE(tally.bad_exits, 1 + tally.hits / 100);
    }
    EXPECT_GT(hits, 1000);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomField, testing::Range(0U, 90U, 15));

} // namespace
} // namespace isolume::test
