// The estimate never goes negative, so isolume thickens it.
#include <isolume/fractals.glsl>

uniform float scale = 2.0;

float map(vec3 p) { return mandelbox(p, scale, 32); }
