#include <isolume/fractals.glsl>

float map(vec3 p) { return mengerSponge(p, 5); }
