"""Runs isolume, and scores it against a peer."""

import os
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

SAMPLES = 64
# Mean difference between the blocks of two pictures of the same thing.
TOLERABLE_DRIFT = 0.025


class UnfitError(Exception):
    """The two sides cannot be compared on this scene."""


@dataclass
class Run:
    picture: NDArray[np.float32]
    seconds: float


@dataclass
class Isolume:
    folder: Path
    lanes: int = 0

    def command(self, *arguments: object) -> str:
        # OSPRay's libraries must not stand in for the program's own.
        environment = os.environ | {"LD_LIBRARY_PATH": ""}
        command = ["build/isolume", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, env=environment)
        if done.returncode != 0:
            raise UnfitError(done.stderr.strip())
        return done.stdout

    def render(self, scene: Path, side: int, *options: object) -> Run:
        """Timed as a whole process."""
        output = self.folder / "picture.pfm"
        device = ["--device", "cpu", *(["--vector-lanes", self.lanes] if self.lanes else [])]
        start = time.perf_counter()
        self.command("render", scene, "-o", output, "--size", f"{side}x{side}", *device, *options)
        seconds = time.perf_counter() - start
        values = np.frombuffer(output.read_bytes().split(b"\n", 3)[3], np.float32)
        return Run(values.reshape(side, side, -1)[::-1], seconds)

    def paths(self, scene: Path, side: int) -> Callable[[int], Run]:
        return lambda seed: self.render(scene, side, "--spp", SAMPLES, "--seed", seed)


def equal_noise(ours: Callable[[int], Run], theirs: Callable[[int], Run]) -> float:
    """How many times sooner. Each side draws two seeds, and the quicker counts, so caches are warm."""
    costs, means = [], []
    for draw in (theirs, ours):
        a, b = draw(1), draw(2)
        costs.append(float(np.mean((a.picture - b.picture) ** 2)) * min(a.seconds, b.seconds))
        means.append((a.picture + b.picture).reshape(8, len(a.picture) // 8, 8, -1).mean((1, 3)))
    if not min(costs) > 0:
        raise UnfitError("the picture has no noise")
    drift = np.abs(means[0] - means[1]).mean() / means[0].mean()
    if drift > TOLERABLE_DRIFT:
        raise UnfitError(f"the pictures differ by {drift:.1%}")
    return costs[0] / costs[1]


def report(work: str, peer: str, ratio: float, remark: str = "") -> None:
    print(f"{work:36}\t{peer:8}\t{ratio:6.2f}\t{remark}", flush=True)
