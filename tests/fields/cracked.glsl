// A ball split along the walls of Voronoi cells: nested loops, branches and an integer hash.
vec3 site(ivec3 cell) {
    uvec3 h = uvec3(cell) * uvec3(73856093u, 19349663u, 83492791u);
    uint n = (h.x ^ h.y ^ h.z) * 2654435761u;
    return vec3(uvec3(n, n >> 8, n >> 16) & 255u) / 255.0;
}
float map(vec3 p) {
    vec3 q = 2.0 * p;
    float first = 9.0, second = 9.0;
    for (int i = -1; i <= 1; i++)
        for (int j = -1; j <= 1; j++)
            for (int k = -1; k <= 1; k++) {
                ivec3 cell = ivec3(floor(q)) + ivec3(i, j, k);
                float d = distance(q, vec3(cell) + site(cell));
                if (d < first) { second = first; first = d; } else if (d < second) second = d;
            }
    return max(length(p) - 1.5, 0.12 - (second - first));
}
