"""isolume beside the same GLSL on Mesa: on the project's own scenes, or on a seeded draw from a folder of
Shadertoy exports."""

import argparse
import random
import sys
import tempfile
from pathlib import Path

import shadertoy
from contest import Isolume, UnfitError, equal_noise, report
from mesa import Mesa

PEER_SAMPLES = 8
# In pixels, for paths and for camera rays.
SIDES = {"mandelbox": (256, 2048), "twist": (512, 4096), "lattice": (640, 4096)}
PUBLIC_SIDE, OWN_PICTURE_SIDE = 256, 2048


def tune(isolume: Isolume, scene: Path, mesa: Mesa) -> float:
    return mesa.largest_right_step(isolume.render(scene, 256, "--mode", "depth").picture)


def own_scenes(isolume: Isolume) -> None:
    for name, (paths_side, rays_side) in SIDES.items():
        scene = Path(f"bench/scenes/{name}.toml")
        source = scene.with_suffix(".glsl").read_text() + "float plainDistance(vec3 p) { return map(p); }"
        mesa = Mesa(scene, source)
        step = tune(isolume, scene, mesa)
        ratio = equal_noise(isolume.paths(scene, paths_side), mesa.paths(paths_side, step, PEER_SAMPLES))
        report(f"{name}, equal noise", "Mesa", ratio, f"at a step of {step}")
        ours = min(isolume.render(scene, rays_side, "--mode", "depth").seconds for _ in range(3))
        theirs = min(mesa.depth(rays_side, step).seconds for _ in range(2))
        report(f"{name}, camera rays", "Mesa", theirs / ours, f"at a step of {step}")


def public_shaders(isolume: Isolume, folder: Path, count: int, seed: int) -> None:
    shaders = sorted(folder.glob("*.json"))
    random.Random(seed).shuffle(shaders)
    while shaders and count > 0:
        shader = shaders.pop()
        try:
            scene, mesa = shadertoy.prepare(isolume, shader)
            step = tune(isolume, scene, mesa)
            ratio = equal_noise(isolume.paths(scene, PUBLIC_SIDE), mesa.paths(PUBLIC_SIDE, step, PEER_SAMPLES))
        except UnfitError as reason:
            print(f"{shader.stem} is left out: {reason}".splitlines()[0], file=sys.stderr)
            continue
        report(f"public shaders, equal noise: {shader.stem}", "Mesa", ratio, f"at a step of {step}")
        ours = min(isolume.render(shader, OWN_PICTURE_SIDE, "--mode", "shader").seconds for _ in range(2))
        theirs = shadertoy.own_picture(shader, OWN_PICTURE_SIDE).seconds
        report(f"public shaders, own picture: {shader.stem}", "Mesa", theirs / ours)
        count -= 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lanes", type=int, default=0, help="8 is AVX2; by default the widest")
    parser.add_argument("--shaders", type=Path, help="a folder of exports")
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        isolume = Isolume(Path(folder), options.lanes)
        if options.shaders:
            public_shaders(isolume, options.shaders, options.count, options.seed)
        else:
            own_scenes(isolume)


if __name__ == "__main__":
    main()
