"""How the cost of a whole run grows: with lights, parts, threads, size and format, and from a cold start."""

import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

PROGRAM = "build/isolume"
DEEP = "--set output.bits=16"
LIGHTS = {
    "point lights": "[[lights]]\ntype = 'point'\nposition = {at}\nintensity = 1",
    "spots": "[[lights]]\ntype = 'spot'\nposition = {at}\nintensity = 1\ndirection = [0, -1, 0]\nangle = 90",
    "rectangles": "[[lights]]\ntype = 'rectangle'\nposition = {at}\nradiance = 9\nlook_at = [0, 0, 0]\n"
    "size = [0.1, 0.1]",
    "glowing spheres": "[[objects]]\ntype = 'sphere'\ncenter = {at}\nradius = 0.03\nmaterial.emission = 9",
}
FIELD = """
camera = { position = [0, 2, 5], look_at = [0, 0.8, 0] }
[[objects]]
type = "field"
file = "field.glsl"
material.roughness = 0.3
"""
FLOOR = "[[objects]]\ntype = 'plane'\n"
BALL = "float map(vec3 p) { return length(p - vec3(0, 1, 0)) - 1.0; }"


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Runner:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def once(self, scene: Path, options: str, cache: str, output: str = "out.pfm") -> Cost:
        command = [PROGRAM, "render", str(scene), "-o", str(self.folder / output), "--device", "cpu"]
        environment = os.environ | {"ISOLUME_CACHE": str(self.folder / cache)}
        start = time.perf_counter()
        process = subprocess.Popen([*command, *options.split()], stderr=subprocess.DEVNULL, env=environment)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode != 0:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)

    def best(self, scene: Path, options: str = "--size 480x270 --spp 64", output: str = "out.pfm") -> Cost:
        """The first run fills the cache."""
        return min(self.once(scene, options, "warm", output) for _ in range(4))

    def write(self, scene: str, shader: str) -> Path:
        (self.folder / "field.glsl").write_text(shader)
        (self.folder / "scene.toml").write_text(scene)
        return self.folder / "scene.toml"


def places(count: int, low: tuple[float, ...], high: tuple[float, ...]) -> list[list[float]]:
    rng = random.Random(1)
    return [[rng.uniform(a, b) for a, b in zip(low, high, strict=True)] for _ in range(count)]


def with_lights(light: str, count: int) -> tuple[str, str]:
    return FIELD + FLOOR + "\n".join(
        light.format(at=at) for at in places(count, (-6, 2.5, -6), (6, 5, 6))
    ), BALL


def with_parts(count: int) -> tuple[str, str]:
    """The balls fill the same share of the same space, however many there are."""
    centers = ", ".join(f"vec3{tuple(at)}" for at in places(count, (-1.3, 0, -1.3), (1.3, 2, 1.3)))
    return (
        FIELD + FLOOR,
        f"""
        const vec3 centers[] = vec3[]({centers});
        float map(vec3 p) {{
            float nearest = 1e9;
            for (int i = 0; i < {count}; i++) nearest = min(nearest, length(p - centers[i]));
            return nearest - {0.9 * count ** (-1 / 3)};
        }}""",
    )


def with_spheres(count: int) -> tuple[str, str]:
    sphere = "[[objects]]\ntype = 'sphere'\ncenter = {}\nradius = {}\n"
    spheres = (sphere.format(at, count ** (-1 / 3)) for at in places(count, (-3, 0, -3), (3, 2, 0)))
    return FIELD + FLOOR + "".join(spheres), BALL


def report(what: str, cost: Cost, beside: Cost) -> None:
    print(
        f"{what:44} {cost.seconds / beside.seconds:5.2f} times as long: {cost.seconds:.2f} s beside "
        f"{beside.seconds:.2f} s, and {cost.megabytes:.0f} MB beside {beside.megabytes:.0f} MB"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        runner = Runner(Path(name))

        def thousand_beside_ten(what: str, make: Callable[[int], tuple[str, str]]) -> None:
            many, few = (runner.best(runner.write(*make(count))) for count in (1000, 10))
            report(f"1,000 {what} beside 10", many, few)

        for kind, light in LIGHTS.items():
            thousand_beside_ten(kind, partial(with_lights, light))
        thousand_beside_ten("parts of a union", with_parts)
        many, few = (runner.best(runner.write(*with_spheres(count))) for count in (10_000, 1000))
        report("10,000 spheres beside 1,000", many, few)

        ball, large = runner.write(FIELD + FLOOR, BALL), "--size 3840x2160 --spp 1"
        plain = runner.best(ball, large)
        for output, options in (("a.ppm", ""), ("a.png", ""), ("a.png", DEEP), ("a.exr", "")):
            report(
                f"4K to {output} {options} beside PFM", runner.best(ball, f"{large} {options}", output), plain
            )

        twist = Path("bench/scenes/twist.toml")
        one, two = (runner.best(twist, f"--size 512x512 --spp 64 --threads {count}") for count in (1, 2))
        report("one thread beside two", one, two)
        usual = runner.best(twist, "--size 512x512 --spp 16 --threads 2")
        for what, options in {
            "ten times the samples": "--size 512x512 --spp 160 --threads 2",
            "ten times the pixels": "--size 1619x1619 --spp 16 --threads 2",
        }.items():
            report(what, runner.best(twist, options), usual)

        shader, small = Path("examples/shaders/cloister.glsl"), "--size 160x90 --spp 1"
        cold = min(runner.once(shader, small, f"cold{turn}") for turn in range(3))
        report("a first small picture, cold beside warm", cold, runner.best(shader, small))


if __name__ == "__main__":
    main()
