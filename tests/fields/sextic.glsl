// Barth's sextic: degree six, with 50 points at which its gradient is zero.
float map(vec3 p) {
    const float phi = 1.618034;
    vec3 s = p * p, f = phi * phi * s - s.yzx;
    float r = s.x + s.y + s.z - 1.0;
    return max((1.0 + 2.0 * phi) * r * r - 4.0 * f.x * f.y * f.z, r - 2.2);
}
