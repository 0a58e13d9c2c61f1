// Finds a shader's distance function, and how its author looks at it.
#pragma once

#include "glsl/shader.hpp"

#include <functional>

namespace isolume::glsl {

struct Function;

/// One that the shader marches.
struct SeenRay {
    /// In the picture: from -1 at the left and the bottom, to 1.
    float x, y;
    std::array<float, 3> start, direction;
};

/// The author's march ends at values below `width` plus `angle` times the way that it has come.
struct HitThreshold {
    float width = 0, angle = 0;
};

struct Subject {
    /// That returns the distance, or else that works it out in its march loop.
    std::string function;
    bool is_inline = false;
    /// If the author draws several fields into one scene, their functions. `distance` is then their union.
    std::vector<std::string> parts;
    Location where;
    /// (x, y, z, arguments...) -> distance
    ir::Function distance;
    /// Literals.
    ir::Values arguments;
    /// Empty if the author has no camera.
    std::vector<SeenRay> rays;
    HitThreshold threshold;
    /// The author's step over the distance, if the one is made from the other.
    std::optional<float> step_factor;
    const Pass* pass = nullptr;
    /// That `function` names.
    const Function* source = nullptr;
    bool is_marched = false;
};

/// `name` may be empty. `before_running` hears of each function that is about to be run, in time to draw the
/// buffers that it reads.
Subject find_subject(const Shader& shader, const std::string& name, const Screen& screen,
                     const std::function<void(const ir::Function&)>& before_running);

/// (x, y, z, Pixel, uniforms...) -> the snapshot that the subject's function leaves at that point.
ir::Function find_snapshot(const Shader& shader, const Subject& subject, const Screen& screen);

} // namespace isolume::glsl
