"""Draws what the benchmarks beside peers print: `plot.py PICTURE LABEL=FILE...`, a file for each series."""

import sys
from pathlib import Path

from matplotlib.figure import Figure


def main() -> None:
    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.subplots()
    rows: dict[str, int] = {}
    for number, argument in enumerate(sys.argv[2:]):
        label, name = argument.split("=", 1)
        ratios, heights = [], []
        for line in Path(name).read_text().splitlines():
            work, peer, ratio = (column.strip() for column in line.split("\t")[:3])
            # All the public shaders share a row.
            row = rows.setdefault(f"{work.split(':')[0]} ({peer})", len(rows))
            ratios.append(float(ratio))
            heights.append(row + 0.24 * number - 0.12)
        axes.scatter(ratios, heights, s=24, alpha=0.8, label=label, zorder=2)
    axes.set_xscale("log")
    ticks = [0.5, 1, 2, 4, 10, 20, 50]
    axes.set_xticks(ticks, map(str, ticks))
    axes.set_yticks(range(len(rows)), list(rows))
    axes.invert_yaxis()
    axes.axvline(1, color="black", linewidth=1)
    axes.grid(color="0.9")
    axes.set_xlabel("times sooner than the peer")
    axes.legend(loc="upper left")
    figure.savefig(sys.argv[1], dpi=110)


if __name__ == "__main__":
    main()
