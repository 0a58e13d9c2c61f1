// Three pieces of glass in one field. The second component of the result is a material's number.
#include <isolume.glsl>

float ribbon(vec3 p) {
    p.y -= 1.12;
    float turn = 1.5 * atan(p.y, p.x);
    vec2 q = vec2(length(p.xy) - 0.8, p.z) * mat2(cos(turn), sin(turn), -sin(turn), cos(turn));
    return length(max(abs(q) - vec2(0.2, 0.07), 0.0)) - 0.1;
}

float shell(vec3 p) {
    p.y -= 0.7;
    float sheet = abs(dot(sin(7.0 * p), cos(7.0 * p.yzx))) / 10.0 - 0.025;
    return length(max(vec2(sheet, length(p) - 0.68), 0.0)) - 0.02 + min(max(sheet, length(p) - 0.68), 0.0);
}

vec2 map(vec3 p) {
    vec2 nearest = vec2(ribbon(p), 1);
    float left = shell(p - vec3(-1.85, 0, 0.5)), right = length(p - vec3(1.6, 0.51, 0.8)) - 0.5;
    if (left < nearest.x) nearest = vec2(left, 2);
    if (right < nearest.x) nearest = vec2(right, 3);
    return nearest;
}
