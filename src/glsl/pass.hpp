#pragma once

#include "glsl/dialects/dialect.hpp"
#include "glsl/texture.hpp"

namespace isolume::glsl {

class Module;

/// One program of a shader: its image, or one of its buffers.
struct Pass {
    Code code;
    std::shared_ptr<const Module> module;
    /// The uniforms that no host sets, in the order in which imported functions take them.
    std::vector<Parameter> uniforms;
    /// For each sampler.
    std::map<std::string, Channel> channels;
    /// What a buffer is drawn to.
    std::optional<Texture> target;
    /// It is written in twigl's names for the host's uniforms.
    bool has_short_names = false;
};

} // namespace isolume::glsl
