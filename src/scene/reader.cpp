#include "scene/reader.hpp"

#include "base/files.hpp"
#include "scene/light_reader.hpp"
#include "scene/material_reader.hpp"
#include "scene/overrides.hpp"
#include "scene/table.hpp"

#include <charconv>
#include <fmt/core.h>

namespace isolume::scene {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_file_size = size_t{256} << 20;
constexpr size_t max_fields = 4096;

constexpr size_t max_numbered_materials = 256;

using limits::angle;
using limits::coordinate;
using limits::size;
using Materials = std::map<std::string, Material>;

void read_camera(Table& table, Camera& camera) {
    if (const auto entry = table.get("position"))
        camera.position = entry->triple(coordinate);
    if (const auto entry = table.get("look_at")) {
        camera.look_at = entry->triple(coordinate);
        if (camera.look_at == camera.position)
            entry->refuse("differ from the camera's position");
    }
    if (const auto entry = table.get("up"))
        camera.up = entry->direction();
    table.read("mirror", camera.mirror);
    if (const auto entry = table.get("projection"))
        camera.projection = entry->choice<Projection>({{"perspective", Projection::Perspective},
                                                       {"orthographic", Projection::Orthographic},
                                                       {"panorama", Projection::Panorama}});
    if (const auto entry = table.get("height")) {
        if (camera.projection != Projection::Orthographic)
            entry->refuse("go with projection = \"orthographic\"");
        camera.height = entry->number(size);
    }
    if (const auto entry = table.get("focus_distance"))
        camera.focus_distance = entry->number(size);
    if (const auto entry = table.get("shift")) {
        const std::vector<Entry> parts = entry->list("be two numbers, as in [0, 0.1]", 2);
        camera.shift = {parts[0].number({-100, 100}), parts[1].number({-100, 100})};
    }
    table.read("pixel_aspect", camera.pixel_aspect, {0.01, 100});
    table.read("roll", camera.roll, angle);
    table.read("fov", camera.fov, {0, 179.9, true});
    table.read("aperture", camera.aperture, {0, max_coordinate});
    table.read("near", camera.near, {0, max_coordinate});
    table.read("far", camera.far, {camera.near, camera.far, true});
}

void read_settings(Table& table, Settings& settings) {
    if (const auto entry = table.get("size")) {
        const std::vector<Entry> sides = entry->list("be a width and a height, as in [1920, 1080]", 2);
        settings.width = sides[0].whole_number(1, max_image_side);
        settings.height = sides[1].whole_number(1, max_image_side);
        if (int64_t{settings.width} * settings.height > max_pixels)
            entry->refuse(fmt::format("not pass the limit of {} pixels", max_pixels));
    }
    if (const auto entry = table.get("spp"))
        settings.spp = entry->whole_number(1, max_samples);
    if (const auto entry = table.get("seed"))
        settings.seed = entry->whole_number(0, std::numeric_limits<uint32_t>::max());
    if (const auto entry = table.get("max_bounces"))
        settings.max_bounces = entry->whole_number(0, 65'536);
    if (const auto entry = table.get("mode"))
        settings.mode = entry->choice(mode_names());
    table.read("time", settings.time, {-1e9, 1e9});
    if (const auto entry = table.get("crop")) {
        const std::vector<Entry> parts = entry->list("be [left, top, width, height], in pixels", 4);
        settings.crop = {parts[0].whole_number(0, max_image_side), parts[1].whole_number(0, max_image_side),
                         parts[2].whole_number(1, max_image_side), parts[3].whole_number(1, max_image_side)};
    }
    table.read("noise", settings.noise, limits::fraction);
    table.read("time_limit", settings.time_limit, {0, 1e9});
    table.read("transparent", settings.is_transparent);
    table.read("denoise", settings.denoises);
    table.read("layers", settings.has_layers);
}

void read_output(Table& table, image::Display& output) {
    if (const auto entry = table.get("exposure")) {
        if (entry->node().value<std::string_view>() == "auto")
            output.exposure.reset();
        else if (entry->node().is_number())
            output.exposure = entry->number({-100, 100});
        else
            entry->refuse("be a number of stops, or \"auto\"");
    }
    if (const auto entry = table.get("transform"))
        output.encoding = entry->choice<image::Encoding>({{"srgb", image::Encoding::Srgb},
                                                          {"filmic", image::Encoding::Filmic},
                                                          {"raw", image::Encoding::Raw}});
    if (const auto entry = table.get("bits")) {
        output.bits = entry->node().value_or(0U);
        if (output.bits != 8 && output.bits != 16)
            entry->refuse("be 8 or 16");
    }
    table.read("dither", output.dithers);
}

void read_transform(Table& table, Transform& transform) {
    table.read("translate", transform.translate, coordinate);
    table.read("rotate", transform.rotate, angle);
    if (const auto entry = table.get("scale")) {
        transform.scale = entry->triple_or_number(coordinate);
        if (transform.least_scale() < 1 / max_coordinate)
            entry->refuse(fmt::format("not be zero, or nearer to it than {:g}", 1 / max_coordinate));
    }
}

void flatten_numbers(const Entry& entry, ParameterValue& value) {

    if (entry.node().is_boolean())
        value.numbers.emplace_back(entry.boolean());
    else if (entry.node().is_number())
        value.numbers.emplace_back(entry.number(limits::any_float));
    else
        for (const Entry& element : entry.list("be a number, true or false, or a list of those"))
            flatten_numbers(element, value);
}

void read_parameters(Table& table, Parameters& parameters) {
    if (const auto params = table.get("params"))
        params->for_each_member([&](const std::string& name, const Entry& entry) {
            parameters[name].where = entry.where();
            flatten_numbers(entry, parameters[name]);
        });
}

class Reader {
public:
    explicit Reader(fs::path folder) : folder_(std::move(folder)) {}

    Scene read(const toml::table& document) {
        Table root(document);
        const auto section = [&](std::string_view key, const auto& read, auto&& target) {
            if (const auto entry = root.get(key))
                entry->table([&](Table& table) { read(table, target); });
        };
        section("camera", read_camera, scene_.camera);
        section("render", read_settings, scene_.render);
        section("output", read_output, scene_.output);
        if (const auto world = root.get("world"))
            world->table([&](Table& table) { read_world(table, scene_.world.emplace(), folder_); });
        if (const auto fog = root.get("fog"))
            fog->table([&](Table& table) { read_fog(table, scene_.fog.emplace(Fog{})); });
        if (const auto materials = root.get("materials"))
            materials->for_each_member([&](const std::string& name, const Entry& entry) {
                materials_[name] = read_material(entry, folder_);
            });
        read_parameters(root, scene_.params);
        scene_.sets_exposure = document["output"]["exposure"].node() != nullptr;
        if (const toml::table* camera = document["camera"].as_table())
            for (const auto& [key, value] : *camera)
                scene_.camera.given.emplace(key.str());
        const auto lights = root.get("lights");
        const auto objects = root.get("objects");
        root.finish();
        read_each(lights, "lights", [&](Table& table) { read_light(table, scene_); });
        read_each(objects, "objects", [&](Table& table) {
            if (const auto type = table.need("type"))
                (this->*type->choice<void (Reader::*)(Table&)>({{"field", &Reader::read_field},
                                                                {"mesh", &Reader::read_mesh},
                                                                {"plane", &Reader::read_plane},
                                                                {"sphere", &Reader::read_sphere}}))(table);
        });
        scene_.camera.where =
            locate(document.contains("camera") ? document.get("camera")->source() : document.source());
        return std::move(scene_);
    }

private:
    static void read_each(const std::optional<Entry>& list, std::string_view key,
                          const std::function<void(Table&)>& read) {
        if (!list)
            return;
        for (const Entry& entry : list->list(fmt::format("be a list: write [[{}]] above each one", key)))
            entry.table(read);
    }

    Material material_of(const Entry& entry) const {
        return entry.node().is_string() ? entry.choice(materials_) : read_material(entry, folder_);
    }

    template <class Kind> Kind& add_object(std::vector<Kind>& objects, Table& table) {
        Kind& object = objects.emplace_back();
        object.number = ++object_count_;
        table.read("priority", object.priority, coordinate);
        if (const auto entry = table.get("material"))
            object.material = material_of(*entry);
        for (const auto& [key, paint] : object.material.keys->paints)
            if (paint.file.empty() && !std::is_same_v<Kind, Field>)
                throw Error(
                    paint.where,
                    fmt::format(
                        "only a field has a shader of its own, so '{}' needs a 'function' and its 'file'",
                        key));
        if (const auto entry = table.get("transform"))
            entry->table([&](Table& parts) { read_transform(parts, object.transform); });
        return object;
    }

    void read_sphere(Table& table) {
        Sphere& sphere = add_object(scene_.spheres, table);
        table.read("center", sphere.center, coordinate);
        table.read("radius", sphere.radius, size);
    }

    void read_plane(Table& table) {
        Plane& plane = add_object(scene_.planes, table);
        table.read("point", plane.point, coordinate);
        if (const auto entry = table.get("normal"))
            plane.normal = entry->direction();
    }

    void read_mesh(Table& table) {
        Mesh& mesh = add_object(scene_.meshes, table);
        if (const auto entry = table.need("file"))
            mesh.file = entry->file(folder_);
        if (const auto entry = table.get("texture"))
            mesh.texture = entry->file(folder_);
        table.read("smooth_angle", mesh.smooth_angle, {0, 175});
    }

    void read_numbered_materials(const Entry& materials, Field& field) const {
        field.materials_where = materials.where();
        materials.for_each_member([&](const std::string& key, const Entry& entry) {
            double number = 0;
            const auto [end, error] = std::from_chars(key.data(), key.data() + key.size(), number);
            if (error != std::errc{} || end != key.data() + key.size() || !(std::abs(number) <= max_coordinate))
                entry.refuse("be a material's number, as in materials = { 1 = \"gold\" }");
            field.materials[number] = material_of(entry);
        });
        if (field.materials.size() > max_numbered_materials)
            materials.refuse(fmt::format("not pass the limit of {} numbers", max_numbered_materials));
    }

    void read_field(Table& table) {
        Field& field = add_object(scene_.fields, table);
        if (const auto entry = table.need("file")) {
            field.file = entry->file(folder_);
            if (scene_.fields.size() > max_fields)
                throw Error(entry->where(),
                            fmt::format("the scene has more than the limit of {} fields", max_fields));
        }
        if (const auto entry = table.get("function"))
            field.function = entry->text();
        if (const auto entry = table.get("bounds"))
            field.bounds = entry->corners();
        if (const auto entry = table.get("materials"))
            read_numbered_materials(*entry, field);
        if (const auto entry = table.get("material_number"))
            field.material_number = entry->text();
        if (const auto entry = table.get("include"))
            for (const Entry& folder : entry->list("be a list of folders"))
                field.include_folders.push_back(folder_ / folder.text());
        if (const auto entry = table.get("channels"))
            entry->for_each_member([&](const std::string& name, const Entry& file) {
                field.channels[name] = folder_ / file.text();
            });
        table.read("detail", field.detail, size);
        read_parameters(table, field.params);
    }

    fs::path folder_;
    Materials materials_;
    uint32_t object_count_ = 0;
    Scene scene_;
};

toml::table parse_scene(const fs::path& path) {
    try {
        return toml::parse(read_file(path, max_file_size), path.string());
    } catch (const toml::parse_error& error) {
        throw Error(locate(error.source()), std::string(error.description()));
    }
}

toml::table scene_of_one_file(const fs::path& path) {
    if (std::error_code error; !fs::is_regular_file(path, error))
        throw Error({path.string()}, fs::exists(path, error) ? "this is not a file" : "there is no such file");
    const bool is_mesh =
        std::ranges::contains(std::array{".obj", ".ply", ".gltf", ".glb"}, lower_case_extension(path));
    return toml::table{{"objects", toml::array{toml::table{{"type", is_mesh ? "mesh" : "field"},
                                                           {"file", path.filename().string()}}}}};
}

} // namespace

const std::map<std::string, Mode>& mode_names() {
    static const std::map<std::string, Mode> names{
        {"path", Mode::Path},   {"lambert", Mode::Lambert}, {"normal", Mode::Normal}, {"depth", Mode::Depth},
        {"steps", Mode::Steps}, {"object", Mode::Object},   {"shader", Mode::Shader}};
    return names;
}

Scene load_scene(const fs::path& path, const std::vector<std::string>& overrides) {
    toml::table document = lower_case_extension(path) == ".toml" ? parse_scene(path) : scene_of_one_file(path);
    for (const std::string& assignment : overrides)
        apply_override(document, assignment);
    return Reader(path.parent_path()).read(document);
}

} // namespace isolume::scene
