#include "scene/reader.hpp"

#include "base/files.hpp"
#include "scene/overrides.hpp"
#include "scene/table.hpp"

#include <fmt/core.h>

namespace isolume::scene {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_file_size = size_t{256} << 20;
constexpr size_t max_fields = 4096;

constexpr Limits coordinate{-max_coordinate, max_coordinate};
constexpr Limits size{1e-12, max_coordinate};
constexpr Limits fraction{0, 1};
constexpr Limits brightness{0, 1e20};
constexpr Limits angle{-1e9, 1e9};

using Materials = std::map<std::string, Material>;

Triple direction(const Entry& entry) {
    const Triple value = entry.triple(coordinate);
    if (length(value) == 0)
        entry.refuse("not be all zeros: it is a direction");
    return normalize(value);
}

void read_camera(Table& table, Camera& camera) {
    if (const auto entry = table.get("position"))
        camera.position = entry->triple(coordinate);
    if (const auto entry = table.get("look_at")) {
        camera.look_at = entry->triple(coordinate);
        if (camera.look_at == camera.position)
            entry->refuse("differ from the camera's position");
    }
    if (const auto entry = table.get("up"))
        camera.up = direction(*entry);
    if (const auto entry = table.get("mirror"))
        camera.mirror = entry->boolean();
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
        output.encoding =
            entry->choice<image::Encoding>({{"srgb", image::Encoding::Srgb}, {"raw", image::Encoding::Raw}});
}

void read_world(Table& table, World& world) {
    const auto color = table.get("color");
    if (color)
        world.bottom = world.top = color->triple_or_number(brightness);
    if (const auto gradient = table.get("gradient")) {
        if (color)
            gradient->refuse("not be given together with 'color'");
        gradient->table([&](Table& ends) {
            for (const auto& [key, end] : {std::pair{"bottom", &world.bottom}, {"top", &world.top}})
                if (const auto entry = ends.need(key))
                    *end = entry->triple_or_number(brightness);
        });
    }
}

Material read_material(const Entry& entry) {
    Material material;
    entry.table([&](Table& table) {
        if (const auto color = table.get("base_color"))
            material.base_color = color->triple_or_number(fraction);
        if (const auto color = table.get("emission"))
            material.emission = color->triple_or_number(brightness);
        table.read("metallic", material.metallic, fraction);
        table.read("roughness", material.roughness, fraction);
        table.read("specular", material.specular, fraction);
        table.read("transmission", material.transmission, fraction);
        table.read("ior", material.ior, {0.1, 100});
    });
    return material;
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
    constexpr Limits any_float{-3.4e38, 3.4e38};
    if (entry.node().is_boolean())
        value.numbers.emplace_back(entry.boolean());
    else if (entry.node().is_number())
        value.numbers.emplace_back(entry.number(any_float));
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
            world->table([&](Table& table) { read_world(table, scene_.world.emplace()); });
        if (const auto materials = root.get("materials"))
            materials->for_each_member(
                [&](const std::string& name, const Entry& entry) { materials_[name] = read_material(entry); });
        read_parameters(root, scene_.params);
        scene_.sets_exposure = document["output"]["exposure"].node() != nullptr;
        if (const toml::table* camera = document["camera"].as_table())
            for (const auto& [key, value] : *camera)
                scene_.camera.given.emplace(key.str());
        const auto lights = root.get("lights");
        const auto objects = root.get("objects");
        root.finish();
        read_each(lights, "lights", {{"sun", &Reader::read_sun}, {"point", &Reader::read_point_light}});
        read_each(
            objects, "objects",
            {{"field", &Reader::read_field}, {"plane", &Reader::read_plane}, {"sphere", &Reader::read_sphere}});
        scene_.camera.where =
            locate(document.contains("camera") ? document.get("camera")->source() : document.source());
        return std::move(scene_);
    }

private:
    void read_each(const std::optional<Entry>& list, std::string_view key,
                   const std::map<std::string, void (Reader::*)(Table&)>& types) {
        if (!list)
            return;
        for (const Entry& entry : list->list(fmt::format("be a list: write [[{}]] above each one", key)))
            entry.table([&](Table& table) {
                if (const auto type = table.need("type"))
                    (this->*type->choice(types))(table);
            });
    }

    void read_sun(Table& table) {
        Sun& sun = scene_.suns.emplace_back();
        if (const auto entry = table.need("direction"))
            sun.direction = direction(*entry);
        if (const auto entry = table.need("irradiance"))
            sun.irradiance = entry->triple_or_number(brightness);
    }

    void read_point_light(Table& table) {
        PointLight& light = scene_.point_lights.emplace_back();
        if (const auto entry = table.need("position"))
            light.position = entry->triple(coordinate);
        if (const auto entry = table.need("intensity"))
            light.intensity = entry->triple_or_number(brightness);
    }

    template <class Object> Object& add_object(std::vector<Object>& objects, Table& table) {
        Object& object = objects.emplace_back();
        if (const auto entry = table.get("material"))
            object.material = entry->node().is_string() ? entry->choice(materials_) : read_material(*entry);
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
            plane.normal = direction(*entry);
    }

    void read_field(Table& table) {
        Field& field = add_object(scene_.fields, table);
        if (const auto entry = table.need("file")) {
            field.file = folder_ / entry->text();
            std::error_code error;
            if (!fs::is_regular_file(field.file, error))
                throw Error(entry->where(), fmt::format("there is no file '{}'", field.file.string()));
            if (scene_.fields.size() > max_fields)
                throw Error(entry->where(),
                            fmt::format("the scene has more than the limit of {} fields", max_fields));
        }
        if (const auto entry = table.get("function"))
            field.function = entry->text();
        if (const auto entry = table.get("bounds")) {
            const std::vector<Entry> corners =
                entry->list("be two corners, as in [[-1, -1, -1], [1, 1, 1]]", 2);
            const auto& [low, high] =
                field.bounds.emplace(std::array{corners[0].triple(coordinate), corners[1].triple(coordinate)});
            if (!std::ranges::equal(low, high, std::less{}))
                entry->refuse("have its first corner below its second on every axis");
        }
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
    Scene scene_;
};

toml::table parse_scene(const fs::path& path) {
    try {
        return toml::parse(read_file(path, max_file_size), path.string());
    } catch (const toml::parse_error& error) {
        throw Error(locate(error.source()), std::string(error.description()));
    }
}

toml::table scene_of_shader(const fs::path& path) {
    if (std::error_code error; !fs::is_regular_file(path, error))
        throw Error({path.string()}, fs::exists(path, error) ? "this is not a file" : "there is no such file");
    return toml::table{
        {"objects", toml::array{toml::table{{"type", "field"}, {"file", path.filename().string()}}}}};
}

} // namespace

const std::map<std::string, Mode>& mode_names() {
    static const std::map<std::string, Mode> names{{"path", Mode::Path},     {"lambert", Mode::Lambert},
                                                   {"normal", Mode::Normal}, {"depth", Mode::Depth},
                                                   {"steps", Mode::Steps},   {"shader", Mode::Shader}};
    return names;
}

Scene load_scene(const fs::path& path, const std::vector<std::string>& overrides) {
    toml::table document = lower_case_extension(path) == ".toml" ? parse_scene(path) : scene_of_shader(path);
    for (const std::string& assignment : overrides)
        apply_override(document, assignment);
    return Reader(path.parent_path()).read(document);
}

} // namespace isolume::scene
