// A thin wire wound by atan and mod. The two jumps cancel, but only exactly.
float map(vec3 p) {
    float along = mod(p.y - 0.3 * atan(p.z, p.x) / 6.2831853, 0.3) - 0.15;
    return max(length(vec2(length(p.xz) - 1.0 + 0.25 * p.y, along)) - 0.04, abs(p.y) - 1.5);
}
