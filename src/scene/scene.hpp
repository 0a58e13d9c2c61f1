// A scene as plain data, already checked. docs/scenes.md says what each key means.
#pragma once

#include "base/error.hpp"
#include "image/display.hpp"
#include "scene/transform.hpp"

#include <filesystem>
#include <map>
#include <set>
#include <variant>

namespace isolume::scene {

inline constexpr int64_t max_image_side = 65'536;
inline constexpr int64_t max_pixels = int64_t{1} << 28;
inline constexpr int64_t max_samples = int64_t{1} << 24;
/// The largest coordinate, in the scene and in a field's own space.
inline constexpr double max_coordinate = 1e9;

struct Camera {
    /// What is not given is chosen to frame the objects.
    std::optional<Triple> position, look_at;
    Triple up{0, 1, 0};
    double roll = 0;
    bool mirror = false;
    double fov = 40;
    /// A pixel's width over its height.
    double pixel_aspect = 1;
    /// Of the picture's centre to the right and up, in heights of the picture.
    std::array<double, 2> shift{};
    double aperture = 0;
    std::optional<double> focus_distance;
    double near = 0;
    double far = std::numeric_limits<double>::infinity();
    Location where;
    /// The keys that the scene has. A shader's own camera may supply the others.
    std::set<std::string, std::less<>> given;
};

enum class Mode : uint8_t { Path, Lambert, Normal, Depth, Steps, Shader };
const std::map<std::string, Mode>& mode_names();

struct Settings {
    uint32_t width = 960, height = 540;
    uint32_t spp = 32;
    uint32_t seed = 0;
    uint32_t max_bounces = 8;
    Mode mode = Mode::Path;
    double time = 0;
};

struct World {
    Triple bottom{}, top{};
};

struct Sun {
    Triple direction, irradiance;
};

struct PointLight {
    Triple position, intensity;
};

struct Material {
    Triple base_color{0.8, 0.8, 0.8};
    double metallic = 0;
    double roughness = 0.5;
    double specular = 0.5;
    double ior = 1.5;
    double transmission = 0;
    Triple emission{};

    bool emits() const { return emission != Triple{}; }
};

struct Sphere {
    Triple center{};
    double radius = 1;
    Transform transform;
    Material material;
};

struct Plane {
    Triple point{}, normal{0, 1, 0};
    Transform transform;
    Material material;
};

/// A value for one of a shader's uniforms, with any nesting flattened.
struct ParameterValue {
    std::vector<std::variant<bool, double>> numbers;
    Location where;
};
using Parameters = std::map<std::string, ParameterValue>;

struct Field {
    std::filesystem::path file;
    /// Empty if it is to be found.
    std::string function;
    /// Besides the shader's own.
    std::vector<std::filesystem::path> include_folders;
    /// Picture files, by the name of their sampler.
    std::map<std::string, std::filesystem::path> channels;
    std::optional<std::array<Triple, 2>> bounds;
    /// 0 leaves the thickness to the camera's distance.
    double detail = 0;
    Parameters params;
    Transform transform;
    Material material;
};

struct Scene {
    Camera camera;
    Settings render;
    image::Display output;
    bool sets_exposure = false;
    std::optional<World> world;
    std::vector<Sun> suns;
    std::vector<PointLight> point_lights;
    std::vector<Field> fields;
    std::vector<Plane> planes;
    std::vector<Sphere> spheres;
    /// For every field that has a uniform of the name, over the field's own `params`.
    Parameters params;
};

} // namespace isolume::scene
