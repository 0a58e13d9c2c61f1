// A torus, a box and a cylinder, melted together. It turns with the clock, and can be twisted about each axis.
#include <isolume.glsl>

uniform vec3 twist = vec3(0.0);  // radians for each unit of length
uniform float softness = 0.3;

float map(vec3 p) {
    p = rotateY(p, 0.5 * iTime);
    if (twist.x != 0.0) p = twistX(p, -twist.x);
    if (twist.y != 0.0) p = twistY(p, -twist.y);
    if (twist.z != 0.0) p = twistZ(p, -twist.z);
    float wheel = smoothUnion(sdTorus(p.xzy, 1.3, 0.2), sdBox(p, vec3(1.8, 0.07, 0.4)) - 0.06, softness);
    return smoothUnion(wheel, sdCylinder(p.xzy, 0.45, 0.6) - 0.06, softness);
}
