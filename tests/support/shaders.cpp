#include "support/shaders.hpp"

#include "ir/interpreter.hpp"

namespace isolume::test {

glsl::Subject subject_of(const std::string& source, float time, const std::string& function,
                         const glsl::LoadOptions& options) {
    return find_subject(compile_shader(source, "a.glsl", options), function, {160, 90, time, 0},
                        [](const ir::Function&) {});
}

float distance_at(const glsl::Subject& subject, const staged::Vec3& point) {
    ir::Values arguments = flatten(point);
    arguments.insert(arguments.end(), subject.arguments.begin(), subject.arguments.end());
    return ir::Interpreter(subject.distance).run(arguments)[0].as_float();
}

std::string shadertoy(const std::string& functions, const std::string& march) {
    return functions + R"(
        void mainImage(out vec4 color, vec2 pixel) {
            vec3 eye = vec3(0, 0, 3), ray = normalize(vec3(pixel - 0.5 * iResolution.xy, -iResolution.y));
            float run = 0.0;
            )" +
           march + "\ncolor += run; }";
}

} // namespace isolume::test
