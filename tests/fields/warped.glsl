// Space bent four times over, which feeds back like a fractal and is none.
float blend(float a, float b) {
    float h = clamp(0.5 + (b - a) / 0.6, 0.0, 1.0);
    return mix(b, a, h) - 0.3 * h * (1.0 - h);
}
float map(vec3 p) {
    for (float f = 1.5; f < 9.0; f *= 1.7) p += 0.7 / f * sin(f * p.yzx);
    return blend(length(p) - 0.8, length(vec2(length(p.xz) - 1.2, p.y)) - 0.15);
}
