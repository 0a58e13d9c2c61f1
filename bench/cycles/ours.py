"""Renders the scenes with the isolume program."""

import json
import subprocess
import time
from collections.abc import Mapping
from pathlib import Path

import scenes


def inline(table: Mapping[str, object]) -> str:
    return "{ " + ", ".join(f"{key} = {json.dumps(value)}" for key, value in table.items()) + " }"


def write_scene(scene: scenes.Scene, folder: Path) -> Path:
    (folder / "ball.glsl").write_text(f"float map(vec3 p) {{ return length(p - vec3{scenes.BALL}) - 1.0; }}")
    # This turn takes a panorama's middle to +x and its top to +z, as Blender has them.
    world = "image = 'sky.exr', rotate = [90, 0, -90]" if scene.has_panorama else f"color = {scenes.SKY}"
    camera = {"position": scenes.CAMERA, "look_at": scenes.TARGET, "up": (0, 0, 1), "fov": scenes.FOV}
    text = f"""
        camera = {inline(camera)}
        render.max_bounces = {scenes.BOUNCES}
        world = {{ {world} }}
        lights = [{", ".join(map(inline, scene.lights))}]
        objects = [{{ type = "field", file = "ball.glsl", material = {inline(scene.material)} }},
                   {{ type = "plane", normal = [0, 0, 1], material = {inline(scenes.FLOOR)} }}]
    """
    if scene.fog:
        density, color, anisotropy = scene.fog
        bounds = [[-scenes.FOG_REACH] * 3, [scenes.FOG_REACH] * 3]
        text += f"fog = {{ {density = }, color = {list(color)}, {anisotropy = }, {bounds = } }}"
    (folder / "scene.toml").write_text(text)
    return folder / "scene.toml"


def render(program: Path, scene: Path, output: Path, *options: object) -> float:
    """Returns the seconds that the whole process took."""
    start = time.perf_counter()
    command = [program, "render", scene, "-o", output, "--device", "cpu", *options]
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return time.perf_counter() - start
