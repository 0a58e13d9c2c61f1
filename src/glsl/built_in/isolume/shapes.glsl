// Exact distances to shapes at the origin. Those with an axis stand along y.
#pragma once

float sdSphere(vec3 p, float radius) { return length(p) - radius; }

float sdPlane(vec3 p, vec3 normal, float height) { return dot(p, normalize(normal)) - height; }

float sdBox(vec2 p, vec2 halfSize) {
    vec2 beyond = abs(p) - halfSize;
    return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0);
}

float sdBox(vec3 p, vec3 halfSize) {
    vec3 beyond = abs(p) - halfSize;
    return length(max(beyond, 0.0)) + min(max(beyond.x, max(beyond.y, beyond.z)), 0.0);
}

float sdRoundBox(vec3 p, vec3 halfSize, float radius) { return sdBox(p, halfSize - radius) - radius; }

float sdTorus(vec3 p, float ring, float tube) { return length(vec2(length(p.xz) - ring, p.y)) - tube; }

float sdCylinder(vec3 p, float radius, float halfHeight) {
    vec2 beyond = vec2(length(p.xz) - radius, abs(p.y) - halfHeight);
    return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0);
}

float sdCapsule(vec3 p, vec3 from, vec3 to, float radius) {
    vec3 axis = to - from;
    return distance(p, from + axis * clamp(dot(p - from, axis) / max(dot(axis, axis), 1e-30), 0.0, 1.0)) - radius;
}

// Its base is at y = 0.
float sdCone(vec3 p, float radius, float height) {
    vec3 section = vec3(length(p.xz), p.y, 0), rim = vec3(radius, 0, 0);
    float gap = min(sdCapsule(section, vec3(0), rim, 0.0), sdCapsule(section, rim, vec3(0, height, 0), 0.0));
    return p.y > 0.0 && section.x * height + p.y * radius < radius * height ? -gap : gap;
}
