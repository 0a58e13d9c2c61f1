// Estimates of the distance to fractals.
#pragma once

// Tom Lowe's. At scale 2 it reaches to 6 along each axis.
float mandelbox(vec3 p, float scale, int iterations) {
    vec3 orbit = p;
    float growth = 1.0;
    for (int turn = 0; turn < iterations; turn++) {
        orbit = 2.0 * clamp(orbit, -1.0, 1.0) - orbit;               // fold into a box
        float factor = scale / clamp(dot(orbit, orbit), 0.25, 1.0);  // invert in a sphere, and scale
        orbit = factor * orbit + p;
        growth = abs(factor) * growth + 1.0;
    }
    return length(orbit) / growth;
}

// Daniel White's and Paul Nylander's, with its pole along y. The usual power is 8.
float mandelbulb(vec3 p, float power, int iterations) {
    vec3 orbit = p;
    float growth = 1.0, radius = length(p);
    for (int turn = 0; turn < iterations && radius < 4.0; turn++) {
        float tilt = power * atan(length(orbit.xz), orbit.y), heading = power * atan(orbit.x, orbit.z);
        float raised = pow(radius, power - 1.0);
        growth = power * raised * growth + 1.0;
        orbit = raised * radius * vec3(sin(tilt) * sin(heading), cos(tilt), sin(tilt) * cos(heading)) + p;
        radius = length(orbit);
    }
    return 0.5 * radius * log(max(radius, 1e-9)) / growth;
}

// It fills the cube from -1 to 1.
float mengerSponge(vec3 p, int levels) {
    float d = max(abs(p.x), max(abs(p.y), abs(p.z))) - 1.0, cell = 2.0;
    for (int level = 0; level < levels; level++) {
        vec3 offset = abs(mod(p + 1.0, cell) - 0.5 * cell), wider = max(offset, offset.yzx);
        d = max(d, cell / 6.0 - min(wider.x, min(wider.y, wider.z)));
        cell /= 3.0;
    }
    return d;
}
