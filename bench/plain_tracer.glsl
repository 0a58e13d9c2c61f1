// A path tracer as shader artists write one: a thread for each pixel, sphere tracing with a step factor, normals
// by differences, and hashed random numbers. It draws one diffuse field under a white sky.
layout(local_size_x = 128) in;
layout(std430, binding = 0) buffer Film { vec4 film[]; };
layout(binding = UNIFORMS) uniform Launch { uint firstSample, samples, wantsDepth; float stepFactor; };

const float EPSILON = 5e-4;
uint state;

float random() {
    state = state * 747796405u + 2891336453u;
    uint mixed = ((state >> ((state >> 28) + 4u)) ^ state) * 277803737u;
    return float((mixed ^ (mixed >> 22)) >> 8) / 16777216.0;
}

float march(vec3 from, vec3 along) {
    vec3 toLow = (LOW - from) / along, toHigh = (HIGH - from) / along;
    vec3 entries = min(toLow, toHigh), exits = max(toLow, toHigh);
    float way = max(max(entries.x, entries.y), max(entries.z, 0.0)), end = min(min(exits.x, exits.y), exits.z);
    for (int turn = 0; turn < 1024 && way < end; turn++) {
        float gap = map(from + along * way);
        if (abs(gap) < EPSILON) return way;
        way += stepFactor * gap;
    }
    return -1.0;
}

vec3 normalAt(vec3 p) {
    vec3 sum = vec3(0);
    for (int corner = 0; corner < 4; corner++) {
        vec3 offset = EPSILON * (2.0 * vec3(corner & 1, corner >> 1, corner == 0 || corner == 3) - 1.0);
        sum += offset * map(p + offset);
    }
    return normalize(sum);
}

vec3 cameraRay(vec2 pixel) {
    vec2 offset = (2.0 * pixel - vec2(WIDTH, HEIGHT)) / float(HEIGHT) * HALF_HEIGHT;
    return normalize(FORWARD + RIGHT * offset.x - UP * offset.y);
}

vec3 trace(vec3 along) {
    vec3 from = EYE, light = vec3(1);
    for (int bounce = 0;; bounce++) {
        float way = march(from, along);
        if (way < 0.0) return light;
        if (bounce == BOUNCES) return vec3(0);
        from += along * way;
        vec3 normal = normalAt(from);
        from += 3.0 * EPSILON * normal;
        float z = 2.0 * random() - 1.0, angle = 6.2831853 * random();
        along = normalize(normal + 0.9999 * vec3(sqrt(1.0 - z * z) * vec2(cos(angle), sin(angle)), z));
        light *= ALBEDO;
    }
}

void main() {
    // A group draws 8 by 16 pixels, so that each subgroup has a compact patch.
    uint columns = (WIDTH + 7) / 8, group = gl_WorkGroupID.x, thread = gl_LocalInvocationID.x;
    uvec2 pixel = uvec2(group % columns * 8 + thread % 8, group / columns * 16 + thread / 8);
    if (pixel.x >= WIDTH || pixel.y >= HEIGHT) return;
    uint index = pixel.y * WIDTH + pixel.x;
    if (wantsDepth != 0) {
        vec3 along = cameraRay(vec2(pixel) + 0.5);
        float way = march(EYE, along);
        film[index] = vec4(way < 0.0 ? 1e30 : way);
        return;
    }
    state = index * 2246822519u + firstSample * 2654435761u;
    state = floatBitsToUint(random()) ^ state;
    vec3 sum = vec3(0);
    for (uint taken = 0; taken < samples; taken++) sum += trace(cameraRay(vec2(pixel) + vec2(random(), random())));
    film[index].rgb += sum;
}
