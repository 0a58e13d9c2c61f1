// The Mandelbox at scale 2, thickened by a constant so that both tracers draw one surface.
float map(vec3 p) {
    vec4 orbit = vec4(p, 1);
    for (int turn = 0; turn < 32; turn++) {
        orbit.xyz = 2.0 * clamp(orbit.xyz, -1.0, 1.0) - orbit.xyz;
        orbit = orbit * (2.0 / clamp(dot(orbit.xyz, orbit.xyz), 0.25, 1.0)) + vec4(p, 1);
    }
    return length(orbit.xyz) / orbit.w - 0.004;
}
