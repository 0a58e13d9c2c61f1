#include <isolume/shapes.glsl>

uniform float radius = 1.0;

float map(vec3 p) { return sdSphere(p, radius); }
