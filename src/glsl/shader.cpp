#include "glsl/shader.hpp"

#include "base/files.hpp"
#include "glsl/dialects/shadertoy.hpp"
#include "glsl/spirv/front_end.hpp"
#include "glsl/spirv/importer.hpp"

#include <fmt/core.h>

namespace isolume::glsl {
namespace {

constexpr size_t max_samplers = 64;

/// For a sampler of which only the declaration is known.
StandIn guess_stand_in(const std::string& name, const Type& type) {
    const bool is_feedback = Token{name}.is_any_of({"backbuffer", "backBuffer", "bb", "b", "texPreviousFrame"});
    if (type.kind != spv::OpTypeSampledImage || type.dimensions == spv::Dim1D || is_feedback)
        return StandIn::Zeros;
    return type.dimensions == spv::Dim3D  ? StandIn::Volume
           : name.starts_with("iChannel") ? StandIn::Noise
                                          : StandIn::Clouds;
}

class Compiler {
public:
    Compiler(const std::filesystem::path& path, const LoadOptions& options)
        : options_(options), folders_(options.include_folders) {
        folders_.insert(folders_.begin(), path.parent_path());
    }

    Shader run(const Project& project, const std::function<std::string(const Tab&)>& file_of) {
        for (const Tab& tab : project.passes)
            if (!tab.output.empty())
                buffers_.try_emplace(tab.output, options_.width, options_.height);
        for (const Tab& tab : project.passes) {
            std::vector<Text> parts;
            for (const Tab& common : project.common)
                parts.push_back({common.code, file_of(common)});
            parts.push_back({tab.code, file_of(tab)});
            add_pass(assemble(parts, folders_, options_.settings, *shader_.texts),
                     tab.name.empty() ? nullptr : &tab);
        }
        return std::move(shader_);
    }

private:
    /// `tab` is null where nothing says what the channels hold.
    void add_pass(Code code, const Tab* tab) {
        Pass& pass = shader_.passes.emplace_back(Pass{std::move(code)});
        try {
            pass.module = std::make_shared<Module>(compile_to_spirv(pass.code, options_.cache));
        } catch (const Unsupported& problem) {
            throw Error(pass.code.locate(0), problem.what());
        }
        if (tab != nullptr && !tab->output.empty())
            pass.target = buffers_.at(tab->output);
        const Module& module = *pass.module;
        std::vector<const Instruction*> uniforms;
        for (const Instruction& global : module.globals)
            if (global.operands[0] == spv::StorageClassUniformConstant)
                uniforms.push_back(&global);
        pass.has_short_names =
            find_main(module) != nullptr && std::ranges::any_of(uniforms, [&](const Instruction* uniform) {
                return module.name(uniform->result) == "r" && module.pointee(uniform->type).name == "vec2";
            });
        for (const Instruction* uniform : uniforms)
            add_uniform(pass, *uniform, tab);
        for (const auto* list : {&pass.uniforms, &pass.code.constants})
            for (const Parameter& parameter : *list)
                if (listed_.insert(parameter.name).second)
                    shader_.parameters.push_back(parameter);
    }

    void add_uniform(Pass& pass, const Instruction& variable, const Tab* tab) const {
        const Module& module = *pass.module;
        const std::string name = module.name(variable.result);
        const Type& type = module.pointee(variable.type);
        if (type.scalars.empty()) {
            if (pass.channels.size() == max_samplers)
                throw Error(pass.code.locate(0),
                            fmt::format("the shader has more than the limit of {} samplers", max_samplers));
            pass.channels.emplace(name, make_channel(name, type, tab));
            return;
        }
        const bool is_initialised = variable.operands.size() > 1;
        if (name == "iChannelResolution" || !host_uniform(name, pass.has_short_names, {}).empty())
            return;
        Parameter& parameter = pass.uniforms.emplace_back(Parameter{
            name, type.name, is_initialised ? module.constants.at(variable.operands[1]) : zeros(type)});
        // These hosts start with the mouse in the middle.
        if (!is_initialised && type.name == "vec2" &&
            (name == "mouse" || (pass.has_short_names && name == "m")))
            parameter.value.assign(2, ir::literal(0.5F));
        const auto preset = pass.code.preset.find(name);
        for (size_t i = 0;
             preset != pass.code.preset.end() && i < std::min(preset->second.size(), parameter.value.size());
             ++i)
            parameter.value[i] = as_literal(preset->second[i], parameter.value[i].type);
    }

    Channel make_channel(const std::string& name, const Type& type, const Tab* tab) const {
        Tab::Input input{.stand_in = tab != nullptr ? StandIn::Zeros : guess_stand_in(name, type)};
        if (tab != nullptr && tab->inputs.contains(name))
            input = tab->inputs.at(name);
        if (buffers_.contains(input.buffer))
            return {buffers_.at(input.buffer), input.sampling};
        if (options_.textures.contains(name))
            return {options_.textures.at(name), input.sampling};
        return {make_stand_in(input.stand_in), input.sampling, input.stand_in};
    }

    const LoadOptions& options_;
    std::vector<std::filesystem::path> folders_;
    Shader shader_{.texts = std::make_shared<Texts>()};
    std::map<std::string, Texture> buffers_;
    std::set<std::string> listed_;
};

} // namespace

ir::Function Shader::image_of(const Pass& pass) {
    if (find_main(*pass.module) == nullptr)
        throw Error(pass.code.locate(0),
                    "the shader has no 'main' or 'mainImage', so it has no picture of its own to draw");
    return import_image(pass);
}

ir::Values Shader::uniforms_of(const Pass& pass) const {
    ir::Values values;
    for (const Parameter& uniform : pass.uniforms) {
        const Parameter& set = *std::ranges::find(parameters, uniform.name, &Parameter::name);
        std::ranges::copy((ir::types_of(set.value) == ir::types_of(uniform.value) ? set : uniform).value,
                          std::back_inserter(values));
    }
    return values;
}

Shader compile_shader(std::string source, const std::filesystem::path& path, const LoadOptions& options) {
    if (lower_case_extension(path) != ".json")
        return Compiler(path, options).run({.passes = {{.code = std::move(source)}}}, [&](const Tab&) {
            return path.string();
        });
    return Compiler(path, options).run(read_shadertoy_export(source, path), [&](const Tab& tab) {
        return fmt::format("{}[{}]", path.string(), tab.name);
    });
}

Shader load_shader(const std::filesystem::path& path, const LoadOptions& options) {
    return compile_shader(read_file(path, max_file_size), path, options);
}

} // namespace isolume::glsl
