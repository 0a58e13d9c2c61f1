// A user's shader, compiled as far as SPIR-V.
#pragma once

#include "base/cache.hpp"
#include "glsl/dialects/host.hpp"
#include "glsl/pass.hpp"

#include <filesystem>

namespace isolume::glsl {

struct LoadOptions {
    /// Besides the shader's own folder.
    std::vector<std::filesystem::path> include_folders;
    /// For constants and `#define`s.
    Settings settings;
    /// By the name of their sampler.
    std::map<std::string, Texture> textures;
    /// Of the buffers.
    uint32_t width = 1, height = 1;
    Cache cache;
};

struct Shader {
    /// In the order in which they are drawn, with the image last.
    std::vector<Pass> passes;
    /// Those of all passes, each once.
    std::vector<Parameter> parameters;
    std::shared_ptr<Texts> texts;

    /// Throws if the pass has no entry point. (Pixel, uniforms...) -> (red, green, blue, alpha)
    static ir::Function image_of(const Pass& pass);
    /// The values that `parameters` has for the pass's uniforms.
    ir::Values uniforms_of(const Pass& pass) const;
};

/// `path` names the source in messages, and says by its extension whether it is a Shadertoy export.
Shader compile_shader(std::string source, const std::filesystem::path& path, const LoadOptions& options);
Shader load_shader(const std::filesystem::path& path, const LoadOptions& options);

} // namespace isolume::glsl
