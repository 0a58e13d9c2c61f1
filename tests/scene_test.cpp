#include "support/scenes.hpp"

#include <gmock/gmock.h>

namespace isolume::test {
namespace {

using scene::Triple;
using testing::HasSubstr;

scene::Scene load(const std::string& toml, const std::vector<std::string>& overrides = {}) {
    const Folder folder;
    return scene::load_scene(folder.write("a.toml", toml), overrides);
}

std::string refusal(const std::string& toml, const std::vector<std::string>& overrides = {}) {
    return error_of([&] { load(toml, overrides); });
}

TEST(Scene, ReadsNamedMaterialsAndIntegersAsReals) {
    const scene::Scene scene = load(
        "\xEF\xBB\xBF[materials.gold]\r\nbase_color = [1, 0.8, 0]\r\nmetallic = 1\r\n"
        "[[objects]]\r\ntype = 'sphere'\r\nradius = 2\r\nmaterial = 'gold'\r\n[output]\r\nexposure = 'auto'");
    ASSERT_EQ(scene.spheres.size(), 1);
    EXPECT_EQ(scene.spheres[0].radius, 2);
    EXPECT_EQ(scene.spheres[0].material.base_color, (Triple{1, 0.8, 0}));
    EXPECT_FALSE(scene.output.exposure);
}

TEST(Scene, ErrorsSayWhereAndWhy) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"[camera]\n  apperture = 1", "a.toml:2:3: unknown key 'apperture'; did you mean 'aperture'?"},
        {"[camra]", "did you mean 'camera'?"},
        {"[[objects]]\ntype = 'sphere'\nmaterial = { color = 1 }", "did you mean 'base_color'?"},
        {"[[lights]]\ntype = 'sun'\ndirektion = [0, 1, 0]", "did you mean 'direction'?"},
        {"[[lights]]\ntype = 'sun'\ndirection = [0, 1, 0]", "a.toml:1:1: the key 'irradiance' is missing"},
        {"[[objects]]\nradius = 1", "the key 'type' is missing"},
        {"[[objects]]\ntype = 'cube'", "a.toml:2:8: 'type' must be one of 'field', 'mesh', 'plane', 'sphere'"},
        {"[objects]\ntype = 'sphere'", "write [[objects]]"},
        {"[[objects]]\ntype = 'sphere'\nradius = nan", "a.toml:3:10: 'radius' must be"},
        {"[[objects]]\ntype = 'sphere'\ncenter = [1, 2]", "three numbers"},
        {"[[objects]]\ntype = 'sphere'\nmaterial = 'gold'", "there is no material 'gold'"},
        {"[[objects]]\ntype = 'plane'\nnormal = [0, 0, 0]", "it is a direction"},
        {"[[objects]]\ntype = 'sphere'\ntransform.scale = [1, 0, 1]", "not be zero"},
        {"[[objects]]\ntype = 'field'\nfile = 'gone.glsl'", "a.toml:3:8: there is no file"},
        {"camera = { position = [1, 1, 1], look_at = [1, 1, 1] }", "'look_at' must differ"},
        {"camera = { near = 2, far = 1 }", "'far' must be more than 2"},
        {"render.spp = 1.5", "whole number"},
        {"render.size = [60000, 60000]", "limit"},
        {"camera.fov = = 3", "a.toml:1:14:"},
    };
    for (const auto& [toml, message] : cases)
        EXPECT_THAT(refusal(toml), HasSubstr(message));
}

TEST(Scene, OverridesReachAnyKey) {
    const std::string toml = "[[objects]]\ntype = 'sphere'\ncenter = [1, 2, 3]";
    const scene::Scene scene = load(toml, {"camera.position=[0,0,3]", "objects[0].material.ior=2",
                                           "objects.0.center[1]=9", "output.exposure=auto"});
    EXPECT_EQ(scene.camera.position, (Triple{0, 0, 3}));
    EXPECT_EQ(scene.spheres[0].material.ior, 2);
    EXPECT_EQ(scene.spheres[0].center, (Triple{1, 9, 3}));
    EXPECT_FALSE(scene.output.exposure);
    EXPECT_THAT(refusal(toml, {"camera.fow=3"}),
                HasSubstr("--set camera.fow=3: unknown key 'fow'; did you mean 'fov'?"));
    EXPECT_THAT(refusal(toml, {"camera.fov=-3"}), HasSubstr("--set camera.fov=-3: 'fov' must"));
    EXPECT_THAT(refusal(toml, {"objects[1].radius=3"}), HasSubstr("there are 1"));
    EXPECT_THAT(refusal(toml, {"camera.up=[1,"}), HasSubstr("not TOML"));
}

TEST(Scene, ParametersMustFitTheShadersUniforms) {
    const auto refusal_of = [](const std::string& params) {
        return error_of([&] {
            render_text("render.size = [1, 1]\n[[objects]]\ntype = 'field'\nfile = 'a.glsl'\nparams = { " +
                            params + " }",
                        "uniform vec2 size; uniform int count; uniform bool on; float map(vec3 p) { return on "
                        "? size.x : p.y + float(count); }");
        });
    };
    EXPECT_EQ(refusal_of("size = [1, 2.5], count = -3, on = false"), "no error");
    EXPECT_THAT(refusal_of("sise = 1"),
                testing::AllOf(HasSubstr("a.toml:5:"), HasSubstr("did you mean 'size'?")));
    EXPECT_THAT(refusal_of("size = 1"), HasSubstr("vec2 and needs 2 values"));
    EXPECT_THAT(refusal_of("count = 1.5"), HasSubstr("whole number"));
    EXPECT_THAT(refusal_of("on = 1"), HasSubstr("true or false"));
}

} // namespace
} // namespace isolume::test
