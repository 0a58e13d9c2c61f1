#include "glsl/shader.hpp"

#include "base/files.hpp"
#include "glsl/front_end.hpp"
#include "glsl/importer.hpp"
#include "ir/simplify.hpp"

#include <fmt/format.h>

namespace isolume::glsl {
namespace {

constexpr size_t max_file_size = size_t{4} << 20;

bool is_distance_function(const Module& module, const Function& function) {
    if (function.parameter_types.size() != 1)
        return false;
    const Type& parameter = module.type(function.parameter_types[0]);
    const Type& point = parameter.kind == spv::OpTypePointer ? module.type(parameter.members[0]) : parameter;
    return point.name == "vec3" && module.type(function.result_type).name == "float";
}

const Function& find_function(const Module& module, const Source& source, const std::string& name) {
    std::vector<std::string> candidates;
    const Function* namesake = nullptr;
    for (const auto& [id, function] : module.functions) {
        const bool fits = is_distance_function(module, function);
        if (function.name == name && fits)
            return function;
        if (function.name == name)
            namesake = &function;
        if (fits)
            candidates.push_back(function.name);
    }
    std::string message = namesake != nullptr
                              ? fmt::format("the distance function must be 'float {}(vec3 p)'", name)
                              : fmt::format("there is no function 'float {}(vec3 p)'", name);
    if (!candidates.empty())
        message += fmt::format("; name one of these with --function: {}", fmt::join(candidates, ", "));
    throw Error(namesake != nullptr ? source.locate(namesake->line, name) : Location{source.file(), 1, 1},
                message);
}

} // namespace

Shader compile_shader(std::string source, const std::string& file, const std::string& function,
                      const Cache& cache) {
    const Source text(std::move(source), file);
    try {
        const Module module(compile_to_spirv(text, cache));
        const Function& found = find_function(module, text, function);
        Shader shader{text.locate(found.line, function)};
        shader.distance = ir::simplify(import_function(module, found, shader.parameters));
        return shader;
    } catch (const Unsupported& problem) {
        throw Error(text.locate(problem.line), problem.what());
    }
}

Shader load_shader(const std::filesystem::path& path, const std::string& function, const Cache& cache) {
    return compile_shader(read_file(path, max_file_size), path.string(), function, cache);
}

} // namespace isolume::glsl
