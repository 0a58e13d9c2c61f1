// A torus, a box and a cylinder, melted together. It turns with the clock, and can be twisted about each axis.
uniform vec3 twist = vec3(0.0);  // radians for each unit of length
uniform float softness = 0.3;

mat2 rotation(float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)); }

float melt(float a, float b) {
    float overlap = max(softness - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / (4.0 * softness);
}

float torus(vec3 p, float ring, float tube) { return length(vec2(length(p.xy) - ring, p.z)) - tube; }

float box(vec3 p, vec3 halfSize) {
    vec3 d = abs(p) - halfSize;
    return length(max(d, 0.0)) + min(max(d.x, max(d.y, d.z)), 0.0);
}

float cylinder(vec3 p, float radius, float halfLength) {
    vec2 d = vec2(length(p.xy) - radius, abs(p.z) - halfLength);
    return length(max(d, 0.0)) + min(max(d.x, d.y), 0.0);
}

float map(vec3 p) {
    p.xz *= rotation(0.5 * iTime);
    if (twist.x != 0.0) p.yz *= rotation(twist.x * p.x);
    if (twist.y != 0.0) p.zx *= rotation(twist.y * p.y);
    if (twist.z != 0.0) p.xy *= rotation(twist.z * p.z);
    return melt(melt(torus(p, 1.3, 0.2), box(p, vec3(1.8, 0.07, 0.4)) - 0.06), cylinder(p, 0.45, 0.6) - 0.06);
}
