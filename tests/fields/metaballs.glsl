// A sum of poles from a table. It is infinite at each one, and nearly flat far away.
const vec4 balls[6] = vec4[](vec4(0, 0, 0, 0.3), vec4(1.1, 0.3, 0, 0.15), vec4(-0.9, 0.7, 0.4, 0.1),
                             vec4(0, -1.1, 0.6, 0.12), vec4(0.4, 1.3, -0.7, 0.05), vec4(-1.4, -0.8, 1, 0.002));
float map(vec3 p) {
    float potential = 0.0;
    for (int i = 0; i < balls.length(); i++) potential += balls[i].w / dot(p - balls[i].xyz, p - balls[i].xyz);
    return 1.0 - potential;
}
