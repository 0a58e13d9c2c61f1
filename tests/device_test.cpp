#include "base/files.hpp"
#include "staged/memory.hpp"
#include "support/kernels.hpp"
#include "support/scenes.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <thread>

namespace isolume::test {
namespace {

using namespace staged;
namespace fs = std::filesystem;

struct Collatz {
    Int item, number, steps;
};

uint32_t collatz_steps(uint32_t number) {
    uint32_t steps = 0;
    for (; number != 1; ++steps)
        number = number % 2 == 0 ? number / 2 : 3 * number + 1;
    return steps;
}

TEST(Device, IteratesItemsOfUnevenLengthAndPushesTheResults) {
    constexpr uint32_t count = 3001;
    constexpr QueueRef<Collatz> done{0};
    constexpr BufferRef<Int> steps{0};
    const std::array programs{
        device::iterate<Collatz>(
            "collatz", [](Int item) { return device::Started<Collatz>{item > 1, {item, item, 0}}; },
            [](const Collatz& state) {
                const Int next = select((state.number & 1) == 0, state.number >> 1, 3 * state.number + 1);
                return device::Stepped<Collatz>{
                    next != 1, (state.item & 3) != 0, {state.item, next, state.steps + 1}};
            },
            [&](const Collatz& state) { done.push(state); }),
        device::map("unpack", [&](Int item) { steps.store(done.load(item).item, done.load(item).steps); }),
    };
    for (const device::CpuOptions& options : every_width()) {
        const auto device = device_under_test(options);
        const auto queue = device->make_queue(word_count<Collatz>, count);
        const auto buffer = device->make_buffer(count);
        const std::array queues{queue.get()};
        const std::array buffers{buffer.get()};
        const auto kernels = device->compile(programs);
        device->launch(*kernels[0], {{}, buffers, queues}, count);
        ASSERT_EQ(queue->size(), count - 752);
        device->launch(*kernels[1], {{}, buffers, queues}, *queue);
        std::vector<uint32_t> found(count);
        buffer->read(found);
        for (uint32_t item = 0; item < count; ++item)
            ASSERT_EQ(found[item], item > 1 && item % 4 != 0 ? collatz_steps(item) : 0)
                << item << " at " << options.lanes;
    }
}

TEST(Device, MovesRecordsOfEverySize) {
    for (const size_t words : {1, 2, 3, 5, 8, 13, 16, 21}) {
        const ir::Function reverse = record_values([&] {
            const ir::Values values = parameters(std::vector(words, ir::Type::Int));
            return ir::Values(values.rbegin(), values.rend());
        });
        Random random(1);
        Rows inputs(70, ir::Values(words));
        for (ir::Values& row : inputs)
            std::ranges::generate(row, [&] { return ir::literal(random.bits()); });
        for (const unsigned lanes : {4U, device::widest_vector()}) {
            Rows outputs = run_compiled(reverse, inputs, *device_under_test({.lanes = lanes}));
            std::ranges::for_each(outputs, std::ranges::reverse);
            EXPECT_EQ(outputs, inputs) << words << " words";
        }
    }
}

constexpr auto ball_scene = R"(
render = { size = [24, 24], spp = 2 }
camera = { position = [0, 0, 4], look_at = [0, 0, 0] }
objects = [{ type = "field", file = "a.glsl" }])";
constexpr auto ball = "uniform float radius = 1.0; float map(vec3 p) { return length(p) - radius + 0.3 * "
                      "sin(4.0 * p.x + iTime); }";

TEST(KernelCache, ASecondRenderCompilesNothing) {
    const Folder folder;
    const Options options{.cache = Cache(folder / "cache")};
    const Still first = render_text(ball_scene, ball, {}, options);
    EXPECT_GT(first.kernels_compiled, 0);
    const Still second = render_text(ball_scene, ball, {}, options);
    EXPECT_EQ(second.kernels_compiled, 0);
    EXPECT_EQ(second.image.values, first.image.values);
    for (const char* change : {"camera.position=[1,2,3]", "render.time=2", "render.seed=5", "params.radius=0.7",
                               "render.size=[40,9]", "render.spp=5"}) {
        const Still changed = render_text(ball_scene, ball, {change}, options);
        EXPECT_EQ(changed.kernels_compiled, 0) << change;
        EXPECT_NE(changed.image.values, first.image.values) << change;
    }
}

TEST(KernelCache, DamagedEntriesAreMadeAgain) {
    const Folder folder;
    const Options options{.cache = Cache(folder / "cache")};
    const Still first = render_text(ball_scene, ball, {}, options);
    for (int turn = 0; const fs::directory_entry& entry : fs::directory_iterator(folder / "cache")) {
        std::string bytes = read_file(entry, 1 << 24);
        bytes[bytes.size() / 2] ^= 1;
        bytes.resize(std::array<size_t, 3>{bytes.size(), bytes.size() / 3, 0}[turn++ % 3]);
        std::ofstream(entry.path(), std::ios::binary) << bytes;
    }
    const Still second = render_text(ball_scene, ball, {}, options);
    EXPECT_EQ(second.kernels_compiled, first.kernels_compiled);
    EXPECT_EQ(second.image.values, first.image.values);
    EXPECT_EQ(render_text(ball_scene, ball, {}, options).kernels_compiled, 0);
}

TEST(KernelCache, WritersThatRaceNeverSeeAPart) {
    const Folder folder;
    const auto work = [&] {
        // Room for two entries only, so that they are also evicted and rewritten all the time.
        const Cache cache(folder / "cache", 250'000);
        for (int turn = 0; turn < 100; ++turn) {
            const std::string content(100'000, static_cast<char>('a' + turn % 5));
            EXPECT_TRUE(cache.get(content.substr(0, 1), [&] { return std::string(content); }) == content);
        }
    };
    {
        const std::array threads{std::jthread(work), std::jthread(work), std::jthread(work)};
    }
    EXPECT_LE(std::distance(fs::directory_iterator(folder / "cache"), {}), 4);
}

TEST(KernelCache, AFolderThatCannotBeMadeOnlyCostsTime) {
    const Folder folder;
    EXPECT_EQ(Cache(folder.write("file", "") / "cache").get("key", [] { return "made"; }), "made");
}

} // namespace
} // namespace isolume::test
