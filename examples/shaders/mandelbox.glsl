// Tom Lowe's Mandelbox. The estimate never goes negative, so isolume thickens it.
uniform float scale = 2.0;

float map(vec3 p) {
    vec3 orbit = p;
    float growth = 1.0;
    for (int turn = 0; turn < 32; turn++) {
        orbit = 2.0 * clamp(orbit, -1.0, 1.0) - orbit;                      // fold into a box
        float factor = scale / clamp(dot(orbit, orbit), 0.25, 1.0);         // invert in a sphere, and scale
        orbit = factor * orbit + p;
        growth = abs(factor) * growth + 1.0;
    }
    return length(orbit) / growth;
}
