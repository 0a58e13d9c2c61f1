#include "scene/light_reader.hpp"

namespace isolume::scene {
namespace {

using namespace limits;

Triple need_brightness(Table& table, std::string_view key) {
    const auto entry = table.need(key);
    return entry ? entry->triple_or_number(brightness) : Triple{};
}

Triple need_position(Table& table) {
    const auto entry = table.need("position");
    return entry ? entry->triple(coordinate) : Triple{};
}

Triple need_aim(Table& table, const Triple& position) {
    const auto target = table.get("look_at");
    if (const auto entry = target ? table.get("direction") : table.need("direction")) {
        if (target)
            entry->refuse("not be given together with 'look_at'");
        return entry->direction();
    }
    if (target && target->triple(coordinate) == position)
        target->refuse("differ from the light's position");
    return target ? normalize(target->triple(coordinate) - position) : Triple{};
}

void read_sun(Table& table, Scene& scene) {
    Sun& sun = scene.suns.emplace_back();
    if (const auto entry = table.need("direction"))
        sun.direction = entry->direction();
    sun.irradiance = need_brightness(table, "irradiance");
    table.read("angle", sun.angle, {0, 180});
}

void read_point(Table& table, Scene& scene) {
    PointLight& light = scene.point_lights.emplace_back(need_position(table));
    light.intensity = need_brightness(table, "intensity");
    table.read("radius", light.radius, limits::length);
}

void read_spot(Table& table, Scene& scene) {
    read_point(table, scene);
    PointLight& light = scene.point_lights.back();
    PointLight::Spot spot{need_aim(table, light.position)};
    table.read("angle", spot.angle, {0.1, 180});
    table.read("blend", spot.blend, fraction);
    light.spot = spot;
}

void read_rectangle(Table& table, Scene& scene) {
    RectangleLight& light = scene.rectangle_lights.emplace_back(need_position(table));
    light.direction = need_aim(table, light.position);
    light.radiance = need_brightness(table, "radiance");
    if (const auto entry = table.get("up"))
        light.up = entry->direction();
    if (const auto entry = table.get("size")) {
        const std::vector<Entry> sides = entry->list("be a width and a height, as in [2, 1]", 2);
        light.size = {sides[0].number(size), sides[1].number(size)};
    }
}

} // namespace

void read_light(Table& table, Scene& scene) {
    if (const auto type = table.need("type"))
        type->choice<void (*)(Table&, Scene&)>(
            {{"sun", read_sun}, {"point", read_point}, {"spot", read_spot}, {"rectangle", read_rectangle}})(
            table, scene);
}

void read_world(Table& table, World& world, const std::filesystem::path& folder) {
    const auto color = table.get("color");
    const auto gradient = table.get("gradient");
    if (color)
        world.bottom = world.top = color->triple_or_number(brightness);
    if (gradient) {
        if (color)
            gradient->refuse("not be given together with 'color'");
        gradient->table([&](Table& ends) {
            world.bottom = need_brightness(ends, "bottom");
            world.top = need_brightness(ends, "top");
        });
    }
    if (const auto image = table.get("image")) {
        if (color || gradient)
            image->refuse("not be given together with 'color' or 'gradient'");
        world.image = image->file(folder);
    }
    if (const auto entry = table.get("rotate")) {
        if (world.image.empty())
            entry->refuse("go with 'image'");
        world.orientation.rotate =
            entry->node().is_number() ? Triple{0, entry->number(angle), 0} : entry->triple(angle);
    }
    table.read("strength", world.strength, {0, 1e12});
}

void read_fog(Table& table, Fog& fog) {
    if (const auto entry = table.need("density"))
        fog.density = entry->triple_or_number(density);
    table.read_color("color", fog.color, fraction);
    table.read("anisotropy", fog.anisotropy, anisotropy);
    if (const auto entry = table.get("bounds"))
        fog.bounds = entry->corners();
}

} // namespace isolume::scene
