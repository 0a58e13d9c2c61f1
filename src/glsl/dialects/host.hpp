// What a shader's host declares for it, and the values that the host gives.
#pragma once

#include "glsl/dialects/dialect.hpp"
#include "staged/vec3.hpp"

#include <set>

namespace isolume::glsl {

/// A shader may use any name for its own ends, so a declaration is added only where one is missing.
class HostDeclarations {
public:
    /// Starts with those that the code plainly lacks.
    explicit HostDeclarations(const Code& code);

    /// Returns false if the host has no such declaration, or it is already there.
    bool add(std::string_view name);
    /// On one line.
    std::string text() const;

private:
    Texts texts_;
    std::vector<std::pair<std::string_view, Tokens>> declarations_;
    std::set<std::string_view> added_;
};

inline constexpr float frame_rate = 60;

/// A frame that a shader is asked to draw.
struct Screen {
    staged::Float width, height, time;
    staged::Int frame;
};

struct Pixel {
    /// As `gl_FragCoord`: from the bottom left, with centres at halves.
    staged::Vec2 at;
    Screen screen;
};

/// The numbers that a host puts in the uniform of this name, as many as it can use. Empty if it is none of a
/// host's. `has_short_names` is for twigl's.
std::vector<staged::Float> host_uniform(std::string_view name, bool has_short_names, const Screen& screen);
/// The same for an input, which is never empty.
std::vector<staged::Float> host_input(std::string_view name, const Pixel& pixel);

} // namespace isolume::glsl
