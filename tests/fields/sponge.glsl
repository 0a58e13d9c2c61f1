// A Menger sponge: repetition at four scales, cut from a cube.
float map(vec3 p) {
    vec3 q = abs(p) - 1.3;
    float d = max(q.x, max(q.y, q.z)), scale = 1.0 / 1.3;
    for (int level = 0; level < 4; level++) {
        vec3 r = abs(1.0 - 3.0 * abs(mod(p * scale, 2.0) - 1.0));
        scale *= 3.0;
        r = max(r, r.yzx);
        d = max(d, (min(r.x, min(r.y, r.z)) - 1.0) / scale);
    }
    return d;
}
