#include "api/devices.hpp"

#include "device/cpu/cpu_device.hpp"
#include "device/vulkan/vulkan_device.hpp"
#include "ir/turns.hpp"

#include <fmt/format.h>
#include <tbb/task_arena.h>

namespace isolume {
namespace {

using device::Gpu;

/// To start a GPU's driver and compile for it takes about a second.
constexpr double least_seconds_for_a_gpu = 2;
/// Beyond this, a processor is likely to be as quick as the GPU that is built into it.
constexpr int most_threads_beside_integrated = 16;

/// From the benchmark scenes, in the units of `ir::likely_cost`.
constexpr double cost_per_thread_second = 3e10, cost_of_shading = 300, steps_per_ray = 25, cost_of_a_step = 40,
                 values_per_range = 4;

constexpr uint32_t likely_adaptive_spp = 128;

bool is_worth_using(const Gpu& gpu) {
    const bool is_weak = gpu.kind == Gpu::Kind::Integrated &&
                         tbb::this_task_arena::max_concurrency() > most_threads_beside_integrated;
    return gpu.kind != Gpu::Kind::Software && !is_weak;
}

std::unique_ptr<device::Device> open_gpu(const Options& options, double cpu_seconds) {
    if (options.device == DeviceChoice::Gpu)
        return device::make_vulkan_device({.cache = options.cache, .index = options.gpu});
    if (options.device == DeviceChoice::Cpu || cpu_seconds < least_seconds_for_a_gpu)
        return nullptr;
    try {
        return device::make_vulkan_device(
            {.cache = options.cache, .index = options.gpu, .accepts = is_worth_using});
    } catch (const device::DeviceFailure&) {
        return nullptr;
    }
}

} // namespace

double guess_cpu_seconds(const PreparedScene& prepared) {
    const scene::Settings& settings = prepared.scene.render;
    double ray =
        cost_of_shading +
        (prepared.scene.spheres.empty() && prepared.meshes.empty() ? 0 : 2 * steps_per_ray * cost_of_a_step);
    for (const field::Field& field : prepared.fields)
        ray += steps_per_ray *
               (cost_of_a_step + likely_cost(field.distance.body) * (field.slope ? 1 : values_per_range));
    const uint32_t spp =
        settings.noise > 0 ? std::min(settings.most_samples(), likely_adaptive_spp) : settings.most_samples();
    const double rays = (settings.mode == scene::Mode::Path ? 2.0 : 1.0) * spp * settings.window().width *
                        settings.window().height;
    const double seconds = ray * rays / cost_per_thread_second / tbb::this_task_arena::max_concurrency();
    return settings.time_limit > 0 ? std::min(seconds, settings.time_limit / 2) : seconds;
}

void run_on_a_device(const Options& options, double cpu_seconds, Still& still,
                     const std::function<void(device::Device&)>& job) {
    const auto run = [&](device::Device& device) {
        still.device += device.description();
        job(device);
        still.kernels_compiled = device.statistics().compiled;
    };
    if (const auto gpu = open_gpu(options, cpu_seconds)) {
        try {
            run(*gpu);
            return;
        } catch (const device::DeviceFailure& failure) {
            if (options.device == DeviceChoice::Gpu &&
                dynamic_cast<const device::UnsuitableWork*>(&failure) == nullptr)
                throw;
            still.warnings.push_back(fmt::format("{}, so the CPU took over", failure.what()));
            still.device += ", then ";
        }
    }
    still.threads = tbb::this_task_arena::max_concurrency();
    run(*device::make_cpu_device({.cache = options.cache, .lanes = options.vector_lanes}));
}

Devices list_devices() {
    Devices devices{device::make_cpu_device({})->description(), tbb::this_task_arena::max_concurrency()};
    try {
        devices.gpus = device::list_gpus();
    } catch (const device::DeviceFailure& failure) {
        devices.why_no_gpu = failure.what();
    }
    return devices;
}

} // namespace isolume
