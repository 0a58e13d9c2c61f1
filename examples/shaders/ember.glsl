// A quaternion Julia set whose heart glows.
uniform vec4 seed = vec4(-0.29, -0.4, 0.34, 0.44);

float map(vec3 p) {
    vec4 orbit = vec4(p, 0);
    float growth = 1.0;
    for (int turn = 0; turn < 14 && dot(orbit, orbit) < 64.0; turn++) {
        growth *= 2.0 * length(orbit);
        orbit = vec4(orbit.x * orbit.x - dot(orbit.yzw, orbit.yzw), 2.0 * orbit.x * orbit.yzw) + seed;
    }
    return 0.5 * length(orbit) * log(length(orbit)) / growth;
}

vec3 glow(vec3 p) {
    float heat = smoothstep(0.85, 0.3, length(p));
    return 14.0 * vec3(pow(heat, 3.0), 0.25 * pow(heat, 4.0), 0.04 * pow(heat, 6.0));
}
