// A crumpled sheet, a thousandth of a unit thick.
float map(vec3 p) {
    float sheet = abs(p.y - 0.4 * sin(4.0 * p.x) * cos(5.0 * p.z)) - 0.0005;
    return max(30.0 * sheet, length(p.xz) - 1.7);
}
