// In place of Fragmentarium's renderers: a march with their camera, floor and threshold.
float isolume_scene(vec3 p) {
#ifdef ISOLUME_HAS_FLOOR
    return min(DE(p), EnableFloor ? abs(dot(p, normalize(FloorNormal)) - FloorHeight) : 1e9);
#else
    return DE(p);
#endif
}

void main() {
#ifdef providesInit
    init();
#endif
    vec3 isolume_ahead = normalize(Target - Eye), isolume_right = normalize(cross(isolume_ahead, Up));
    vec2 isolume_film = FOV * (2.0 * gl_FragCoord.xy - iResolution.xy) / iResolution.y;
    vec3 isolume_ray = normalize(mat3(isolume_right, cross(isolume_right, isolume_ahead), isolume_ahead) * vec3(isolume_film, 1));
    float isolume_run = 0.0, isolume_steps = 0.0;
    for (; isolume_steps < 250.0 && isolume_run < 1000.0; isolume_steps++) {
        float isolume_gap = FudgeFactor * isolume_scene(Eye + isolume_run * isolume_ray);
        if (isolume_gap < pow(10.0, Detail) * isolume_run) break;
        isolume_run += isolume_gap;
    }
    gl_FragColor = vec4(vec3(isolume_run < 1000.0 ? exp(-isolume_steps / 40.0) : 0.0), 1);
}
