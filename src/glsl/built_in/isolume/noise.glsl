// Noise with features about a unit apart. It is made with integers, so it is the same on every device.
#pragma once

// Three numbers in [0, 1) for each cell of the unit grid.
vec3 cellHash(vec3 p) {
    uvec3 cell = uvec3(ivec3(floor(p)));
    uint x = cell.x * 0x9e3779b1u + cell.y * 0x85ebca77u + cell.z * 0xc2b2ae3du + 0x27d4eb2fu;
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return vec3((uvec3(x ^ (x >> 16)) >> uvec3(22, 12, 2)) & 1023u) / 1024.0;
}

// Smooth, and between -1 and 1.
float valueNoise(vec3 p) {
    vec3 cell = floor(p), within = fract(p), fade = within * within * (3.0 - 2.0 * within);
    vec2 e = vec2(0, 1);
    vec4 near = vec4(cellHash(cell).x, cellHash(cell + e.yxx).x, cellHash(cell + e.xyx).x, cellHash(cell + e.yyx).x);
    vec4 far = vec4(cellHash(cell + e.xxy).x, cellHash(cell + e.yxy).x, cellHash(cell + e.xyy).x, cellHash(cell + 1.0).x);
    vec4 square = mix(near, far, fade.z);
    vec2 edge = mix(square.xy, square.zw, fade.y);
    return 2.0 * mix(edge.x, edge.y, fade.x) - 1.0;
}

// Each octave has twice the frequency and half the height of the last. Between -1 and 1.
float fractalNoise(vec3 p, int octaves) {
    float sum = 0.0, scale = 1.0;
    for (int i = 0; i < octaves; i++) {
        sum += 0.5 / scale * valueNoise(p * scale + 17.3 * float(i));
        scale *= 2.0;
    }
    return sum;
}
