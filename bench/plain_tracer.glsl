// A path tracer as shader artists write one: sphere tracing with a step factor, normals by differences, and
// hashed random numbers. It draws one diffuse field under a white sky.
// The scene's constants come before this, and the shader after it, so that the shader's macros cannot reach it.
float plainDistance(vec3 p);

uint plainState;

float plainRandom() {
    plainState = plainState * 747796405u + 2891336453u;
    uint mixed = ((plainState >> ((plainState >> 28) + 4u)) ^ plainState) * 277803737u;
    return float((mixed ^ (mixed >> 22)) >> 8) / 16777216.0;
}

void plainSeed(uint pixel, uint firstSample) {
    plainState = pixel * 2246822519u + firstSample * 2654435761u;
    plainState = floatBitsToUint(plainRandom()) ^ plainState;
}

float plainMarch(vec3 from, vec3 along, float stepFactor) {
    vec3 toLow = (plainLow - from) / along, toHigh = (plainHigh - from) / along;
    vec3 entries = min(toLow, toHigh), exits = max(toLow, toHigh);
    float way = max(max(entries.x, entries.y), max(entries.z, 0.0)), end = min(min(exits.x, exits.y), exits.z);
    for (int turn = 0; turn < 1024 && way < end; turn++) {
        float gap = plainDistance(from + along * way);
        if (abs(gap) < plainEpsilon) return way;
        way += stepFactor * gap;
    }
    return -1.0;
}

vec3 plainNormal(vec3 p) {
    vec3 sum = vec3(0);
    for (int corner = 0; corner < 4; corner++) {
        vec3 offset = plainEpsilon * (2.0 * vec3(corner & 1, corner >> 1, corner == 0 || corner == 3) - 1.0);
        sum += offset * plainDistance(p + offset);
    }
    return normalize(sum);
}

vec3 plainCameraRay(vec2 pixel) {
    vec2 offset = (2.0 * pixel - plainSize) / plainSize.y * plainHalfHeight;
    return normalize(plainForward + plainRight * offset.x - plainUp * offset.y);
}

float plainDepth(uvec2 pixel, float stepFactor) {
    float way = plainMarch(plainEye, plainCameraRay(vec2(pixel) + 0.5), stepFactor);
    return way < 0.0 ? 1e30 : way;
}

vec3 plainRadiance(uvec2 pixel, float stepFactor) {
    vec3 from = plainEye, along = plainCameraRay(vec2(pixel) + vec2(plainRandom(), plainRandom())), light = vec3(1);
    for (int bounce = 0;; bounce++) {
        float way = plainMarch(from, along, stepFactor);
        if (way < 0.0) return light;
        if (bounce == plainBounces) return vec3(0);
        from += along * way;
        vec3 normal = plainNormal(from);
        from += 3.0 * plainEpsilon * normal;
        float z = 2.0 * plainRandom() - 1.0, angle = 6.2831853 * plainRandom();
        along = normalize(normal + 0.9999 * vec3(sqrt(1.0 - z * z) * vec2(cos(angle), sin(angle)), z));
        light *= plainAlbedo;
    }
}
