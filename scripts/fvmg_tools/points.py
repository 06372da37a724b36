"""The runs that make up each kind of study."""

import re
from dataclasses import dataclass

from .extents import Extent, extent_text, tiled


@dataclass(frozen=True)
class Point:
    name: str  # of its files
    ranks: int
    options: tuple[str, ...]


def size_option(n: Extent) -> str:
    return f"--n={extent_text(n)}"


def strong_scaling(n: Extent, rank_counts: list[int]) -> list[Point]:
    return [Point(f"ranks-{ranks}", ranks, (size_option(n),)) for ranks in rank_counts]


def weak_scaling(n_per_rank: Extent, rank_counts: list[int]) -> list[Point]:
    return [point for ranks in rank_counts for point in strong_scaling(tiled(n_per_rank, ranks), [ranks])]


def size_sweep(sizes: list[Extent], ranks: int) -> list[Point]:
    return [Point(f"n-{extent_text(n)}", ranks, (size_option(n),)) for n in sizes]


def option_scan(option: str, values: list[str], ranks: int) -> list[Point]:
    # A value may be a path, or hold what Slurm would expand in a file's name.
    return [
        Point(re.sub(r"[^\w.+-]", "_", f"{option}-{value}"), ranks, (f"--{option}={value}",))
        for value in values
    ]
