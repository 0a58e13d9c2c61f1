// Polar repetition, with blades whose height depends on their number: it jumps at every wall and at atan's cut.
float map(vec3 p) {
    float turn = atan(p.z, p.x) / 6.2831853 * 9.0, blade = floor(turn);
    float angle = (fract(turn) - 0.5) * 6.2831853 / 9.0;
    vec3 q = vec3(length(p.xz) * vec2(cos(angle), sin(angle)), p.y);
    vec3 d = abs(vec3(q.x - 1.1, q.y + 0.6 * q.z, q.z)) - vec3(0.7, 0.03, 0.55 + 0.1 * blade);
    return min(max(d.x, max(d.y, d.z)), length(p) - 0.5);
}
