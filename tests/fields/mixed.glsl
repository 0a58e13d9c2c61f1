// A fractal with a skin, beside a shape that is twisted far too hard to be a distance.
float fractal(vec3 p) {
    vec3 z = p;
    float slope = 1.0;
    for (int i = 0; i < 12; i++) {
        z = 2.0 * clamp(z, -1.0, 1.0) - z;
        float k = -1.5 * clamp(1.0 / dot(z, z), 1.0, 4.0);
        z = k * z + p;
        slope = slope * abs(k) + 1.0;
    }
    return length(z) / slope;
}
uniform float skin = 0.006;
float map(vec3 p) {
    vec3 q = p - vec3(1.1, 0, 0);
    q.xz *= mat2(cos(7.0 * q.y), -sin(7.0 * q.y), sin(7.0 * q.y), cos(7.0 * q.y));
    q = abs(q) - vec3(0.6, 1.2, 0.05);
    return min(fractal(2.5 * (p + vec3(0.8, 0, 0))) / 2.5 - skin, max(q.x, max(q.y, q.z)));
}
