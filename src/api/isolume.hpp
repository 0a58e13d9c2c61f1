// The library: whole jobs. Bad input throws `isolume::Error`, and nothing here prints.
#pragma once

#include "base/cache.hpp"
#include "device/gpu.hpp"
#include "scene/reader.hpp"

namespace isolume {

enum class DeviceChoice : uint8_t { Auto, Cpu, Gpu };

struct Options {
    /// 0 uses every core.
    int threads = 0;
    DeviceChoice device = DeviceChoice::Auto;
    /// In the order of `list_devices`.
    size_t gpu = 0;
    /// Floats to a CPU vector; 0 takes the widest there is.
    unsigned vector_lanes = 0;
    Cache cache = Cache::for_user();
    /// Hears the share of the samples that is done, from one thread at a time.
    std::function<void(double)> on_progress;
};

struct Still {
    image::Image image;
    image::Layers layers;
    image::Display display;
    std::string device;
    /// 0 if the CPU did not render.
    int threads = 0;
    uint64_t samples = 0;
    /// To read shaders and compile, and to trace.
    double setup_seconds = 0, render_seconds = 0;
    double denoise_seconds = 0;
    int kernels_compiled = 0;
    /// Samples that were not finite, and count as black.
    uint64_t nan_samples = 0;
    /// Rays that ran out of steps, and stopped where they were.
    uint64_t unfinished_rays = 0;
    std::vector<std::string> warnings;
};

/// Checks that every output can be written, renders, and writes them. If a GPU that was asked for fails, the
/// samples so far go to `NAME.partial.EXT`, and this throws.
Still render_still(const scene::Scene& scene, const std::vector<std::filesystem::path>& outputs,
                   const Options& options = {});

struct Devices {
    std::string cpu;
    int threads = 0;
    /// The best first.
    std::vector<device::Gpu> gpus;
    /// With what to install, if there are none.
    std::string why_no_gpu;
};

Devices list_devices();

struct FieldReport {
    struct Parameter {
        std::string name, type;
        std::vector<std::variant<bool, int64_t, float>> value;
    };
    enum class Marcher : uint8_t { Spheres, Segments };

    std::string file, dialect, function;
    /// The distance is worked out in `function`'s march loop, and not returned by it.
    bool is_inline = false;
    std::vector<Parameter> parameters;
    /// The names of its samplers.
    std::set<std::string> channels;
    /// Of the shader's own march: a width, and an angle that grows with the distance. Zeros if it has none.
    std::array<float, 2> hit_threshold{};
    /// In the field's own space. Infinite where no end was found, and missing if there is no solid at all.
    std::optional<std::array<std::array<float, 3>, 2>> bounds;
    Marcher marcher{};
    /// The most that the field changes over a unit of distance, for `Marcher::Spheres`.
    float slope = 0;
    /// The slope holds between flat walls, at which the field may jump.
    bool has_walls = false;
    /// The parts whose tracing is measured. If there are none, it is proven.
    int estimators = 0;
    int thickened_terms = 0;
    /// All of it is marched as its author does, since proof would take too long.
    bool is_trusted = false;
};

enum class CameraSource : uint8_t { Scene, Shader, Framed };

struct Inspection {
    std::vector<FieldReport> fields;
    /// With all that was left open filled in.
    scene::Camera camera;
    CameraSource camera_source{};
    bool has_studio_lighting = false;
    std::vector<std::string> warnings;
};

/// What a render would make of the scene.
Inspection inspect(const scene::Scene& scene, const Options& options = {});

} // namespace isolume
