// What hosts declare for a shader. Each declaration is added only if the shader uses it and lacks its own, and it
// may use no others but those whose names start with isolume_.
uniform float iTime;
uniform float iGlobalTime;
uniform float time;
uniform float u_time;
uniform float iTimeDelta;
uniform float iFrameRate;
uniform float iSampleRate;
uniform float iChannelTime[4];
uniform int iFrame;
uniform vec3 iResolution;
uniform vec3 iChannelResolution[4];
uniform vec4 iMouse;
uniform vec4 iDate;
uniform sampler2D iChannel0;
uniform sampler2D iChannel1;
uniform sampler2D iChannel2;
uniform sampler2D iChannel3;

out vec4 isolume_color;
vec4 isolume_colors[8];

vec4 texture1D(sampler1D s, float x) { return texture(s, x); }
vec4 texture2D(sampler2D s, vec2 p) { return texture(s, p); }
vec4 texture2D(sampler2D s, vec2 p, float bias) { return texture(s, p); }
vec4 texture2DLod(sampler2D s, vec2 p, float level) { return texture(s, p); }
vec4 texture2DLodEXT(sampler2D s, vec2 p, float level) { return texture(s, p); }
vec4 texture2DGradEXT(sampler2D s, vec2 p, vec2 dx, vec2 dy) { return texture(s, p); }
vec4 texture2DProj(sampler2D s, vec3 p) { return textureProj(s, p); }
vec4 texture2DProj(sampler2D s, vec4 p) { return textureProj(s, p); }
vec4 textureCube(samplerCube s, vec3 p) { return texture(s, p); }

// Pasted source does not say which channels hold cubes or volumes, so any channel takes three coordinates. The
// importer supplies this function's body.
vec4 isolume_sample(sampler2D s, vec3 p) { return vec4(0); }
vec4 texture(sampler2D s, vec3 p) { return isolume_sample(s, p); }
vec4 texture(sampler2D s, vec3 p, float bias) { return isolume_sample(s, p); }
vec4 textureLod(sampler2D s, vec3 p, float level) { return isolume_sample(s, p); }
vec4 textureGrad(sampler2D s, vec3 p, vec3 dx, vec3 dy) { return isolume_sample(s, p); }
vec4 texelFetch(sampler2D s, ivec3 p, int level) { return isolume_sample(s, (vec3(p) + 0.5) / 32.0); }

// Anticlockwise about a unit axis.
mat3 isolume_turn(vec3 axis, float angle) {
    mat3 crossing = mat3(0, axis.z, -axis.y, -axis.z, 0, axis.x, axis.y, -axis.x, 0);
    return mat3(cos(angle)) + sin(angle) * crossing + (1.0 - cos(angle)) * outerProduct(axis, axis);
}

// Simplex noise with the hash and the gradients of McEwan et al., "Efficient Computational Noise in GLSL" (2012),
// which is the noise that hosts supply.
float isolume_permute(float x) { return mod((34.0 * x + 1.0) * x, 289.0); }
float isolume_fade(float reach, float squared) { return pow(max(reach - squared, 0.0), 4.0); }
float isolume_unit(float squared) { return 1.79284291 - 0.85373472 * squared; }
float isolume_corner(vec2 cell, vec2 p) {
    vec2 offset = p - cell + 0.211324865 * (cell.x + cell.y);
    cell = mod(cell, 289.0);
    float x = 2.0 * fract(isolume_permute(isolume_permute(cell.y) + cell.x) * (1.0 / 41.0)) - 1.0;
    vec2 slope = vec2(x - floor(x + 0.5), abs(x) - 0.5);
    return isolume_fade(0.5, dot(offset, offset)) * isolume_unit(dot(slope, slope)) * dot(slope, offset);
}
float isolume_corner(vec3 cell, vec3 p) {
    vec3 offset = p - cell + (cell.x + cell.y + cell.z) / 6.0;
    cell = mod(cell, 289.0);
    float index = mod(isolume_permute(isolume_permute(isolume_permute(cell.z) + cell.y) + cell.x), 49.0);
    vec2 face = vec2(floor((index + 0.5) / 7.0), mod(index, 7.0)) * (2.0 / 7.0) - 13.0 / 14.0;
    float height = 1.0 - abs(face.x) - abs(face.y);
    vec3 slope = vec3(face - sign(face) * step(height, 0.0), height);
    return isolume_fade(0.6, dot(offset, offset)) * isolume_unit(dot(slope, slope)) * dot(slope, offset);
}
float isolume_corner(vec4 cell, vec4 p) {
    vec4 offset = p - cell + 0.138196601 * dot(cell, vec4(1));
    cell = mod(cell, 289.0);
    float index = isolume_permute(isolume_permute(isolume_permute(isolume_permute(cell.w) + cell.z) + cell.y) + cell.x);
    vec3 face = floor(fract(index * vec3(1.0 / 294.0, 1.0 / 49.0, 1.0 / 7.0)) * 7.0) / 7.0 - 1.0;
    float height = 1.5 - dot(abs(face), vec3(1));
    vec4 slope = vec4(height < 0.0 ? face + 1.0 : face, height);
    return isolume_fade(0.6, dot(offset, offset)) * isolume_unit(dot(slope, slope)) * dot(slope, offset);
}
float isolume_simplex(vec2 p) {
    vec2 skewed = p + 0.366025404 * (p.x + p.y), cell = floor(skewed), within = skewed - cell;
    float along = step(within.y, within.x);
    return 130.0 * (isolume_corner(cell, p) + isolume_corner(cell + vec2(along, 1.0 - along), p)
                    + isolume_corner(cell + 1.0, p));
}
float isolume_simplex(vec3 p) {
    vec3 skewed = p + (p.x + p.y + p.z) / 3.0, cell = floor(skewed), within = skewed - cell;
    vec3 beats = vec3(step(within.yz, within.xy), 1.0 - step(within.z, within.x)), rank = beats + 1.0 - beats.zxy;
    float sum = 0.0;
    for (float least = 0.0; least < 4.0; least++) sum += isolume_corner(cell + step(least, rank), p);
    return 42.0 * sum;
}
float isolume_simplex(vec4 p) {
    vec4 skewed = p + 0.309016994 * dot(p, vec4(1)), cell = floor(skewed), within = skewed - cell;
    vec3 first = step(within.yzw, within.xxx), rest = step(within.zww, within.yyz);
    vec4 rank = vec4(first.x + first.y + first.z, vec3(1, 2, 3) - first + vec3(rest.x + rest.y, rest.z - rest.x, -rest.y - rest.z));
    float sum = 0.0;
    for (float least = 0.0; least < 5.0; least++) sum += isolume_corner(cell + step(least, rank), p);
    return 49.0 * sum;
}
