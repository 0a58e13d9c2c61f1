#include "support/random_shape.hpp"

#include "support/kernels.hpp"

#include <fmt/format.h>

namespace isolume::test {
namespace {

// In each, k is a number from 0.2 to 0.6, and v a vector of them.
constexpr std::array warps{
    "p -= 2.0 * v - 0.8;",
    "p.xy *= mat2(cos(9.0 * k), sin(9.0 * k), -sin(9.0 * k), cos(9.0 * k));",
    "p.yz *= mat2(0.6, 0.8, -0.8, 0.6);",
    "p.x = abs(p.x) - k;",
    "p -= clamp(p, -v, v);",
    "p -= 2.0 * min(dot(p, normalize(v)), 0.0) * normalize(v);",
    "if (p.x < p.z) p.xz = p.zx;",
    "p.xz = mod(p.xz, 4.0 * k) - 2.2 * k;",
    "p.x -= 3.0 * k * clamp(round(p.x / (3.0 * k)), -2.0, 2.0);",
    "p.y += fract(sin(floor(p.x * 2.0) * 12.9) * 43758.5) * k;",
    "p.y += 0.3 * float(int(p.z / k) % 3);",
    "p.x += k * sin(2.0 * p.y);",
    "p.z += k * abs(fract(p.x + 0.2 * sin(p.y)) - 0.5);",
    "p.y -= k * smoothstep(0.0, 1.0, p.x);",
};
constexpr std::array primitives{
    "return length(p) - k;",
    "p = abs(p) - v; return length(max(p, 0.0)) + min(max(p.x, max(p.y, p.z)), 0.0);",
    "return length(vec2(length(p.xz) - 2.0 * k, p.y)) - 0.1;",
    "return length(p - v * clamp(dot(p, v) / dot(v, v), 0.0, 1.0)) - 0.2;",
    "return max(abs(p.y) - 0.0005, length(p.xz) - 1.0);",
    "if (p.y > 0.1) return length(p) - k; return length(p.xz) - 0.2 + 0.1 * sin(p.y) * cos(3.0 * p.x);",
    "float f = fract(p.x), i = floor(p.x); return p.y + 1.0 + k * mix(sin(i * 7.0), sin(i * 7.0 + 7.0), f * f "
    "* (3.0 - 2.0 * f));",
};
constexpr std::array joins{
    "return min(a, b);",
    "return max(a, -b);",
    "return mix(a, b, k);",
    "float h = clamp(0.5 + 0.5 * (b - a) / k, 0.0, 1.0); return mix(b, a, h) - k * h * (1.0 - h);",
    "float h = clamp(0.5 - 0.5 * (b + a) / k, 0.0, 1.0); return mix(a, -b, h) + k * h * (1.0 - h);",
    "float h = max(k - abs(a - b), 0.0); return min(a, b) - h * h * 0.25 / k;",
    "float h = max(k - abs(a - b), 0.0) / k; return min(a, b) - h * h * h * k / 6.0;",
    // Steeper than either operand.
    "float h = max(k - abs(a - b), 0.0); return min(a, b) - 2.0 * h * h / k;",
    "return mix(a, b, smoothstep(-k, k, a - b));",
};

} // namespace

std::string random_shape(uint32_t seed) {
    Random random(seed);
    const auto pick = [&](const auto& choices) {
        std::array<float, 4> numbers{};
        std::ranges::generate(numbers, [&] { return random.between(0.2F, 0.6F); });
        return fmt::format("{{ const float k = {}; const vec3 v = vec3({}, {}, {}); {} }}", numbers[0],
                           numbers[1], numbers[2], numbers[3], choices[random.below(choices.size())]);
    };
    std::string text;
    for (int part = 0; part < 3; ++part) {
        text += fmt::format("float part{}(vec3 p) {{", part);
        for (size_t left = random.below(3); left > 0; --left)
            text += pick(warps);
        text += pick(primitives) + "}\n";
    }
    for (int join = 0; join < 2; ++join)
        text += fmt::format("float join{}(float a, float b) {}\n", join, pick(joins));
    return text + "float map(vec3 p) { return join1(join0(part0(p), part1(p)), part2(p)); }";
}

} // namespace isolume::test
