// Shaders from text, and their distance functions on the interpreter.
#pragma once

#include "glsl/subject.hpp"

namespace isolume::test {

/// As the file "a.glsl", on a screen of 160 by 90.
glsl::Subject subject_of(const std::string& source, float time = 0, const std::string& function = {},
                         const glsl::LoadOptions& options = {});

float distance_at(const glsl::Subject& subject, const staged::Vec3& point);

/// A Shadertoy shader with a camera at z = 3 that runs `march` on `eye` and `ray`, and shows `run`.
std::string shadertoy(const std::string& functions, const std::string& march);

} // namespace isolume::test
