// Endless terrain: five octaves of value noise over a sine hash.
float hash(vec2 cell) { return fract(sin(dot(cell, vec2(41.3, 289.1))) * 45758.5); }
float noise(vec2 q) {
    vec2 cell = floor(q), f = fract(q);
    f = f * f * (3.0 - 2.0 * f);
    return mix(mix(hash(cell), hash(cell + vec2(1, 0)), f.x), mix(hash(cell + vec2(0, 1)), hash(cell + 1.0), f.x), f.y);
}
float map(vec3 p) {
    float height = 0.0, amplitude = 1.2;
    vec2 q = p.xz;
    for (int octave = 0; octave < 5; octave++) {
        height += amplitude * noise(q);
        q = mat2(1.7, 1.1, -1.1, 1.7) * q;
        amplitude *= 0.45;
    }
    return p.y + 1.5 - height;
}
