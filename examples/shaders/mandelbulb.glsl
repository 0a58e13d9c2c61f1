#include <isolume/fractals.glsl>

uniform float power = 8.0;

float map(vec3 p) { return mandelbulb(p, power, 9); }
