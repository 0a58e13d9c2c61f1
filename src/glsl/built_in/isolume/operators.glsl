// Blends of two distances, and changes to the point before a shape is measured. Angles are in radians.
#pragma once

// The blend reaches as far as the distances differ by less than `width`.
float smoothUnion(float a, float b, float width) {
    float overlap = max(width - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / max(4.0 * width, 1e-30);
}
float smoothIntersection(float a, float b, float width) { return -smoothUnion(-a, -b, width); }
float smoothDifference(float a, float b, float width) { return -smoothUnion(-a, b, width); }

float shell(float d, float thickness) { return abs(d) - 0.5 * thickness; }

// These turn the point anticlockwise, and so the shape clockwise.
mat2 rotation(float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)); }
vec3 rotateX(vec3 p, float angle) { p.yz = rotation(angle) * p.yz; return p; }
vec3 rotateY(vec3 p, float angle) { p.zx = rotation(angle) * p.zx; return p; }
vec3 rotateZ(vec3 p, float angle) { p.xy = rotation(angle) * p.xy; return p; }
vec3 rotateAbout(vec3 p, vec3 axis, float angle) {
    axis = normalize(axis);
    return mix(axis * dot(axis, p), p, cos(angle)) + cross(axis, p) * sin(angle);
}

// `rate` is the angle for each unit along the axis.
vec3 twistX(vec3 p, float rate) { return rotateX(p, rate * p.x); }
vec3 twistY(vec3 p, float rate) { return rotateY(p, rate * p.y); }
vec3 twistZ(vec3 p, float rate) { return rotateZ(p, rate * p.z); }

// Wraps the x axis round a circle of this radius that lies above the origin.
vec3 bend(vec3 p, float radius) {
    vec2 spoke = vec2(p.x, radius - p.y);
    return vec3(radius * atan(spoke.x, spoke.y), radius - length(spoke), p.z);
}

// A copy stands at the origin.
float repeat(float x, float period) { return mod(x + 0.5 * period, period) - 0.5 * period; }
vec2 repeat(vec2 p, vec2 period) { return mod(p + 0.5 * period, period) - 0.5 * period; }
vec3 repeat(vec3 p, vec3 period) { return mod(p + 0.5 * period, period) - 0.5 * period; }
// With `copies` more on either side of that one.
vec3 repeatLimited(vec3 p, vec3 period, vec3 copies) { return p - period * clamp(round(p / period), -copies, copies); }
// Of what stands on the positive x axis, round y.
vec3 repeatAround(vec3 p, int copies) {
    float sector = radians(360.0) / float(copies);
    return rotateY(p, sector * round(atan(p.z, p.x) / sector));
}
