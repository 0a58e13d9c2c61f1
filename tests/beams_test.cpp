// Beams must change no hit, whatever the field and the camera.
#include "support/scenes.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <ranges>

namespace isolume::test {
namespace {

/// Each has wires that are thinner than a pixel.
constexpr std::array shaders{
    "float map(vec3 p) { return min(length(mod(p.xz, 1.0) - 0.5) - 0.002, length(p) - 1.0); }",
    "float map(vec3 p) { return min(length(p.xz - 0.9 * vec2(cos(5.0 * p.y), sin(5.0 * p.y))) - 0.004, dot(p, "
    "p) - 0.3); }"};

/// Beams are traced only for many samples, and the rest of them are cut off by the time limit.
image::Image render(const char* shader, const std::string& camera, bool with_beams) {
    return render_text(
               fmt::format(
                   R"(render = {{ size = [400, 300], crop = [21, 7, 370, 290], spp = {}, time_limit = 1e-6, max_bounces = 0 }}
camera = {{ position = [1, 2, 5], look_at = [0, 0, 0], {} }}
world.color = 1
objects = [{{ type = "field", file = "a.glsl", bounds = [[-2, -2, -2], [2, 2, 2]], transform = {{ scale = [1, 0.5, 1.3], rotate = [9, 0, 30] }} }},
           {{ type = "field", file = "a.glsl", bounds = [[-1, -1, -1], [1, 0, 1]], transform.translate = [2, 0, 0] }}])",
                   with_beams ? 9 : 1, camera),
               shader)
        .image;
}

TEST(Beams, MissNothingThatRaysHit) {
    for (const auto& [shader, camera] : {std::pair{0, "aperture = 0.3, near = 1"},
                                         {0, "projection = 'panorama'"},
                                         {1, "aperture = 0.3, fov = 70, pixel_aspect = 1.5"},
                                         {1, "projection = 'orthographic', near = 2"}}) {
        const image::Image alone = render(shaders[shader], camera, false);
        const image::Image with_beams = render(shaders[shader], camera, true);
        const auto differ =
            std::ranges::count_if(std::views::zip(alone.values, with_beams.values),
                                  [](const auto& both) { return std::get<0>(both) != std::get<1>(both); });
        const auto hits = std::ranges::count(alone.values, 0.0F);
        EXPECT_GT(hits, 2000) << camera;
        // A ray that grazes within rounding may go either way.
        EXPECT_LE(differ, hits / 1000) << camera;
    }
}

TEST(Beams, SpareCameraRaysMostOfTheirSteps) {
    const auto steps = [](int side) {
        return mean(render_text(fmt::format("render = {{ size = [{0}, {0}], mode = 'steps' }}\ncamera = {{ "
                                            "position = [1, 2, 5], look_at = [0, 0, 0] }}\n"
                                            "objects = [{{ type = 'field', file = 'a.glsl' }}]",
                                            side),
                                shaders[1])
                        .image);
    };
    EXPECT_LT(steps(1024), 0.3 * steps(128));
}

} // namespace
} // namespace isolume::test
