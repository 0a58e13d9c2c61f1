"""isolume beside OSPRay 3's path tracer, on 484 spheres. The argument is the folder of OSPRay's libraries."""

import ctypes
import json
import random
import sys
import tempfile
import time
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import numpy as np
from contest import SAMPLES, Isolume, Run, equal_noise, report

SIDE, BOUNCES, FOV = 512, 8, 30.0
EYE, TARGET = (12.0, 3.0, 5.0), (0.0, 0.0, 0.0)
GLASS_IOR, METAL_ROUGHNESS = 1.5, 0.2
# OSPRay has no seed, but its random numbers go by the pixel, so each seed adds so many columns on the left.
MARGIN = 16


class Kind(IntEnum):
    """From OSPEnums.h."""

    UINT = 4500
    INT = 4000
    FLOAT = 6000
    VEC2F = 6001
    VEC3F = 6002
    DATA = 0x8000000 + 100
    GEOMETRIC_MODEL = 0x8000000 + 104
    INSTANCE = 0x8000000 + 108
    LIGHT = 0x8000000 + 109
    MATERIAL = 0x8000000 + 110


BOX_FILTER, RGBA32F, COLOR_CHANNEL = 1, 3, 1


@dataclass
class Ball:
    center: tuple[float, float, float]
    radius: float
    kind: str
    color: tuple[float, float, float]


def scatter_balls() -> list[Ball]:
    rng = random.Random(1)
    balls = [Ball((0, -500, 0), 500, "matte", (0.5, 0.5, 0.5))]
    for cell in range(483):
        x, z = (index - 11 + rng.uniform(0.3, 0.7) for index in divmod(cell, 22))
        color = (rng.uniform(0.2, 0.9), rng.uniform(0.2, 0.9), rng.uniform(0.2, 0.9))
        balls.append(Ball((x, 0.25, z), 0.25, rng.choices(["matte", "metal", "glass"], [15, 4, 1])[0], color))
    return balls


def scene_text(balls: list[Ball]) -> str:
    materials = {
        "matte": "base_color = {}, specular = 0",
        "metal": f"base_color = {{}}, metallic = 1, roughness = {METAL_ROUGHNESS}",
        "glass": f"base_color = 1, transmission = 1, roughness = 0, ior = {GLASS_IOR}",
    }
    text = f"camera = {{ position = {list(EYE)}, look_at = {list(TARGET)}, fov = {FOV} }}\n"
    text += f"render.max_bounces = {BOUNCES}\nworld.color = 1\n"
    for ball in balls:
        text += f"[[objects]]\ntype = 'sphere'\ncenter = {json.dumps(ball.center)}\nradius = {ball.radius}\n"
        text += f"material = {{ {materials[ball.kind].format(json.dumps(ball.color))} }}\n"
    return text


class Ospray:
    def __init__(self, folder: Path) -> None:
        self.library = ctypes.CDLL(str(folder / "libospray.so.3"))
        self.library.ospInit(None, None)
        self.shared: list[object] = []

    def call(self, name: str, *arguments: object) -> ctypes.c_void_p:
        function = self.library[f"osp{name}"]
        function.restype = ctypes.c_void_p
        return ctypes.c_void_p(function(*(ctypes.c_int64(x) if isinstance(x, int) else x for x in arguments)))

    def memory(self, kind: Kind, values: object) -> ctypes.c_void_p:
        dtype = {"FLOAT": "f4", "VEC2F": "f4", "VEC3F": "f4", "INT": "i4", "UINT": "u4"}.get(kind.name, "u8")
        array = np.array(values, dtype)
        self.shared.append(array)
        return ctypes.c_void_p(array.ctypes.data)

    def array(self, kind: Kind, values: list[object]) -> tuple[Kind, object]:
        shape = (len(values), 0, 1, 0, 1, 0)
        return Kind.DATA, self.call("NewSharedData", self.memory(kind, values), kind, *shape, None, None).value

    def new(self, what: str, of: object, parameters: dict[str, tuple[Kind, object]]) -> ctypes.c_void_p:
        handle = self.call(f"New{what}", of)
        for name, (kind, value) in parameters.items():
            self.call("SetParam", handle, name.encode(), kind, self.memory(kind, value))
        self.call("Commit", handle)
        return handle

    def material(self, ball: Ball) -> ctypes.c_void_p:
        color = (Kind.VEC3F, ball.color)
        if ball.kind == "metal":
            metal = {"color": color, "edgeColor": color, "roughness": (Kind.FLOAT, METAL_ROUGHNESS)}
            return self.new("Material", b"alloy", metal)
        if ball.kind == "glass":
            return self.new("Material", b"glass", {"eta": (Kind.FLOAT, GLASS_IOR)})
        return self.new("Material", b"obj", {"kd": color})

    def world(self, balls: list[Ball]) -> ctypes.c_void_p:
        shapes = {
            "sphere.position": self.array(Kind.VEC3F, [ball.center for ball in balls]),
            "sphere.radius": self.array(Kind.FLOAT, [ball.radius for ball in balls]),
        }
        materials = self.array(Kind.MATERIAL, [self.material(ball).value for ball in balls])
        model = self.new("GeometricModel", self.new("Geometry", b"sphere", shapes), {"material": materials})
        group = self.new("Group", None, {"geometry": self.array(Kind.GEOMETRIC_MODEL, [model.value])})
        contents = {
            "instance": self.array(Kind.INSTANCE, [self.new("Instance", group, {}).value]),
            "light": self.array(Kind.LIGHT, [self.new("Light", b"ambient", {}).value]),
        }
        return self.new("World", None, contents)

    def draw(self, world: ctypes.c_void_p, seed: int) -> Run:
        """Timed for its drawing alone, with no sampling of the sky, which would only slow it."""
        margin = (seed - 1) * MARGIN
        lens: dict[str, tuple[Kind, object]] = {
            "position": (Kind.VEC3F, EYE),
            "direction": (Kind.VEC3F, np.subtract(TARGET, EYE)),
            "fovy": (Kind.FLOAT, FOV),
            "imageStart": (Kind.VEC2F, (-margin / SIDE, 0)),
        }
        settings: dict[str, tuple[Kind, object]] = {
            "pixelSamples": (Kind.INT, SAMPLES),
            "maxPathLength": (Kind.INT, BOUNCES),
            "lightSamples": (Kind.INT, 0),
            "pixelFilter": (Kind.UINT, BOX_FILTER),
        }
        camera, renderer = (
            self.new("Camera", b"perspective", lens),
            self.new("Renderer", b"pathtracer", settings),
        )
        film = self.call("NewFrameBuffer", SIDE + margin, SIDE, RGBA32F, COLOR_CHANNEL)
        start = time.perf_counter()
        self.call("Wait", self.call("RenderFrame", film, renderer, camera, world), 100000)
        seconds = time.perf_counter() - start
        pixels = ctypes.string_at(self.call("MapFrameBuffer", film, COLOR_CHANNEL), 16 * SIDE * (SIDE + margin))
        return Run(np.frombuffer(pixels, np.float32).reshape(SIDE, -1, 4)[::-1, margin:, :3], seconds)


def main() -> None:
    balls = scatter_balls()
    ospray = Ospray(Path(sys.argv[1]))
    world = ospray.world(balls)
    with tempfile.TemporaryDirectory() as name:
        scene = Path(name) / "spheres.toml"
        scene.write_text(scene_text(balls))
        ratio = equal_noise(Isolume(Path(name)).paths(scene, SIDE), lambda seed: ospray.draw(world, seed))
    report("484 spheres, equal noise", "OSPRay", ratio)


if __name__ == "__main__":
    main()
