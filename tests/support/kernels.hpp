// Runs staged code on the device under test, from rows of literals to rows of literals.
#pragma once

#include "device/cpu/cpu_device.hpp"
#include "staged/vec3.hpp"

#include <random>

namespace isolume::test {

using Rows = std::vector<ir::Values>;

/// Set by ISOLUME_TEST_ON_GPU in the environment, which also turns on the validation layer. Otherwise it is the
/// CPU.
bool tests_a_gpu();
/// A GPU has no use for the options, and is kept from one call to the next.
std::shared_ptr<device::Device> device_under_test(const device::CpuOptions& options = {});

/// Every vector width that this processor has, at several interleaves; or for a GPU, one entry.
std::vector<device::CpuOptions> every_width();

/// `tables` are bound to buffer slots 2, 3 and so on.
Rows run_compiled(const ir::Function& function, const Rows& inputs,
                  device::Device& device = *device_under_test(),
                  const std::vector<std::vector<uint32_t>>& tables = {});

template <staged::Record In, class F>
auto map_rows(const std::vector<In>& inputs, const F& body,
              const std::vector<std::vector<uint32_t>>& tables = {},
              device::Device& device = *device_under_test()) {
    using Out = decltype(body(inputs[0]));
    Rows rows;
    rows.reserve(inputs.size());
    for (const In& input : inputs)
        rows.push_back(staged::flatten(input));
    std::vector<Out> outputs;
    outputs.reserve(inputs.size());
    for (const ir::Values& row : run_compiled(staged::record<In>(body), rows, device, tables))
        outputs.push_back(staged::unflatten<Out>(row));
    return outputs;
}

/// The same but for the sign of a zero, the bits of a NaN, and flushed denormals.
bool same_result(ir::Value a, ir::Value b);

/// The same numbers on every platform, which the standard distributions do not promise.
class Random {
public:
    explicit Random(uint32_t seed) : engine_(seed) {}

    uint32_t bits() { return engine_(); }
    size_t below(size_t count) { return bits() % count; }
    float between(float low, float high) {
        return low + (high - low) * static_cast<float>(bits() >> 8) * 0x1p-24F;
    }
    staged::Vec3 point(float reach) {
        return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
    }
    staged::Vec3 direction() { return normalize(point(1)); }

private:
    std::mt19937 engine_;
};

} // namespace isolume::test
