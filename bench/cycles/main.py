"""Compares isolume with Cycles: `agree` tests that the pictures match, and `speed` times equal noise."""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import ours
import scenes
import theirs

BLOCKS = 6
LAYERS = {"Combined", "Alpha", "Denoising Albedo", "Normal", "Depth", "Object Index"}

# From a file, a side in pixels, samples and a seed, to seconds.
type Renderer = Callable[[Path, int, int, int], float]


def report(line: str) -> None:
    print(line, file=sys.stderr)


def agree(name: str, renderers: list[Renderer], picture: Path) -> bool:
    side = 8 * BLOCKS
    # Caustics are noisy.
    effort = 4 if "transmission" in scenes.SCENES[name].material else 1
    means = []
    for render, spp in zip(renderers, (1024, 512), strict=True):
        render(picture, side, effort * spp, 1)
        means.append(theirs.read_picture(picture).reshape(BLOCKS, 8, BLOCKS, 8, 3).mean((1, 3)))
    ratios = (means[0] / means[1] - 1).ravel()
    worst = float(ratios[np.abs(ratios).argmax()])
    whole = means[0].mean() / means[1].mean() - 1
    report(f"{name:16} worst block and channel {worst:+.1%}, whole picture {whole:+.2%}")
    return abs(worst) <= scenes.SCENES[name].tolerance


def time_equal_noise(name: str, renderers: list[Renderer], picture: Path) -> bool:
    side, spp = 360, 64
    seconds, variances = [], []
    for render in renderers:
        # This fills caches and builds trees, so that the runs which count do not.
        render(picture, side, 1, 0)
        runs = [(render(picture, side, spp, seed), theirs.read_picture(picture)) for seed in (1, 2)]
        seconds.append(min(time for time, _ in runs))
        variances.append(np.mean((runs[0][1] - runs[1][1]) ** 2) / 2)
    quicker, quieter = seconds[1] / seconds[0], variances[1] / variances[0]
    report(
        f"{name:16} {quicker * quieter:5.1f} times sooner: {seconds[0]:.2f} s beside {seconds[1]:.2f} s, "
        f"and {quieter:.2f} times less variance"
    )
    return True


def compositor_finds_layers(program: Path, scene: Path, picture: Path) -> bool:
    ours.render(program, scene, picture, "--size", "16x16", "--layers")
    found = theirs.compositor_outputs(picture)
    report(f"the compositor finds {', '.join(sorted(found))}")
    return found >= LAYERS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["agree", "speed"])
    parser.add_argument("names", nargs="*", choices=list(scenes.SCENES), help="all scenes by default")
    parser.add_argument("--program", type=Path, default=Path("build/isolume"))
    arguments = parser.parse_args()
    # Blender prints its progress there.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        theirs.write_panorama(folder / "sky.exr")

        def render_ours(output: Path, side: int, spp: int, seed: int) -> float:
            options = ["--size", f"{side}x{side}", "--spp", spp, "--seed", seed]
            return ours.render(arguments.program, folder / "scene.toml", output, *options)

        results = []
        for scene in arguments.names or scenes.SCENES:
            ours.write_scene(scenes.SCENES[scene], folder)
            theirs.build(scenes.SCENES[scene], folder / "sky.exr")
            job = agree if arguments.job == "agree" else time_equal_noise
            results.append(job(scene, [render_ours, theirs.render], folder / "picture.exr"))
        if arguments.job == "agree":
            results.append(
                compositor_finds_layers(arguments.program, folder / "scene.toml", folder / "layers.exr")
            )
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
