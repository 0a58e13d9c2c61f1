// A superquadric, infinitely steep along its edges, and NaN beyond a slanting plane.
float map(vec3 p) {
    vec3 q = pow(abs(p / 1.9), vec3(0.6));
    return q.x + q.y + q.z - 1.0 + 0.02 * sqrt(1.0 - p.x - 0.5 * p.y);
}
