// What Fragmentarium's renderers and helper files declare.
uniform vec3 Eye = vec3(0, 0, -10);
uniform vec3 Target = vec3(0);
uniform vec3 Up = vec3(0, 1, 0);
uniform float FOV = 0.4;
uniform float Detail = -2.3;
uniform float FudgeFactor = 1.0;
uniform bool EnableFloor = false;
uniform vec3 FloorNormal = vec3(0, 0, 1);
uniform float FloorHeight = 0.0;
uniform vec3 BaseColor = vec3(1);
uniform float OrbitStrength = 0.0;
uniform float Cycles = 1.1;
uniform bool CycleColors = false;
uniform vec4 X = vec4(0.5, 0.6, 0.6, 0.7);
uniform vec4 Y = vec4(1, 0.6, 0, 0.4);
uniform vec4 Z = vec4(0.8, 0.78, 1, 0.5);
uniform vec4 R = vec4(0.4, 0.7, 1, 0.12);
uniform vec3 FloorColor = vec3(1);
uniform float Gamma = 2.0;
uniform vec2 pixelSize;
const int subframe = 0;
vec4 orbitTrap = vec4(10000);
const float PI = radians(180.0);
const float FLT_MAX = 3.402823466e38;
const float FLT_MIN = 1.175494351e-38;

// Its matrices turn clockwise, and by degrees.
mat3 rotationMatrix3(vec3 axis, float angle) { return isolume_turn(axis, -radians(angle)); }
mat4 rotationMatrix(vec3 axis, float angle) { return mat4(isolume_turn(axis, -radians(angle))); }
mat3 rotationMatrixXYZ(vec3 angles) {
    mat3 product = mat3(1);
    for (int i = 0; i < 3; i++) product *= isolume_turn(mat3(1)[i], -radians(angles[i]));
    return product;
}
mat4 translate(vec3 by) { mat4 shift = mat4(1); shift[3].xyz = by; return shift; }
mat4 scale4(float by) { return mat4(mat3(by)); }

float isolume_random(vec3 p) { return fract(43758.5453 * sin(dot(p, vec3(12.9898, 78.233, 37.719)))); }
float rand(float x) { return isolume_random(vec3(x, 0, 0)); }
float rand(vec2 p) { return isolume_random(vec3(p, 0)); }
float rand(vec3 p) { return isolume_random(p); }
vec2 rand2(vec2 p) { return vec2(isolume_random(vec3(p, 0)), isolume_random(vec3(p, 1))); }
float snoise(vec2 p) { return isolume_simplex(p); }
float snoise(vec3 p) { return isolume_simplex(p); }
float snoise(vec4 p) { return isolume_simplex(p); }
// Of about the same scale and range as the host's classic noise, but not the same pattern.
float cnoise(vec2 p) { return 0.8 * isolume_simplex(0.6 * p); }
float cnoise(vec3 p) { return 0.8 * isolume_simplex(0.6 * p); }

vec2 isolume_times(vec2 a, vec2 b) { return mat2(a, -a.y, a.x) * b; }
vec2 isolume_exp(vec2 z) { return exp(z.x) * vec2(cos(z.y), sin(z.y)); }
vec2 isolume_log(vec2 z) { return vec2(log(length(z)), atan(z.y, z.x)); }
vec2 cMul(vec2 a, vec2 b) { return isolume_times(a, b); }
vec2 cSqr(vec2 z) { return isolume_times(z, z); }
vec2 cDiv(vec2 a, vec2 b) { return isolume_times(a, vec2(b.x, -b.y)) / dot(b, b); }
vec2 cInverse(vec2 z) { return vec2(z.x, -z.y) / dot(z, z); }
vec2 cExp(vec2 z) { return isolume_exp(z); }
vec2 cLog(vec2 z) { return isolume_log(z); }
vec2 cSqrt(vec2 z) { return isolume_exp(0.5 * isolume_log(z)); }
vec2 cPower(vec2 z, float n) { return isolume_exp(n * isolume_log(z)); }
vec2 cPower(vec2 z, vec2 n) { return isolume_exp(isolume_times(n, isolume_log(z))); }
vec2 cSin(vec2 z) { return vec2(sin(z.x) * cosh(z.y), cos(z.x) * sinh(z.y)); }
vec2 cCos(vec2 z) { return vec2(cos(z.x) * cosh(z.y), -sin(z.x) * sinh(z.y)); }

float isolume_largest(vec3 v) { return max(v.x, max(v.y, v.z)); }
float isolume_norm(vec2 v, float n) { return pow(pow(abs(v.x), n) + pow(abs(v.y), n), 1.0 / n); }
float maxcomp(vec3 v) { return isolume_largest(v); }
float length4(vec2 v) { return isolume_norm(v, 4.0); }
float length8(vec2 v) { return isolume_norm(v, 8.0); }
float sdSphere(vec3 p, float radius) { return length(p) - radius; }
float udBox(vec3 p, vec3 size) { return distance(p, clamp(p, -size, size)); }
float udRoundBox(vec3 p, vec3 size, float radius) { return distance(p, clamp(p, -size, size)) - radius; }
float sdToBox(vec3 p, vec3 size) { return min(isolume_largest(abs(p) - size), distance(p, clamp(p, -size, size))); }
float sdTorus(vec3 p, vec2 radii) { return distance(vec2(length(p.xz), p.y), vec2(radii.x, 0)) - radii.y; }
float sdTorus88(vec3 p, vec2 radii) { return isolume_norm(vec2(isolume_norm(p.xz, 8.0) - radii.x, p.y), 8.0) - radii.y; }
float sdCylinder(vec3 p, vec3 circle) { return distance(p.xz, circle.xy) - circle.z; }
float sdCone(vec3 p, vec2 normal) { return normal.x * length(p.xy) + normal.y * p.z; }
float sdPlane(vec3 p, vec4 plane) { return dot(vec4(p, 1), plane); }
float opU(float a, float b) { return min(a, b); }
float opS(float a, float b) { return max(-a, b); }
float opI(float a, float b) { return max(a, b); }
