// A whole shader in Shadertoy's style, with a camera of its own: isolume render examples/shaders/cloister.glsl
#include <isolume.glsl>

#define BAY 3.0
const float pillarRadius = 0.22;

float hall(vec3 p) {
    vec2 bay = repeat(p.xz, vec2(BAY));
    float aboveSpring = max(p.y - 2.0, 0.0), span = 0.5 * BAY - pillarRadius;
    float vaults = span - min(length(vec2(bay.x, aboveSpring)), length(vec2(bay.y, aboveSpring)));
    float skylight = 0.45 - length(bay);
    float roof = max(max(vaults, skylight), abs(p.y - 2.8) - 0.8);
    vec3 post = vec3(abs(bay.x) - 0.5 * BAY, p.y, abs(bay.y) - 0.5 * BAY);
    float pillar = smoothUnion(sdCylinder(post, pillarRadius, 2.1), sdRoundBox(post, vec3(0.34, 0.2, 0.34), 0.03), 0.15);
    return min(min(p.y, sdSphere(p - vec3(0, 0.6, -3), 0.6)), min(roof, pillar));
}

void mainImage(out vec4 color, in vec2 pixel) {
    vec3 eye = vec3(0.8, 1.3, 2.0 - iTime);
    vec3 ray = rotateY(normalize(vec3(2.0 * pixel - iResolution.xy, -1.7 * iResolution.y)), 0.3);
    float run = 0.0, steps = 0.0;
    for (; steps < 100.0 && run < 40.0; steps++) {
        float gap = hall(eye + run * ray);
        if (gap < 0.001) break;
        run += gap;
    }
    color = vec4(vec3(1.0 - steps / 100.0) * exp(-0.08 * run), 1);
}
