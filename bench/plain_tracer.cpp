#include "plain_tracer.hpp"

#include "base/files.hpp"
#include "device/vulkan/bindings.hpp"

#include <fmt/format.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

namespace isolume::bench {
namespace {

using namespace device::vulkan;
using scene::Triple;

constexpr size_t max_source_bytes = 1 << 20;

std::string source_for(const scene::Scene& scene) {
    if (scene.fields.size() != 1 || !scene.fields[0].bounds || !scene.camera.position || !scene.camera.look_at)
        throw Error("the scene must have one field, with bounds, and a camera with a position and a look_at");
    const scene::Field& field = scene.fields[0];
    const Triple eye = scene.camera.position.value_or(Triple{});
    const Triple forward = normalize(scene.camera.look_at.value_or(Triple{}) - eye);
    const Triple right = normalize(cross(forward, scene.camera.up));
    const auto [low, high] = field.bounds.value_or(std::array<Triple, 2>{});
    std::string text = fmt::format("#version 450\n#define UNIFORMS {}\n", slots::uniforms);
    for (const auto& [name, v] :
         std::initializer_list<std::pair<std::string_view, Triple>>{{"Eye", eye},
                                                                    {"Forward", forward},
                                                                    {"Right", right},
                                                                    {"Up", cross(right, forward)},
                                                                    {"Low", low},
                                                                    {"High", high},
                                                                    {"Albedo", field.material.base_color}})
        text += fmt::format("const vec3 plain{} = vec3({}, {}, {});\n", name, v[0], v[1], v[2]);
    text += fmt::format("const vec2 plainSize = vec2({}, {});\nconst float plainHalfHeight = {}, plainEpsilon "
                        "= 5e-4;\nconst int plainBounces = {};\n",
                        scene.render.width, scene.render.height, std::tan(scene::radians(scene.camera.fov) / 2),
                        scene.render.max_bounces);
    for (const std::filesystem::path& file :
         {{"bench/plain_tracer.glsl"}, {"bench/plain_compute.glsl"}, field.file})
        text += read_file(file, max_source_bytes);
    return text + "\nfloat plainDistance(vec3 p) { return map(p); }\n";
}

Shader compile(const std::string& source) {
    glslang::InitializeProcess();
    glslang::TShader shader(EShLangCompute);
    const char* text = source.c_str();
    shader.setStrings(&text, 1);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
    if (!shader.parse(GetDefaultResources(), 450, false,
                      static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules)))
        throw Error(shader.getInfoLog());
    Shader compiled{.slots = {0}, .uniform_words = 4};
    glslang::GlslangToSpv(*shader.getIntermediate(), compiled.words);
    return compiled;
}

/// It lets a launch have a thread for each pixel.
std::shared_ptr<const Pipeline> wide_gate(const Context& context) {
    const Target target{.groups = context.adapter.properties.limits.maxComputeWorkGroupCount[0]};
    return std::make_shared<Pipeline>(context, Cache(), lower(bind_memory(make_gate(target)).body, target));
}

} // namespace

PlainTracer::PlainTracer(const scene::Scene& scene, size_t gpu)
    : settings_(scene.render), adapter_(Adapter::list(instance_).at(gpu)), context_(instance_, adapter_),
      stream_(context_, wide_gate(context_), 1),
      pipeline_(std::make_shared<Pipeline>(context_, Cache(), compile(source_for(scene)))) {}

std::shared_ptr<const Allocation> PlainTracer::new_film() {
    return std::make_shared<Allocation>(context_.allocate(size_t{4} * settings_.width * settings_.height));
}

void PlainTracer::launch(const std::shared_ptr<const Allocation>& film, std::vector<uint32_t> uniforms) {
    const uint32_t groups = (settings_.width + 7) / 8 * ((settings_.height + 15) / 16);
    stream_.add({pipeline_, {film}, std::move(uniforms), {.count = groups * group_size}});
    stream_.finish();
}

image::Image PlainTracer::read(const Allocation& film, image::Content content, float scale) {
    image::Image image(settings_.width, settings_.height, content);
    std::vector<uint32_t> words(size_t{4} * image.width * image.height);
    context_.download(film, words);
    float* out = image.values.data();
    for (size_t first = 0, channels = image.channels(); first < words.size(); first += 4)
        for (size_t channel = 0; channel < channels; ++channel)
            *out++ = std::bit_cast<float>(words[first + channel]) * scale;
    return image;
}

image::Image PlainTracer::depth(float step_factor) {
    const auto film = new_film();
    launch(film, {0, 0, 1, std::bit_cast<uint32_t>(step_factor)});
    return read(*film, image::Content::Depth, 1);
}

image::Image PlainTracer::radiance(float step_factor, uint32_t seed) {
    // lavapipe would cut the loops of more than one.
    const uint32_t per_launch = adapter_.gpu.kind == device::Gpu::Kind::Software ? 1 : 16;
    const auto film = new_film();
    for (uint32_t first = 0; first < settings_.most_samples(); first += per_launch)
        launch(film,
               {seed * settings_.most_samples() + first, std::min(per_launch, settings_.most_samples() - first),
                0, std::bit_cast<uint32_t>(step_factor)});
    return read(*film, image::Content::Radiance, 1 / static_cast<float>(settings_.most_samples()));
}

} // namespace isolume::bench
