// Space is tiled and inverted in a sphere, again and again, which packs it with ever smaller balls.
float innermost;

float map(vec3 p) {
    float growth = 1.0;
    innermost = 9.0;
    for (int turn = 0; turn < 9; turn++) {
        p -= 2.0 * round(0.5 * p);
        innermost = min(innermost, length(p));
        float factor = 1.22 / dot(p, p);
        p *= factor;
        growth *= factor;
    }
    return 0.3 * abs(p.y) / growth;
}
