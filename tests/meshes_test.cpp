// Triangle meshes, from each format to the picture.
#include "base/files.hpp"
#include "image/formats.hpp"
#include "support/colors.hpp"
#include "support/scenes.hpp"
#include "triangles/reading.hpp"

#include <fmt/format.h>

#include <numbers>

namespace isolume::test {
namespace {

using testing::HasSubstr;

constexpr auto quad_obj =
    "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

template <class T> std::string bytes_of(std::initializer_list<T> values) {
    return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

const std::string quad_points = bytes_of<float>({-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0});

std::string ply_header(const std::string& format, const std::string& more = "") {
    return fmt::format(
        "ply\nformat {} 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n{}"
        "element face 1\nproperty list uchar int vertex_indices\nend_header\n",
        format, more);
}

/// A quad twice as large as the node that holds it says, with an embedded texture.
std::string quad_glb(const std::string& png) {
    std::string data = bytes_of<float>({-2, -2, 0, 2, -2, 0, 2, 2, 0, -2, 2, 0, 0, 1, 1, 1, 1, 0, 0, 0}) +
                       bytes_of<uint16_t>({0, 1, 2, 0, 2, 3}) + png;
    data.resize((data.size() + 3) / 4 * 4);
    std::string json =
        R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, "scale": [0.5, 0.5, 0.5]}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}]}],
"materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.5, 0.5, 1], "baseColorTexture": {"index": 0}, "metallicFactor": 0}}],
"textures": [{"source": 0}], "images": [{"bufferView": 3, "mimeType": "image/png"}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}, {"bufferView": 1, "componentType": 5126, "count": 4, "type": "VEC2"},
  {"bufferView": 2, "componentType": 5123, "count": 6, "type": "SCALAR"}],
"bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 32}, {"buffer": 0, "byteOffset": 80, "byteLength": 12},)" +
        fmt::format(
            R"({{"buffer": 0, "byteOffset": 92, "byteLength": {}}}], "buffers": [{{"byteLength": {}}}]}})",
            png.size(), data.size());
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const auto size = [](const std::string& text) { return static_cast<uint32_t>(text.size()); };
    return "glTF" + bytes_of<uint32_t>({2, 28 + size(json + data), size(json)}) + "JSON" + json +
           bytes_of<uint32_t>({size(data), 0x4e4942}) + data;
}

/// A unit ball with no normals of its own.
std::string ball_obj(int rings) {
    std::string text;
    for (int ring = 0; ring <= rings; ++ring)
        for (int i = 0; i < 2 * rings; ++i) {
            const double tilt = std::numbers::pi * ring / rings;
            const double reach = ring % rings == 0 ? 0 : std::sin(tilt);
            text += fmt::format("v {} {} {}\n", reach * std::sin(std::numbers::pi * i / rings), std::cos(tilt),
                                reach * std::cos(std::numbers::pi * i / rings));
        }
    const auto at = [&](int ring, int i) { return 1 + 2 * rings * ring + i % (2 * rings); };
    for (int ring = 0; ring < rings; ++ring)
        for (int i = 0; i < 2 * rings; ++i)
            text += fmt::format("f {} {} {} {}\n", at(ring, i), at(ring + 1, i), at(ring + 1, i + 1),
                                at(ring, i + 1));
    return text;
}

class Meshes : public testing::Test {
protected:
    Meshes() {
        // Red at the top left, and a quarter blue everywhere else.
        image::Image picture(16, 16, image::Content::Radiance);
        for (uint32_t y = 0; y < 16; ++y)
            for (uint32_t x = 0; x < 16; ++x)
                picture.pixel(x, y)[x < 8 && y < 8 ? 0 : 2] = x < 8 && y < 8 ? 1 : 0.25F;
        write_image(folder / "a b.png", picture, {.dithers = false});
    }

    image::Image render(const std::string& name, const std::string& content,
                        const std::vector<std::string>& overrides = {}) {
        folder.write(name, content);
        return render_in(
                   folder,
                   fmt::format(R"(render = {{ size = [8, 8], spp = 16, mode = "lambert", max_bounces = 99 }}
camera = {{ position = [0, 0, 5], look_at = [0, 0, 0], projection = "orthographic", height = 2 }}
world.color = 1
objects = [{{ type = "mesh", file = "{}" }}])",
                               name),
                   overrides)
            .image;
    }

    static std::vector<double> at(const image::Image& image, uint32_t x, uint32_t y) {
        return {image.pixel(x, y), image.pixel(x, y) + 3};
    }

    Folder folder;
};

TEST_F(Meshes, EachFormatKeepsItsColors) {
    folder.write("a.mtl", "newmtl paint\nKd 0.1 0.1 0.1\nmap_Kd a b.png\n");
    for (const auto& [picture, factor] :
         {std::pair{render("a.obj", std::string("mtllib a.mtl\nusemtl paint\n") + quad_obj), 1.0},
          {render("b.obj", quad_obj, {"objects.0.texture=a b.png"}), 1},
          {render("a.glb", quad_glb(read_file(folder / "a b.png", 9999))), 0.5}}) {
        EXPECT_THAT(at(picture, 1, 1), is_near({factor, 0, 0}, 3e-3));
        EXPECT_THAT(at(picture, 1, 6), is_near({0, 0, factor / 4}, 3e-3));
        EXPECT_THAT(at(picture, 6, 1), is_near({0, 0, factor / 4}, 3e-3));
    }
    const std::string colored =
        ply_header("ascii", "property uchar red\nproperty uchar green\nproperty uchar blue\n") +
        "-1 -1 0 255 137 0\n1 -1 0 255 137 0\n1 1 0 255 137 0\n-1 1 0 255 137 0\n4 0 1 2 3\n";
    EXPECT_THAT(mean_color(render("a.ply", colored)), is_near({1, 0.25, 0}, 3e-3));
    EXPECT_NEAR(mean(render("a.ply", colored, {"objects.0.material.base_color=0.3"})), 0.3, 1e-5);
    EXPECT_NEAR(
        mean(render("b.ply", ply_header("binary_little_endian") + quad_points + "\4" + bytes_of({0, 1, 2, 3}))),
        0.8, 1e-5);
}

TEST_F(Meshes, NormalsAreSmoothAndFollowTheTransform) {
    const image::Image normals = render(
        "a.obj", ball_obj(24), {"render.mode=normal", "objects.0.transform={scale=[-2,2,1], rotate=[0,0,90]}"});
    for (uint32_t y = 0; y < 8; ++y)
        for (uint32_t x = 0; x < 8; ++x) {
            const double right = (x - 3.5) / 8;
            const double up = (3.5 - y) / 8;
            const scene::Triple expected =
                normalize(scene::Triple{right / 2, up / 2, std::sqrt(1 - right * right - up * up)});
            EXPECT_THAT(at(normals, x, y), is_near({expected[0], expected[1], expected[2]}, 0.015));
        }
}

TEST_F(Meshes, SharpEdgesStaySharpWhereFacesShareTheirCorners) {
    const std::string roof = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float "
                             "y\nproperty float z\nelement face 2\n"
                             "property list uchar int vertex_indices\nend_header\n0 -3 0\n0 3 0\n-3 0 -4\n3 0 "
                             "-4\n3 0 1 2\n3 1 0 3\n";
    EXPECT_THAT(at(render("a.ply", roof, {"render.mode=normal"}), 4, 4), is_near({0.8, 0, 0.6}, 1e-5));
    EXPECT_LT(at(render("a.ply", roof, {"render.mode=normal", "objects.0.smooth_angle=120"}), 4, 4)[0], 0.1);
}

TEST_F(Meshes, NoLightLeaksInOrIsLost) {
    const auto radiance = [&](const std::string& material, const std::string& position) {
        return mean(
            render("a.obj", ball_obj(16),
                   {"render={size=[32,32], spp=8, max_bounces=12}", "camera={look_at=[0,0,0], fov=20}",
                    "camera.position=" + position, "objects.0.material={base_color=1, " + material + "}"}));
    };
    EXPECT_EQ(radiance("specular=0", "[0,0.5,0]"), 0);
    EXPECT_NEAR(radiance("subsurface=1, subsurface_radius=1", "[0,0,5]"), 1, 0.01);
    EXPECT_NEAR(radiance("transmission=1, roughness=0", "[0,0,0.3]"), 2.25, 0.01);
}

TEST_F(Meshes, APaneWithOneFaceDoesNotLeaveLightInGlass) {
    EXPECT_NEAR(
        mean(render("a.obj", quad_obj,
                    {"render.mode=path", "objects.0.material={base_color=1, transmission=1, roughness=0}"})),
        1, 1e-3);
}

TEST_F(Meshes, TheyShadowFieldsAndFieldsShadowThem) {
    folder.write("a.obj", quad_obj);
    folder.write("a.glsl", "float map(vec3 p) { return length(max(abs(p) - vec3(0.9, 0.9, 0), 0.0)) - 0.01; }");
    const auto lit = [&](const std::string& below, const std::string& above) {
        return mean(render_in(folder, fmt::format(R"(render = {{ size = [4, 4], spp = 4, max_bounces = 1 }}
camera = {{ position = [0, 0, 1], look_at = [0, 0, 0] }}
lights = [{{ type = "sun", direction = [0, 0, 1], irradiance = 1 }}]
objects = [{{ {} }}, {{ {}, transform.translate = [0, 0, 2] }}])",
                                                  below, above))
                        .image);
    };
    const std::string mesh = "type = 'mesh', file = 'a.obj'";
    const std::string field = "type = 'field', file = 'a.glsl'";
    EXPECT_EQ(lit(mesh, field), 0);
    EXPECT_EQ(lit(field, mesh), 0);
    EXPECT_GT(lit(mesh, "type = 'sphere', center = [9, 0, 0]"), 0.2);
}

TEST(MeshFiles, TextAsEditorsSaveItReadsTheSame) {
    const Folder folder;
    folder.write("a.mtl", "\xef\xbb\xbfKd 1 1 1\r\nnewmtl paint\r\n\tKd 0.5 0 0");
    const std::string obj =
        "\xef\xbb\xbfv 0 0 0\r\n  v 1 0 0\r\nv 0 1 0\r\nmtllib a.mtl\r\nusemtl paint\r\n\tf\t1 2 3";
    EXPECT_EQ(triangles::read_mesh(folder.write("A.OBJ", obj)).at(0).base_color, (triangles::Point{0.5, 0, 0}));
    std::string warning;
    triangles::read_mesh(folder.write("b.obj", std::string("mtllib lost.mtl\n") + quad_obj),
                         {.on_warning = [&](std::string text) { warning = std::move(text); }});
    EXPECT_THAT(warning, HasSubstr("lost.mtl"));
}

TEST(MeshFiles, BrokenOnesAreNamedWithTheCause) {
    const Folder folder;
    const auto error = [&](const std::string& name, const std::string& content) {
        return error_of([&] { triangles::read_mesh(folder.write(name, content)); });
    };
    const std::string ply = ply_header("binary_little_endian") + quad_points + "\4" + bytes_of({0, 1, 2, 3});
    for (size_t size = 0; size < ply.size(); size += 7)
        EXPECT_THAT(error("a.ply", ply.substr(0, size)), testing::ContainsRegex("a.ply: .*cut short")) << size;
    EXPECT_THAT(
        error("a.ply", "ply\nformat ascii 1.0\nelement vertex 4000000000\nproperty float x\nend_header\n1\n"),
        HasSubstr("after 1 of the 4000000000"));
    EXPECT_THAT(error("a.ply", ply_header("ascii") + "0 0 0\n1 0 0\n0 1 0\n1 1 0\n4 0 1 2 99999\n"),
                HasSubstr("a.ply: the mesh is damaged"));
    EXPECT_THAT(error("a.glb", quad_glb("").substr(0, 900)),
                HasSubstr("a.glb: the mesh is damaged or cut short"));
    EXPECT_THAT(error("a.glb", quad_glb("no picture")), HasSubstr("a.glb: cannot read the picture"));
    const std::string obj = quad_obj;
    for (const size_t missing : {2, 9, 12, 17, 60})
        EXPECT_THAT(error("a.obj", obj.substr(0, obj.size() - missing)),
                    testing::ContainsRegex("a.obj: .*cut short"))
            << missing;
    EXPECT_THAT(error("a.obj", "v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n"), HasSubstr("not a number"));
    folder.write("a.mtl", "newmtl paint\nmap_Kd lost.png\n");
    EXPECT_THAT(error("a.obj", "mtllib a.mtl\nusemtl paint\n" + obj), HasSubstr("lost.png: cannot read"));
    EXPECT_THAT(error("a.fbx", ""), HasSubstr("unknown mesh format"));
}

} // namespace
} // namespace isolume::test
