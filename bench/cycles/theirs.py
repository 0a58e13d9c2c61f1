"""Builds the scenes in Blender, and renders them with Cycles."""

import math
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
import scenes
from mathutils import Vector
from numpy.typing import NDArray

SOCKETS = {
    "specular": "Specular IOR Level",
    "ior": "IOR",
    "transmission": "Transmission Weight",
    "coat": "Coat Weight",
    "subsurface": "Subsurface Weight",
    "emission": "Emission Color",
}


def add_material(values: scenes.Material) -> None:
    """To the object that was made last."""
    material = bpy.data.materials.new("material")
    bpy.context.object.data.materials.append(material)
    node = material.node_tree.nodes["Principled BSDF"]
    node.inputs["Subsurface Scale"].default_value = 1
    node.inputs["Emission Strength"].default_value = "emission" in values
    for key, value in values.items():
        if key == "absorption":
            add_volume(material, np.array(value), np.zeros(3), 0)
            continue
        socket = node.inputs[SOCKETS.get(key, key.replace("_", " ").title())]
        socket.default_value = (*value, 1) if isinstance(value, tuple) and socket.type == "RGBA" else value


def add_volume(material: Any, absorption: NDArray[Any], scattering: NDArray[Any], anisotropy: float) -> None:
    node = material.node_tree.nodes.new("ShaderNodeVolumeCoefficients")
    node.inputs["Absorption Coefficients"].default_value = absorption
    node.inputs["Scatter Coefficients"].default_value = scattering
    node.inputs["Anisotropy"].default_value = anisotropy
    material.node_tree.links.new(node.outputs[0], material.node_tree.nodes["Material Output"].inputs["Volume"])


def aim(position: Any, target: Any) -> Any:
    """Turns the object that was made last, and returns its data."""
    bpy.context.object.location = position
    bpy.context.object.rotation_euler = (Vector(target) - Vector(position)).to_track_quat("-Z", "Y").to_euler()
    return bpy.context.object.data


def add_light(light: dict[str, Any]) -> None:
    """Blender's watts are pi times radiance times area."""
    kind = light["type"]
    bpy.ops.object.light_add(type="AREA" if kind == "rectangle" else kind.upper())
    data = aim(light.get("position", light.get("direction")), light.get("look_at", (0, 0, 0)))
    if kind == "sun":
        data.energy, data.angle = light["irradiance"], math.radians(light["angle"])
    elif kind == "rectangle":
        data.shape, (data.size, data.size_y) = "RECTANGLE", light["size"]
        data.energy = math.pi * light["radiance"] * data.size * data.size_y
    else:
        data.energy = 4 * math.pi * light["intensity"]
        data.shadow_soft_size, data.use_soft_falloff = light.get("radius", 0), False
    if kind == "spot":
        data.spot_size, data.spot_blend = math.radians(light["angle"]), light["blend"]


def add_world(panorama: Path | None) -> None:
    world = bpy.context.scene.world = bpy.data.worlds.new("world")
    color = world.node_tree.nodes["Background"].inputs["Color"]
    color.default_value = (*[scenes.SKY] * 3, 1)
    # To aim at an even sky would only slow Cycles down.
    world.cycles.sampling_method = "AUTOMATIC" if panorama else "NONE"
    if panorama:
        texture = world.node_tree.nodes.new("ShaderNodeTexEnvironment")
        texture.image = bpy.data.images.load(str(panorama))
        world.node_tree.links.new(texture.outputs["Color"], color)


def add_fog(density: float, color: scenes.Triple, anisotropy: float) -> None:
    bpy.ops.mesh.primitive_cube_add(size=2 * scenes.FOG_REACH)
    add_material({})
    material = bpy.context.object.data.materials[0]
    material.node_tree.links.clear()
    add_volume(material, density * (1 - np.array(color)), density * np.array(color), anisotropy)


def build(scene: scenes.Scene, panorama: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.object.camera_add()
    aim(scenes.CAMERA, scenes.TARGET).angle = math.radians(scenes.FOV)
    bpy.context.object.data.clip_end = 1e6
    bpy.context.scene.camera = bpy.context.object
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=6, location=scenes.BALL)
    bpy.ops.object.shade_smooth()
    add_material(scene.material)
    bpy.ops.mesh.primitive_plane_add(size=200_000)
    add_material(scenes.FLOOR)
    for light in scene.lights:
        add_light(light)
    add_world(panorama if scene.has_panorama else None)
    if scene.fog:
        add_fog(*scene.fog)

    settings = bpy.context.scene.render
    settings.engine, settings.use_persistent_data = "CYCLES", True
    settings.image_settings.file_format = "OPEN_EXR"
    cycles = bpy.context.scene.cycles
    cycles.use_adaptive_sampling = cycles.use_denoising = False
    cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    cycles.pixel_filter_type, cycles.filter_width = "BOX", 1
    # It is slower with so few lights. Cycles does not count the first scattering as a bounce.
    cycles.use_light_tree, cycles.light_sampling_threshold = False, 0
    for kind in ("max", "diffuse", "glossy", "transmission", "volume"):
        setattr(cycles, f"{kind}_bounces", scenes.BOUNCES - 1)


def render(output: Path, side: int, spp: int, seed: int) -> float:
    """Returns the seconds that it took."""
    scene = bpy.context.scene
    scene.render.resolution_x = scene.render.resolution_y = side
    scene.render.filepath, scene.cycles.samples, scene.cycles.seed = str(output), spp, seed
    start = time.perf_counter()
    bpy.ops.render.render(write_still=True)
    return time.perf_counter() - start


def read_picture(path: Path) -> NDArray[np.float64]:
    image = bpy.data.images.load(str(path))
    pixels = np.array(image.pixels[:], dtype=np.float64).reshape(image.size[1], image.size[0], 4)
    bpy.data.images.remove(image)
    return pixels[..., :3]


def write_panorama(path: Path) -> None:
    """A blue sky with one small, warm sun."""
    height, width = 128, 256
    y, x = np.mgrid[:height, :width]
    sun = 300 * np.exp(-((x - 170) ** 2 + (y - 100) ** 2) / 8)
    rgba = np.stack([0.2 + sun, 0.3 + 0.8 * sun, 0.2 + 0.4 * y / height + 0.6 * sun, np.ones_like(sun)], -1)
    image = bpy.data.images.new("sky", width, height, float_buffer=True, is_data=True)
    image.pixels[:], image.file_format = rgba.ravel(), "OPEN_EXR"
    image.save(filepath=str(path))


def compositor_outputs(path: Path) -> set[str]:
    """Those of an Image node that shows the file."""
    tree = bpy.context.scene.compositing_node_group = bpy.data.node_groups.new("tree", "CompositorNodeTree")
    node = tree.nodes.new("CompositorNodeImage")
    node.image = bpy.data.images.load(str(path))
    return {output.name for output in node.outputs if output.enabled}
