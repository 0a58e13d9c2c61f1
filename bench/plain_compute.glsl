// Runs the plain tracer on Vulkan, with a thread for each pixel.
layout(local_size_x = 128) in;
layout(std430, binding = 0) buffer Film { vec4 film[]; };
layout(binding = UNIFORMS) uniform Launch { uint firstSample, samples, wantsDepth; float stepFactor; };

void main() {
    // A group draws 8 by 16 pixels, so that each subgroup has a compact patch.
    uvec2 size = uvec2(plainSize);
    uint columns = (size.x + 7) / 8, group = gl_WorkGroupID.x, thread = gl_LocalInvocationID.x;
    uvec2 pixel = uvec2(group % columns * 8 + thread % 8, group / columns * 16 + thread / 8);
    if (pixel.x >= size.x || pixel.y >= size.y) return;
    uint index = pixel.y * size.x + pixel.x;
    if (wantsDepth != 0) {
        film[index] = vec4(plainDepth(pixel, stepFactor));
        return;
    }
    plainSeed(index, firstSample);
    vec3 sum = vec3(0);
    for (uint taken = 0; taken < samples; taken++) sum += plainRadiance(pixel, stepFactor);
    film[index].rgb += sum;
}
