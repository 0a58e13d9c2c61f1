// A search of varying length through an array that the point indexes and fills, with early returns.
float map(vec3 p) {
    if (max(abs(p.x), abs(p.z)) > 1.6) return 5.0;
    float heights[40];
    for (int i = 0; i < 40; i++) heights[i] = 0.05 * float(i % 13) + (p.z > 0.0 ? 0.4 : -0.3);
    int i = int((p.x + 1.6) * 5.0), halvings = 0;
    while (i > 0 && (i & 1) == 0) { i /= 2; halvings++; }
    return abs(p.y + 0.5) - 0.5 - heights[i] - 0.2 * float(halvings);
}
