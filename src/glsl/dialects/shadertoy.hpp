// A shader as Shadertoy exports it, in JSON.
#pragma once

#include "glsl/texture.hpp"

#include <map>

namespace isolume::glsl {

struct Tab {
    struct Input {
        /// The `output` of the tab that draws it, or empty.
        std::string buffer;
        StandIn stand_in = StandIn::Noise;
        Sampling sampling;
    };
    std::string name, code;
    /// Empty for the image.
    std::string output;
    std::map<std::string, Input> inputs;
};

struct Project {
    std::vector<Tab> common;
    /// In the order in which they are drawn: the buffers, and then the image.
    std::vector<Tab> passes;
};

Project read_shadertoy_export(const std::string& json, const std::string& file);

} // namespace isolume::glsl
