#include "api/painters.hpp"

#include "api/shaders.hpp"
#include "field/orbit_trap.hpp"
#include "glsl/palette.hpp"
#include "ir/simplify.hpp"
#include "optics/material.hpp"
#include "staged/control.hpp"

#include <fmt/format.h>

namespace isolume {
namespace {

using namespace staged;
using scene::Paint;
using Numbers = glsl::Palette::Numbers;

/// A material's number may be off by less than this.
constexpr float number_tolerance = 0.5F;

/// Records one painter. Every number of the scene's becomes an argument, so that to change one compiles
/// nothing.
class PainterCode {
public:
    PainterCode(const scene::Scene& scene, const std::vector<glsl::Shader>& shaders, const glsl::Screen& screen,
                ir::Values& arguments)
        : files_(paint_files(scene)), shaders_(std::span(shaders).subspan(scene.fields.size())),
          screen_(screen), arguments_(arguments) {}

    optics::MaterialValues paint(const scene::Material& material) {
        optics::MaterialValues values = optics::to_staged(material);
        const auto fill = [&]<class T>(const char* key, const scene::Limits&, T& value) {
            if (!material.is_painted(key)) {
                value = argument(value);
                return;
            }
            const Paint& paint = material.keys->paints.find(key)->second;
            const Numbers numbers = evaluate(paint);
            if (numbers.size() != 1 && (word_count<T> == 1 || !paint.ramp.empty() || numbers.size() < 3))
                throw Error(paint.where,
                            fmt::format("'{}' has {} components, and {} takes {}", paint.name, numbers.size(),
                                        paint.ramp.empty() ? fmt::format("'{}'", key) : "a ramp",
                                        word_count<T> == 1 || !paint.ramp.empty() ? "1" : "1 or 3"));
            const Vec3 color = !paint.ramp.empty()   ? along_ramp(paint.ramp, numbers[0])
                               : numbers.size() == 1 ? Vec3(numbers[0])
                                                     : Vec3(numbers[0], numbers[1], numbers[2]);
            value = unflatten<T>(std::span<const ir::Value>(flatten(color)).first(word_count<T>));
        };
        scene::for_each_key(fill, values);
        return values;
    }

    optics::MaterialValues paint(const scene::Field& field, const glsl::Shader& shader,
                                 const glsl::Subject& subject) {
        subject_ = &subject;
        const ir::Function snapshot = glsl::find_snapshot(shader, subject, screen_);
        const glsl::Palette& own = palettes_
                                       .try_emplace({}, *subject.pass, &snapshot, point_, normal_,
                                                    host_arguments(shader, *subject.pass))
                                       .first->second;
        optics::MaterialValues values = paint(field.material);
        if (field.materials.empty())
            return values;
        const bool is_named = !field.material_number.empty();
        const Numbers numbers =
            own.variable(is_named ? field.material_number : "result", field.materials_where);
        if (is_named ? numbers.size() != 1 : numbers.size() < 2)
            throw Error(field.materials_where,
                        is_named
                            ? fmt::format("the material number '{}' must be one number", field.material_number)
                            : fmt::format("'{}' gives no number beside its distance; if a global variable "
                                          "holds it, name that with 'material_number'",
                                          subject.function));
        Float nearest = number_tolerance;
        for (const auto& [number, material] : field.materials) {
            const Float gap = abs(numbers[is_named ? 0 : 1] - argument(Float(number)));
            values = select(gap < nearest, paint(material), values);
            nearest = min(gap, nearest);
        }
        return values;
    }

private:
    ir::Values argument(const ir::Values& literals) {
        arguments_.append_range(literals);
        return parameters(ir::types_of(literals));
    }
    template <Record T> T argument(const T& literals) { return unflatten<T>(argument(flatten(literals))); }

    ir::Values host_arguments(const glsl::Shader& shader, const glsl::Pass& pass) {
        ir::Values values = flatten(glsl::Pixel{{screen_.width / 2, screen_.height / 2}, screen_});
        values.append_range(shader.uniforms_of(pass));
        return argument(values);
    }

    const glsl::Palette& palette(const std::filesystem::path& file) {
        if (!palettes_.contains(file)) {
            const glsl::Shader& shader = shaders_[std::ranges::find(files_, file) - files_.begin()];
            palettes_.try_emplace(file, shader.passes.back(), nullptr, point_, normal_,
                                  host_arguments(shader, shader.passes.back()));
        }
        return palettes_.at(file);
    }

    Numbers evaluate(const Paint& paint) {
        if (paint.source != Paint::Source::Trap)
            return paint.source == Paint::Source::Function
                       ? palette(paint.file).function(paint.name, paint.where)
                       : palette({}).variable(paint.name, paint.where);
        if (traps_.empty()) {
            const std::optional<ir::Function> trap = field::orbit_trap(subject_->distance);
            if (!trap)
                throw Error(
                    paint.where,
                    fmt::format(
                        "'{}' has no loop that feeds a point back into itself, so there is no orbit to trap",
                        subject_->function));
            ir::Values inputs = flatten(point_);
            inputs.append_range(argument(subject_->arguments));
            traps_ = call(*trap, inputs);
        }
        return {Float(traps_[paint.name == "point" ? 0 : 1 + paint.name[0] - 'x'])};
    }

    Vec3 along_ramp(const std::vector<Paint::Stop>& stops, Float position) {
        Vec3 color = argument(Vec3(stops[0].value));
        for (size_t i = 1; i < stops.size(); ++i) {
            const Float per_length =
                argument(Float(1 / std::max(stops[i].position - stops[i - 1].position, 1e-20)));
            color = mix(color, argument(Vec3(stops[i].value)),
                        saturate((position - argument(Float(stops[i - 1].position))) * per_length));
        }
        return color;
    }

    Vec3 point_ = parameter<Vec3>(), normal_ = parameter<Vec3>();
    std::vector<std::filesystem::path> files_;
    std::span<const glsl::Shader> shaders_;
    glsl::Screen screen_;
    ir::Values& arguments_;
    const glsl::Subject* subject_ = nullptr;
    /// The field's own has no name.
    std::map<std::filesystem::path, glsl::Palette> palettes_;
    ir::Values traps_;
};

} // namespace

void take_host_colors(scene::Field& field, const glsl::Subject& subject) {
    if (field.material.is_given("base_color") || !has_function(*subject.pass, glsl::host_paint))
        return;
    const auto keys = std::make_shared<scene::Material::Keys>(*field.material.keys);
    keys->paints["base_color"] = {.name = std::string(glsl::host_paint), .where = subject.where};
    field.material.keys = keys;
}

std::vector<render::Painter> make_painters(const scene::Scene& scene, const std::vector<glsl::Shader>& shaders,
                                           const std::vector<glsl::Subject>& subjects,
                                           const glsl::Screen& screen) {
    std::vector<render::Painter> painters;
    const auto add = [&](render::Painter painter, const auto&... what) {
        painter.function = ir::simplify(record_values(
            [&] { return flatten(PainterCode(scene, shaders, screen, painter.arguments).paint(what...)); }));
        painters.push_back(std::move(painter));
    };
    // Other objects are painted in the world's space, so those that share a material can share its kernel.
    std::map<const scene::Material::Keys*, size_t> shared;
    scene.for_each_object([&]<class Kind>(const Kind& object) {
        const scene::Material::Keys& keys = *object.material.keys;
        if constexpr (std::is_same_v<Kind, scene::Field>) {
            const size_t index = &object - scene.fields.data();
            if (!keys.paints.empty() || !object.materials.empty())
                add({.transform = object.transform, .objects = {object.number}, .file = object.file}, object,
                    shaders[index], subjects[index]);
        } else if (!keys.paints.empty()) {
            if (shared.try_emplace(&keys, painters.size()).second)
                add({.file = keys.paints.begin()->second.file}, object.material);
            painters[shared.at(&keys)].objects.push_back(object.number);
        }
    });
    return painters;
}

} // namespace isolume
