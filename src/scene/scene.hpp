// A scene as plain data, already checked. docs/scenes.md says what each key means.
#pragma once

#include "base/error.hpp"
#include "image/display.hpp"
#include "scene/material.hpp"
#include "scene/transform.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <variant>

namespace isolume::scene {

enum class Projection : uint8_t { Perspective, Orthographic, Panorama };

struct Camera {
    Projection projection = Projection::Perspective;
    /// What is not given is chosen to frame the objects.
    std::optional<Triple> position, look_at;
    Triple up{0, 1, 0};
    double roll = 0;
    bool mirror = false;
    double fov = 40;
    /// Of an orthographic view. By default, what `fov` takes in at `look_at`.
    std::optional<double> height;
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

enum class Mode : uint8_t { Path, Lambert, Normal, Depth, Steps, Object, Shader };
const std::map<std::string, Mode>& mode_names();

/// In pixels, from the top left.
struct Window {
    uint32_t left = 0, top = 0, width = 0, height = 0;
};

struct Settings {
    uint32_t width = 960, height = 540;
    std::optional<Window> crop;
    /// With a noise level or a time limit, it is the most.
    std::optional<uint32_t> spp;
    /// 0 for none.
    double noise = 0, time_limit = 0;
    uint32_t seed = 0;
    uint32_t max_bounces = 8;
    Mode mode = Mode::Path;
    double time = 0;
    bool is_transparent = false, denoises = false, has_layers = false;

    Window window() const { return crop.value_or(Window{0, 0, width, height}); }
    bool carries_light() const { return mode == Mode::Path || mode == Mode::Lambert; }
    uint32_t most_samples() const {
        return carries_light() ? spp.value_or(time_limit > 0 ? max_samples : noise > 0 ? 16'384 : 32) : 1;
    }
};

using Corners = std::array<Triple, 2>;

struct World {
    Triple bottom{}, top{};
    /// A panorama, in place of the colours.
    std::filesystem::path image;
    Transform orientation;
    double strength = 1;
};

struct Fog {
    Triple density{}, color{1, 1, 1};
    double anisotropy = 0;
    std::optional<Corners> bounds;
};

struct Sun {
    Triple direction, irradiance;
    /// Its diameter.
    double angle = 0;
};

struct PointLight {
    struct Spot {
        Triple direction;
        double angle = 45, blend = 0.15;
    };

    Triple position, intensity;
    double radius = 0;
    std::optional<Spot> spot;
};

struct RectangleLight {
    Triple position, direction, up{0, 1, 0};
    std::array<double, 2> size{1, 1};
    Triple radiance;
};

struct Object {
    Transform transform;
    Material material;
    /// Its place in the scene's list, from 1.
    uint32_t number = 0;
    /// Where solids overlap, the highest fills the space.
    double priority = 0;
};

struct Sphere : Object {
    Triple center{};
    double radius = 1;
};

struct Plane : Object {
    Triple point{}, normal{0, 1, 0};
};

struct Mesh : Object {
    std::filesystem::path file;
    /// In place of the file's own.
    std::filesystem::path texture;
    double smooth_angle = 40;
};

/// A value for one of a shader's uniforms, with any nesting flattened.
struct ParameterValue {
    std::vector<std::variant<bool, double>> numbers;
    Location where;
};
using Parameters = std::map<std::string, ParameterValue>;

struct Field : Object {
    std::filesystem::path file;
    /// Empty if it is to be found.
    std::string function;
    /// Besides the shader's own.
    std::vector<std::filesystem::path> include_folders;
    /// Picture files, by the name of their sampler.
    std::map<std::string, std::filesystem::path> channels;
    std::optional<Corners> bounds;
    /// 0 leaves the thickness to the camera's distance.
    double detail = 0;
    Parameters params;
    /// By the material number. Other numbers get `material`.
    std::map<double, Material> materials;
    /// The variable that holds the number. Empty for what the distance function gives beside its distance.
    std::string material_number;
    Location materials_where;
};

struct Scene {
    Camera camera;
    Settings render;
    image::Display output;
    bool sets_exposure = false;
    std::optional<World> world;
    std::optional<Fog> fog;
    std::vector<Sun> suns;
    std::vector<PointLight> point_lights;
    std::vector<RectangleLight> rectangle_lights;
    std::vector<Field> fields;
    std::vector<Plane> planes;
    std::vector<Sphere> spheres;
    std::vector<Mesh> meshes;
    /// For every field that has a uniform of the name, over the field's own `params`.
    Parameters params;

    void for_each_object(const auto& visit) const {
        std::ranges::for_each(fields, visit);
        std::ranges::for_each(planes, visit);
        std::ranges::for_each(spheres, visit);
        std::ranges::for_each(meshes, visit);
    }
};

} // namespace isolume::scene
