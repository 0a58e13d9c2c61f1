// The colour that Fragmentarium's standard renderer gives a point, once DE has run there.
#undef X
#undef Y
#undef Z
#undef R

vec3 isolume_paint(vec3 p, vec3 normal) {
#ifdef providesColor
    vec3 isolume_own = baseColor(p, normal);
#else
    vec3 isolume_own = vec3(0);
    for (int i = 0; i < 4; i++) {
        float trap = i < 3 ? orbitTrap[i] : sqrt(orbitTrap.w);
        vec4 tint = mat4(X, Y, Z, R)[i];
        isolume_own += 3.0 * trap * tint.w * (CycleColors ? 0.5 + 0.5 * cos(Cycles * trap + tint.rgb) : tint.rgb);
    }
#endif
    vec3 isolume_mixed = OrbitStrength == 0.0 ? BaseColor : mix(BaseColor, isolume_own, OrbitStrength);
#ifndef linearGamma
    isolume_mixed = pow(clamp(isolume_mixed, 0.0, 1.0), vec3(Gamma));
#endif
#ifdef ISOLUME_HAS_FLOOR
    if (EnableFloor && abs(dot(p, normalize(FloorNormal)) - FloorHeight) < DE(p)) return FloorColor;
#endif
    return isolume_mixed;
}
