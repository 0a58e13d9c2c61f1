// What is particular to a GPU: short submissions, limits, and failure. Other tests run there too.
#include "device/vulkan/vulkan_device.hpp"
#include "image/reading.hpp"
#include "staged/memory.hpp"
#include "support/command_line.hpp"
#include "support/kernels.hpp"

namespace isolume::test {
namespace {

using namespace staged;
using testing::HasSubstr;
namespace fs = std::filesystem;

struct Countdown {
    Int item, left, sum;
};

TEST(Gpu, WorkGoesOnAcrossSubmissionsAndBeyondLavapipesLoopLimit) {
    constexpr uint32_t count = 3000;
    constexpr QueueRef<Countdown> done{0};
    constexpr BufferRef<Int> sums{0};
    const auto length = [](Int item) { return select(item == 77, Int(70'000), item & 63) + 1; };
    const std::array programs{
        device::iterate<Countdown>(
            "count", [&](Int item) { return device::Started<Countdown>{true, {item, length(item), 0}}; },
            [](const Countdown& state) {
                return device::Stepped<Countdown>{
                    state.left > 1, true, {state.item, state.left - 1, state.sum + state.left}};
            },
            [&](const Countdown& state) { done.push(state); }),
        device::map("add", [&](Int item) {
            const Countdown state = done.load(item);
            sums.store(state.item, sums.load(state.item) + state.sum);
        })};
    // No submission is this short, so each gets the least time there is, and nearly all of them stall.
    const auto gpu = device::make_vulkan_device({.submission_seconds = 1e-9});
    const auto kernels = gpu->compile(programs);
    const auto queue = gpu->make_queue(word_count<Countdown>, count);
    const auto buffer = gpu->make_buffer(count);
    const std::array queues{queue.get()};
    const std::array buffers{buffer.get()};
    for (int round = 0; round < 3; ++round) {
        gpu->launch(*kernels[0], {{}, buffers, queues}, count);
        if (round == 1)
            buffer->clear(count);
        gpu->launch(*kernels[1], {{}, buffers, queues}, *queue);
        queue->clear();
    }
    std::vector<uint32_t> found(count);
    buffer->read(found);
    for (uint32_t item = 0; item < count; ++item)
        ASSERT_EQ(found[item], length(item).get() * (length(item).get() + 1)) << item;
}

TEST(Gpu, DividesAndTakesRootsAsTheCpuDoes) {
    Random random(3);
    std::vector<Vec2> inputs(20'000);
    const auto any_size = [&] {
        return std::ldexp(random.between(1, 2), static_cast<int>(random.below(80)) - 40);
    };
    std::ranges::generate(inputs, [&] { return Vec2{any_size(), any_size()}; });
    const auto both = [](const Vec2& in) { return Vec2{in.x / in.y, sqrt(in.x)}; };
    const std::vector<Vec2> found = map_rows(inputs, both);
    for (size_t i = 0; i < inputs.size(); ++i)
        ASSERT_EQ(flatten(found[i]), flatten(both(inputs[i]))) << i;
}

constexpr auto lit_scene = R"(
render = { size = [40, 24], spp = 8 }
camera = { position = [0, 1, 4], look_at = [0, 0, 0] }
world = { color = 0.3 }
lights = [{ type = "sun", direction = [1, 2, 1], irradiance = 2 }]
[[objects]]
type = "field"
file = "a.glsl"
material = { base_color = [0.8, 0.5, 0.2], roughness = 0.3, transmission = 0.5 }
[[objects]]
type = "plane"
point = [0, -1, 0]
)";
constexpr auto wavy_ball = "float map(vec3 p) { return length(p) - 1.0 + 0.2 * sin(5.0 * p.x * p.y); }";

/// Renders on both devices, and returns the GPU's.
Still expect_as_on_the_cpu(const std::string& toml, const std::string& shader,
                           const std::vector<std::string>& overrides = {}) {
    const Folder folder;
    folder.write("a.glsl", shader);
    const scene::Scene scene = scene::load_scene(folder.write("a.toml", toml), overrides);
    const Still cpu = render_still(scene, {}, {.device = DeviceChoice::Cpu, .cache = {}});
    Still gpu = render_still(scene, {}, {.device = DeviceChoice::Gpu, .cache = {}});
    size_t differing = 0;
    for (size_t i = 0; i < cpu.image.values.size(); ++i)
        differing += cpu.image.values[i] != gpu.image.values[i] &&
                     !(std::abs(cpu.image.values[i] - gpu.image.values[i]) < 1e-4);
    EXPECT_LE(differing, cpu.image.values.size() / 200);
    return gpu;
}

TEST(Gpu, DrawsWhatTheCpuDrawsFusedOrNot) {
    for (const std::string more :
         {"", "[[objects]]\ntype = 'sphere'\ncenter = [2, 1, 0]\nradius = 0.5\nmaterial.emission = 3"})
        EXPECT_EQ(expect_as_on_the_cpu(lit_scene + more, wavy_ball).threads, 0);
}

TEST(Gpu, DrawsEveryModeInTiles) {
    for (const std::string mode : {"lambert", "normal", "depth", "steps"})
        expect_as_on_the_cpu(lit_scene, wavy_ball,
                             {"render.mode='" + mode + "'", "render.size=[150,70]", "render.spp=2"});
}

TEST(Gpu, DrawsAShadersOwnPictureWithTexturesAndDerivatives) {
    const Still still = expect_as_on_the_cpu(lit_scene,
                                             "void mainImage(out vec4 c, vec2 at) { c = vec4(dFdx(at.x * "
                                             "at.y), dFdy(at.y * at.y), texture(iChannel0, at / 30.0).r, 1); }",
                                             {"render.mode='shader'"});
    EXPECT_EQ(still.threads, 0);
}

TEST(Gpu, LoopsThatADriverWouldCutGiveTheRightPicture) {
    expect_as_on_the_cpu(lit_scene,
                         "uniform int turns = 70000; void mainImage(out vec4 c, vec2 at) { for (int i; i < "
                         "turns; i++) c = sin(c + at.x) + float(i); }",
                         {"render.mode='shader'", "render.size=[4,4]"});
}

TEST(Gpu, LeavesHugeArraysToTheCpu) {
    const Still still = expect_as_on_the_cpu(
        lit_scene,
        "float a[20000]; void mainImage(out vec4 c, vec2 at) { a[int(at.x)] = at.y; c = vec4(a[int(at.y)]); }",
        {"render.mode='shader'", "render.size=[4,4]"});
    EXPECT_THAT(still.warnings,
                testing::Contains(HasSubstr("the limit on a GPU is 16384, so the CPU took over")));
}

class GpuFaults : public CommandLine {
protected:
    GpuFaults() {
        folder.write("a.toml", lit_scene);
        folder.write("a.glsl", wavy_ball);
    }

    int render(const std::string& faults, const std::string& options) {
        return run(fmt::format("LD_LIBRARY_PATH='{}' {} $isolume render a.toml --threads 1 {}",
                               FAULTY_VULKAN_FOLDER, faults, options));
    }

    std::vector<float> pixels(const std::string& name) const { return image::read_image(folder / name).values; }

    const std::string far_view = "--size 64x64 --set camera.position=[0,-0.9,20] --set camera.look_at=[0,5,0] ";
    /// Large enough for --device auto to want a GPU, and one tile, whose film has this many bytes.
    const std::string large_job = far_view + "--spp 2500 ";
    const std::string loss = "BE_HARDWARE=1 LOSE_DEVICE_AFTER_COPYING_BYTES=98304";
};

TEST_F(GpuFaults, ALostGpuSavesItsSamplesUnderAnotherName) {
    folder.write("a.png", "finished earlier");
    EXPECT_EQ(render(loss, large_job + "--device gpu"), 1);
    EXPECT_THAT(output, testing::ContainsRegex("the GPU was lost.*finished are in a.partial.png"));
    EXPECT_EQ(read_file(folder / "a.png", 100), "finished earlier");
    const auto spp = std::lround(std::stod(output.substr(output.find("\nthe ") + 5)) * 25);
    ASSERT_EQ(render("", fmt::format("{} --spp {} --device cpu -o few.png", far_view, spp)), 0) << output;
    EXPECT_THAT(pixels("a.partial.png"), testing::Pointwise(testing::FloatNear(0.02F), pixels("few.png")));
}

TEST_F(GpuFaults, AutoGoesOnOnTheCpuAndNeverPicksSoftware) {
    ASSERT_EQ(render(loss, large_job), 0) << output;
    EXPECT_THAT(output, testing::ContainsRegex("so the CPU took over.* on GPU .*, then CPU"));
    ASSERT_EQ(render("", large_job + "-o cpu.png"), 0) << output;
    EXPECT_THAT(output, HasSubstr("/s on CPU"));
    EXPECT_THAT(pixels("a.png"), testing::Pointwise(testing::FloatNear(0.005F), pixels("cpu.png")));
    ASSERT_EQ(render("BE_HARDWARE=1", ""), 0) << output;
    EXPECT_THAT(output, HasSubstr("/s on CPU"));
}

TEST_F(GpuFaults, AnAllocationMayFailAtAnyPoint) {
    int failures = 0;
    while (render(fmt::format("FAIL_ALLOCATION={}", 2 * failures + 1), "--device gpu --mode depth") != 0) {
        ASSERT_EQ(output, "the GPU is out of memory\n");
        ++failures;
    }
    EXPECT_GT(failures, 5);
}

TEST_F(GpuFaults, BuffersKeepToTheDevicesLimit) {
    ASSERT_EQ(render("", "--size 300x200 --spp 2 --device cpu -o cpu.png"), 0) << output;
    ASSERT_EQ(render("LIMIT_BUFFERS_TO_BYTES=8000000", "--size 300x200 --spp 2 --device gpu"), 0) << output;
    EXPECT_THAT(output, testing::Not(HasSubstr("CPU")));
    EXPECT_NEAR(std::ranges::fold_left(pixels("a.png"), 0.0, std::plus{}) /
                    std::ranges::fold_left(pixels("cpu.png"), 0.0, std::plus{}),
                1, 1e-4);
}

TEST_F(GpuFaults, WithNoDriverOnlyAskingForAGpuFails) {
    const std::string hidden = "VK_ICD_FILENAMES=none VK_DRIVER_FILES=none";
    EXPECT_EQ(render(hidden, "--device gpu"), 1);
    EXPECT_THAT(output, HasSubstr("install your GPU's: mesa-vulkan-drivers"));
    EXPECT_FALSE(fs::exists(folder / "a.png"));
    EXPECT_EQ(run(hidden + " $isolume devices"), 0);
    EXPECT_THAT(output, testing::ContainsRegex("^CPU .*No GPU: no Vulkan driver"));
    EXPECT_EQ(run("$isolume devices"), 0);
    EXPECT_THAT(output, HasSubstr("\nGPU 0: "));
    EXPECT_EQ(render("", "--gpu 99"), 1);
    EXPECT_THAT(output, HasSubstr("there is no GPU 99"));
}

} // namespace
} // namespace isolume::test
