"""How much more a sample costs with 1,000 lights than with 10, for each kind of light."""

import random
import resource
import subprocess
import tempfile
from pathlib import Path

KINDS = {
    "point": "[[lights]]\ntype = 'point'\nposition = {at}\nintensity = 1",
    "spot": "[[lights]]\ntype = 'spot'\nposition = {at}\nintensity = 1\ndirection = [0, -1, 0]\nangle = 90",
    "rectangle": "[[lights]]\ntype = 'rectangle'\nposition = {at}\nradiance = 9\nlook_at = [0, 0, 0]\n"
    "size = [0.1, 0.1]",
    "sphere": "[[objects]]\ntype = 'sphere'\ncenter = {at}\nradius = 0.03\nmaterial.emission = 9",
}
BALL_AND_FLOOR = """
camera = { position = [0, 2, 5], look_at = [0, 0.8, 0] }
[[objects]]
type = "field"
file = "ball.glsl"
material.roughness = 0.3
[[objects]]
type = "plane"
"""


def cpu_seconds(scene: Path, spp: int) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    command = f"build/isolume render {scene} -o {scene}.pfm --device cpu --size 480x270 --spp {spp}"
    subprocess.run(command.split(), check=True, capture_output=True)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def seconds_with(light: str, count: int, folder: Path) -> float:
    rng = random.Random(1)
    places = [[rng.uniform(-6, 6), rng.uniform(2.5, 5), rng.uniform(-6, 6)] for _ in range(count)]
    scene = folder / "scene.toml"
    scene.write_text(BALL_AND_FLOOR + "\n".join(light.format(at=at) for at in places))
    cpu_seconds(scene, 1)
    return min(cpu_seconds(scene, 64) for _ in range(3))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "ball.glsl").write_text("float map(vec3 p) { return length(p - vec3(0, 1, 0)) - 1.0; }")
        for kind, light in KINDS.items():
            few, many = (seconds_with(light, count, folder) for count in (10, 1000))
            print(f"{kind:10} {many / few:.2f} times the cost: {many:.2f} s beside {few:.2f} s")


if __name__ == "__main__":
    main()
