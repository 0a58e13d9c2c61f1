// What twigl's short modes declare.
uniform vec2 r;
uniform vec2 m;
uniform float t;
uniform float f;
uniform float s;
uniform sampler2D b;
out vec4 o;
vec4 FC = gl_FragCoord;
const float PI = radians(180.0);
const float PI2 = radians(360.0);

vec3 hsv(float hue, float saturation, float value) {
    vec3 pure = clamp(abs(mod(6.0 * hue + vec3(0, 4, 2), 6.0) - 3.0) - 1.0, 0.0, 1.0);
    return value * mix(vec3(1), pure, saturation);
}
mat2 rotate2D(float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)); }
mat3 rotate3D(float angle, vec3 axis) { return isolume_turn(normalize(axis), angle); }
float fsnoise(vec2 p) { return fract(43758.5453 * sin(12.9898 * p.x + 78.233 * p.y)); }
float fsnoiseDigits(vec2 p) { return fract(43758.5453 * sin(0.129898 * p.x + 0.78233 * p.y)); }
float snoise2D(vec2 p) { return isolume_simplex(p); }
float snoise3D(vec3 p) { return isolume_simplex(p); }
float snoise4D(vec4 p) { return isolume_simplex(p); }
