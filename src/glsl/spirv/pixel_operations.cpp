#include "glsl/spirv/pixel_operations.hpp"

namespace isolume::glsl {

using namespace staged;

bool is_image_operation(spv::Op op) {
    return op >= spv::OpImageSampleImplicitLod && op <= spv::OpImageQuerySamples && op != spv::OpImage;
}

ir::Values apply_image_operation(spv::Op op, const Channel& channel, ir::Values coordinates,
                                 const ir::Values& offset, const Type& result) {
    const std::array size{channel.texture.width, channel.texture.height, channel.texture.width};
    if (op == spv::OpImageSampleProjImplicitLod || op == spv::OpImageSampleProjExplicitLod) {
        coordinates = componentwise({{coordinates[0], coordinates[1]}, {coordinates.back()}},
                                    [](Float a, Float b) { return a / b; });
        op = spv::OpImageSampleImplicitLod;
    }
    for (size_t i = 0; i < offset.size(); ++i)
        coordinates[i] = op == spv::OpImageFetch
                             ? (Int(coordinates[i]) + Int(offset[i])).value
                             : (Float(coordinates[i]) + to_float(Int(offset[i])) / size[i]).value;
    ir::Values values = zeros(result);
    if (op == spv::OpImageSampleImplicitLod || op == spv::OpImageSampleExplicitLod)
        values = flatten(
            coordinates.size() == 3
                ? channel.sample(unflatten<Vec3>(std::span(coordinates).first(3)))
                : channel.sample(Float(coordinates[0]), coordinates.size() > 1 ? Float(coordinates[1]) : 0.5));
    else if (op == spv::OpImageFetch)
        values = flatten(channel.fetch(Int(coordinates[0]), coordinates.size() > 1 ? Int(coordinates[1]) : 0));
    else if (op == spv::OpImageQuerySize || op == spv::OpImageQuerySizeLod)
        std::ranges::transform(std::span(size).first(values.size()), values.begin(),
                               [](uint32_t side) { return ir::literal(side); });
    else if (op == spv::OpImageGather)
        throw Unsupported("textureGather is not supported");
    // Textures of integers, and images that shaders write to, hold zeros.
    return ir::types_of(values) == result.scalars ? values : zeros(result);
}

ir::Values apply_derivative(spv::Op op, const ir::Values& operand, const Vec2& pixel) {
    const auto towards_larger = [](Float coordinate) { return select((to_int(coordinate) & 1) == 0, 1, -1); };
    return componentwise({operand}, [&](Float a) {
        const Float by_x = unfused_sub(across_x(a), a) * towards_larger(pixel.x);
        const Float by_y = unfused_sub(across_y(a), a) * towards_larger(pixel.y);
        // The plain, the fine and the coarse kind each come as x, y and width.
        return std::array{by_x, by_y, abs(by_x) + abs(by_y)}[(op - spv::OpDPdx) % 3];
    });
}

} // namespace isolume::glsl
