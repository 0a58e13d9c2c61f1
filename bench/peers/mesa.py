"""The plain tracer as a fragment shader on Mesa's llvmpipe, which is how shader artists run theirs."""

import functools
import math
import os
import time
import tomllib
from collections.abc import Callable
from pathlib import Path

import moderngl
import numpy as np
from contest import Run, UnfitError
from numpy.typing import NDArray

# A step factor draws a scene right if it goes through no more than this share of the surface in view.
TOLERABLE_HOLES = 0.002
HOLE_IN_EPSILONS = 100
VERTICES = (
    "#version 430\nvoid main() { gl_Position = vec4(gl_VertexID / 2 * 4 - 1, gl_VertexID % 2 * 4 - 1, 0, 1); }"
)
MAIN = """
uniform uint plainSample;
out vec4 plainColor;
void main() {{
    uvec2 pixel = uvec2(gl_FragCoord.xy);
    plainSeed(pixel.y * uint(plainSize.x) + pixel.x, plainSample);
    plainColor = vec4(vec3({draw}(pixel, float({step}))), plainSample);
}}
"""


@functools.cache
def context() -> "moderngl.Context":
    os.environ["LIBGL_ALWAYS_SOFTWARE"] = "1"
    gl = moderngl.create_standalone_context(backend="egl", require=430)
    gl.enable(moderngl.BLEND)
    gl.blend_func = moderngl.ONE, moderngl.ONE
    return gl


def unit(vector: NDArray[np.floating]) -> NDArray[np.floating]:
    return np.asarray(vector / np.linalg.norm(vector))


def draw(shader: str, side: int, samples: range = range(1)) -> Run:
    """The mean over the samples, timed for the drawing alone."""
    gl = context()
    try:
        program = gl.program(vertex_shader=VERTICES, fragment_shader=f"#version 430\n{shader}")
    except moderngl.Error as error:
        raise UnfitError("Mesa cannot compile it") from error
    triangle = gl.vertex_array(program, [])
    film = gl.framebuffer(gl.texture((side, side), 4, dtype="f4"))
    film.use()
    # The first draw compiles.
    film.viewport = (0, 0, 2, 2)
    triangle.render(vertices=3)
    film.viewport = (0, 0, side, side)
    film.clear()
    gl.finish()
    start = time.perf_counter()
    for sample in samples:
        program["plainSample"] = sample
        triangle.render(vertices=3)
    gl.finish()
    seconds = time.perf_counter() - start
    values = np.frombuffer(film.read(components=3, dtype="f4"), np.float32)
    return Run((values / len(samples)).astype(np.float32).reshape(side, side, 3), seconds)


class Mesa:
    """The scene is one diffuse field with bounds, under a white sky. `source` defines `plainDistance`."""

    def __init__(self, scene: Path, source: str, epsilon: float = 5e-4) -> None:
        keys = tomllib.loads(scene.read_text())
        camera, field = keys["camera"], keys["objects"][0]
        forward = unit(np.subtract(camera["look_at"], camera["position"]))
        right = unit(np.cross(forward, camera.get("up", [0, 1, 0])))
        vectors = {
            "Eye": camera["position"],
            "Forward": forward,
            "Right": right,
            "Up": np.cross(right, forward),
            "Low": field["bounds"][0],
            "High": field["bounds"][1],
            "Albedo": [field["material"]["base_color"]] * 3,
        }
        self.constants = "".join(
            f"const vec3 plain{name} = vec3{tuple(map(float, vector))};\n" for name, vector in vectors.items()
        )
        self.constants += f"""
            const float plainHalfHeight = {math.tan(math.radians(camera["fov"]) / 2)}, plainEpsilon = {epsilon};
            const int plainBounces = {keys["render"]["max_bounces"]};
        """
        self.source, self.epsilon = source, epsilon

    def trace(self, function: str, side: int, step: float, samples: range) -> Run:
        tracer = Path("bench/plain_tracer.glsl").read_text() + MAIN.format(draw=function, step=step)
        return draw(
            f"{self.constants}const vec2 plainSize = vec2({side});\n{tracer}{self.source}", side, samples
        )

    def depth(self, side: int, step: float) -> Run:
        return self.trace("plainDepth", side, step, range(1))

    def paths(self, side: int, step: float, spp: int) -> Callable[[int], Run]:
        return lambda seed: self.trace("plainRadiance", side, step, range(seed * spp, (seed + 1) * spp))

    def largest_right_step(self, true_depth: NDArray[np.float32]) -> float:
        for step in (twentieths / 20 for twentieths in range(20, 0, -1)):
            found = self.depth(len(true_depth), step).picture[..., 0]
            holes = found > true_depth[..., 0] + HOLE_IN_EPSILONS * self.epsilon
            if holes.sum() <= TOLERABLE_HOLES * np.isfinite(true_depth[..., 0]).sum():
                return step
        raise UnfitError("no step factor lets Mesa draw it right")
