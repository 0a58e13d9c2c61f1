#include "support/kernels.hpp"

#include "device/vulkan/vulkan_device.hpp"
#include "staged/memory.hpp"

#include <cmath>

namespace isolume::test {

using namespace staged;

namespace {

// NOLINTBEGIN(concurrency-mt-unsafe): this runs before any thread starts
const bool is_on_gpu =
    std::getenv("ISOLUME_TEST_ON_GPU") != nullptr &&
    ::setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", 0) == 0 &&
    ::setenv("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT", 0) == 0;
// NOLINTEND(concurrency-mt-unsafe)

} // namespace

bool tests_a_gpu() { return is_on_gpu; }

std::shared_ptr<device::Device> device_under_test(const device::CpuOptions& options) {
    if (!tests_a_gpu())
        return device::make_cpu_device(options);
    // Never destroyed, because drivers shut down before static objects do.
    static const auto* const gpu = new std::shared_ptr(device::make_vulkan_device({}));
    return *gpu;
}

std::vector<device::CpuOptions> every_width() {
    if (tests_a_gpu())
        return {device::CpuOptions{}};
    std::vector<device::CpuOptions> all;
    for (const auto& [lanes, interleave] :
         {std::pair{4U, 1U}, {4U, 3U}, {8U, 1U}, {8U, 4U}, {16U, 1U}, {16U, 2U}, {16U, 4U}})
        if (lanes <= device::widest_vector())
            all.push_back({.lanes = lanes, .interleave = interleave});
    return all;
}

Rows run_compiled(const ir::Function& function, const Rows& inputs, device::Device& device,
                  const std::vector<std::vector<uint32_t>>& tables) {
    const std::vector<ir::Type> in = ir::types_of(function.body.parameters);
    const std::vector<ir::Type> out = ir::types_of(function.body.yields);
    const std::array programs{device::map("test", [&](Int item) {
        ir::Values results =
            call(function, builder().add({.op = ir::Op::Load, .operands = flatten(item * in.size())}, in));
        results.insert(results.begin(), (item * out.size()).value);
        builder().add({.op = ir::Op::Store, .operands = results, .slot = 1});
    })};
    std::vector<std::vector<uint32_t>> contents{{}, std::vector<uint32_t>(inputs.size() * out.size())};
    for (const ir::Values& row : inputs)
        for (const ir::Value value : row)
            contents[0].push_back(value.bits);
    contents.insert(contents.end(), tables.begin(), tables.end());

    std::vector<std::unique_ptr<device::Buffer>> owned;
    std::vector<device::Buffer*> buffers;
    for (const std::vector<uint32_t>& words : contents) {
        buffers.push_back(owned.emplace_back(device.make_buffer(words.size())).get());
        buffers.back()->write(words);
    }
    device.launch(*device.compile(programs)[0], {.buffers = buffers}, static_cast<uint32_t>(inputs.size()));
    buffers[1]->read(contents[1]);
    Rows outputs(inputs.size());
    for (size_t i = 0; i < contents[1].size(); ++i)
        outputs[i / out.size()].push_back(ir::literal(out[i % out.size()], contents[1][i]));
    return outputs;
}

bool same_result(ir::Value a, ir::Value b) {
    if (a == b || a.type != ir::Type::Float)
        return a == b;
    const auto is_zero = [](float x) { return std::abs(x) < std::numeric_limits<float>::min(); };
    return (std::isnan(a.as_float()) && std::isnan(b.as_float())) ||
           (is_zero(a.as_float()) && is_zero(b.as_float()));
}

} // namespace isolume::test
