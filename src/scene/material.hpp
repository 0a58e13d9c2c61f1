// The one material, with the names and meanings of Blender 5's Principled BSDF.
#pragma once

#include "base/error.hpp"
#include "scene/limits.hpp"
#include "scene/transform.hpp"

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <vector>

namespace isolume::scene {

/// On the host, or in a kernel.
template <class Color, class Number> struct Principled {
    Color base_color{0.8, 0.8, 0.8};
    Number metallic = 0, roughness = 0.5, specular = 0.5, ior = 1.5;
    Number transmission = 0;
    Color absorption{};
    Number coat = 0, coat_roughness = 0.03, coat_ior = 1.5;
    Color coat_tint{1, 1, 1};
    Number subsurface = 0;
    Color subsurface_radius{0.05, 0.01, 0.005};
    Number subsurface_anisotropy = 0;
    Color emission{};
};

using MaterialValues = Principled<Triple, double>;

/// Calls `visit` with each key, its limits, and that member of each of the materials.
void for_each_key(const auto& visit, auto&... materials) {
    visit("base_color", limits::fraction, materials.base_color...);
    visit("metallic", limits::fraction, materials.metallic...);
    visit("roughness", limits::fraction, materials.roughness...);
    visit("specular", limits::fraction, materials.specular...);
    visit("ior", Limits{0.1, 100}, materials.ior...);
    visit("transmission", limits::fraction, materials.transmission...);
    visit("absorption", limits::density, materials.absorption...);
    visit("coat", limits::fraction, materials.coat...);
    visit("coat_roughness", limits::fraction, materials.coat_roughness...);
    visit("coat_ior", Limits{1, 100}, materials.coat_ior...);
    visit("coat_tint", limits::fraction, materials.coat_tint...);
    visit("subsurface", limits::fraction, materials.subsurface...);
    visit("subsurface_radius", limits::length, materials.subsurface_radius...);
    visit("subsurface_anisotropy", limits::anisotropy, materials.subsurface_anisotropy...);
    visit("emission", limits::brightness, materials.emission...);
}

/// A value that a shader works out at each point.
struct Paint {
    enum class Source : uint8_t { Function, Variable, Trap };
    struct Stop {
        double position;
        Triple value;
    };

    Source source{};
    std::string name;
    /// Of the function. Empty for the field's own shader.
    std::filesystem::path file;
    /// In rising order. If there are none, the value is used as it is.
    std::vector<Stop> ramp;
    Location where;
};

struct Material : MaterialValues {
    /// What the scene wrote. Objects that name one material share it.
    struct Keys {
        std::set<std::string, std::less<>> given;
        std::map<std::string, Paint, std::less<>> paints;
    };
    std::shared_ptr<const Keys> keys = std::make_shared<Keys>();

    bool is_given(std::string_view key) const { return keys->given.contains(key); }
    bool is_painted(std::string_view key) const { return keys->paints.contains(key); }

    // Each says whether it may be so anywhere.
    bool emits() const { return emission != Triple{} || is_painted("emission"); }
    bool is_metal() const { return metallic > 0 || is_painted("metallic"); }
    bool has_finish() const { return specular > 0 || is_painted("specular"); }
    bool has_coat() const { return coat > 0 || is_painted("coat"); }
    bool transmits() const { return transmission > 0 || is_painted("transmission"); }
    bool absorbs() const { return transmits() && (absorption != Triple{} || is_painted("absorption")); }
    bool has_subsurface() const { return subsurface > 0 || is_painted("subsurface"); }
};

} // namespace isolume::scene
