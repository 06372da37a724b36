"""The numbers that each chart shows. Runs that repeat a point give their median."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median
from typing import TypeVar

from .errors import InputError
from .extents import extent_text
from .runs import Run, Setting
from .series import Series, sort_into_series, with_consequences

X = TypeVar("X")
SIZE = {"n", "cells-per-rank"}


@dataclass(frozen=True)
class Curve:
    label: str
    x: list[float]
    y: list[float]


def curve_through(label: str, points: dict[int, float]) -> Curve:
    return Curve(label, [*sorted(points)], [points[x] for x in sorted(points)])


def medians(samples: Iterable[tuple[X, float | None]]) -> dict[X, float]:
    repeats = defaultdict(list)
    for x, y in samples:
        if y is not None:
            repeats[x].append(y)
    return {x: median(values) for x, values in repeats.items()}


def rate_by_dof(series: Series) -> dict[int, float]:
    """A run's coarser sizes fill in only where no run had that size as its own."""
    own = [size for run in series.runs for size in (run.sizes if run.sweep else run.sizes[:1])]
    every = [size for run in series.runs for size in run.sizes]
    return medians((size.dof, size.dof_per_s) for size in every) | medians(
        (size.dof, size.dof_per_s) for size in own
    )


def rate_against_size(runs: list[Run]) -> list[Curve]:
    return [curve_through(series.label, rate_by_dof(series)) for series in sort_into_series(runs, SIZE)]


def rate_against_time(runs: list[Run]) -> list[Curve]:
    return [
        Curve(curve.label, [dof / rate for dof, rate in zip(curve.x, curve.y, strict=True)], curve.y)
        for curve in rate_against_size(runs)
    ]


def rate_against_ranks(runs: list[Run], weak: bool) -> list[Curve]:
    curves = [
        curve_through(series.label, medians((run.ranks, run.sizes[0].dof_per_s) for run in series.runs))
        for series in sort_into_series(runs, {"ranks", "n" if weak else "cells-per-rank"})
    ]
    if all(len(curve.x) == 1 for curve in curves):
        size = "cells a rank" if weak else "size"
        raise InputError(f"no two runs differ in ranks alone, with the same {size}, threads and options")
    return curves


def ideal_scaling(scaling: Curve) -> Curve:
    return Curve("ideal", scaling.x, [scaling.y[0] * ranks / scaling.x[0] for ranks in scaling.x])


def efficiency(scaling: Curve) -> Curve:
    """In per cent, of the rate that a rank has at the least rank count."""
    pairs = zip(scaling.y, ideal_scaling(scaling).y, strict=True)
    return Curve(scaling.label, scaling.x, [100 * rate / ideal for rate, ideal in pairs])


def rate_against_option(runs: list[Run], option: str) -> tuple[list[Setting], list[Curve]]:
    """Returns the option's values in order, and curves whose x counts along those."""
    values = list({run.options.get(option) for run in runs})
    if len(values) < 2:
        raise InputError(f"the runs do not differ in an option named {option}")
    values.sort(key=lambda value: (value if isinstance(value, int | float) else math.inf, str(value)))
    curves = []
    for series in sort_into_series(runs, {"cells-per-rank", *with_consequences(option)}):
        rates = medians(
            (values.index(run.options.get(option)), run.sizes[0].dof_per_s) for run in series.runs
        )
        curves.append(curve_through(series.label, rates))
    return values, curves


def residual_histories(runs: list[Run]) -> list[Curve]:
    curves = []
    for series in sort_into_series(runs, {"cells-per-rank"}):
        for run in series.runs:
            size = run.sizes[0]
            label = series.label if len(series.runs) == 1 else f"{series.label}, {run.path.name}"
            if size.history:
                history = dict(enumerate([1.0, *size.history]))
                curves.append(curve_through(label if run.valid else f"{label} (invalid)", history))
    if not curves:
        raise InputError("none of the files has a history of residuals")
    return curves


def largest_size_rates(runs: list[Run]) -> list[tuple[str, float]]:
    """Each series' rate at its largest size, fastest first."""
    rates = []
    for series in sort_into_series(runs, SIZE):
        largest = max(series.runs, key=lambda run: run.sizes[0].dof).sizes[0]
        rates.append((f"{series.label}, n={extent_text(largest.n)}", rate_by_dof(series)[largest.dof]))
    return sorted(rates, key=lambda labelled: -labelled[1])
