#include "api/isolume.hpp"
#include "api/prepared.hpp"

namespace isolume {
namespace {

FieldReport::Parameter report_of(const glsl::Parameter& parameter) {
    FieldReport::Parameter described{parameter.name, parameter.type};
    for (const ir::Value value : parameter.value) {
        if (value.type == ir::Type::Bool)
            described.value.emplace_back(value.bits != 0);
        else if (value.type == ir::Type::Float)
            described.value.emplace_back(value.as_float());
        else
            described.value.emplace_back(parameter.is_unsigned() ? int64_t{value.bits}
                                                                 : static_cast<int32_t>(value.bits));
    }
    return described;
}

field::Point with_open_ends(field::Point corner) {
    for (float& coordinate : corner)
        if (std::abs(coordinate) >= field::world_limit)
            coordinate *= staged::infinity;
    return corner;
}

} // namespace

Inspection inspect(const scene::Scene& scene, const Options& options) {
    const PreparedScene prepared(scene, options);
    Inspection inspection{.camera = prepared.scene.camera,
                          .camera_source = prepared.camera_source,
                          .has_studio_lighting = prepared.has_studio_lighting,
                          .warnings = prepared.warnings};
    for (size_t i = 0; i < prepared.fields.size(); ++i) {
        const field::Field& field = prepared.fields[i];
        const glsl::Shader& shader = prepared.shaders[i];
        const glsl::Subject& subject = prepared.subjects[i];
        FieldReport report{.file = scene.fields[i].file.string(),
                           .dialect = std::string(describe(shader.passes.back().code.dialect)),
                           .function = subject.function,
                           .is_inline = subject.is_inline,
                           .hit_threshold = {subject.threshold.width, subject.threshold.angle},
                           .marcher =
                               field.slope ? FieldReport::Marcher::Spheres : FieldReport::Marcher::Segments,
                           .slope = field.slope.value_or(0),
                           .has_walls = field.has_walls,
                           .estimators = static_cast<int>(field.estimators.size()),
                           .thickened_terms = field.thickened_terms,
                           .is_trusted = field.is_trusted};
        std::ranges::transform(shader.parameters, std::back_inserter(report.parameters), report_of);
        for (const glsl::Pass& pass : shader.passes)
            for (const auto& [name, channel] : pass.channels)
                report.channels.insert(name);
        if (!field.bounds.is_empty())
            report.bounds = {with_open_ends(field.bounds.low), with_open_ends(field.bounds.high)};
        inspection.fields.push_back(std::move(report));
    }
    return inspection;
}

} // namespace isolume
