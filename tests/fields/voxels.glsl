// Only ever 1 or -1: there is no distance and no gradient anywhere.
float map(vec3 p) {
    vec3 cell = (floor(p * 5.0) + 0.5) / 5.0;
    return length(vec2(length(cell.xz) - 1.1, cell.y)) < 0.5 ? -1.0 : 1.0;
}
