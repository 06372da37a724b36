"""Draws what --profile found: a pair of panels for each run."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullFormatter

from .charts import COLOURS, MARKERS, literal, new_figure
from .errors import InputError
from .extents import extent_text
from .runs import Profile, Run
from .series import sort_into_series

MOST_RUNS = 12
HATCHES = ("", "////", "....")


def labelled_profiles(runs: list[Run]) -> list[tuple[str, Profile]]:
    """Of each run's largest size. Of runs that repeat one another, the first."""
    profiled = [run for run in runs if run.sizes[0].profile]
    if not profiled:
        raise InputError("none of the runs has a profile; give fvmg --profile")
    firsts = [
        (one.label, one.runs[0].sizes[0].profile) for one in sort_into_series(profiled, {"cells-per-rank"})
    ]
    if len(firsts) > MOST_RUNS:
        raise InputError(f"a chart has room for {MOST_RUNS} profiles, and there are {len(firsts)}")
    return [(label, profile) for label, profile in firsts if profile]


def operations_by_time(profiles: list[tuple[str, Profile]]) -> list[str]:
    shares: dict[str, float] = defaultdict(float)
    for _, profile in profiles:
        for row in profile.rows:
            shares[row.operation] += row.seconds / profile.seconds
    return sorted(shares, key=lambda operation: -shares[operation])


def panels(figure: Figure, profiles: list[tuple[str, Profile]]) -> Iterator[tuple[Axes, Axes, Profile]]:
    figure.subplots_adjust(hspace=0.45, wspace=0.3, top=0.95, bottom=0.05, left=0.05, right=0.99)
    for index, (label, profile) in enumerate(profiles):
        left, right = (figure.add_subplot(len(profiles), 2, 2 * index + side) for side in (1, 2))
        left.annotate(
            literal(label),
            (0, 0),
            (0, -46),
            xycoords="axes fraction",
            textcoords="offset points",
            weight="bold",
        )
        yield left, right, profile


def add_legend(figure: Figure) -> None:
    entries: dict[str, Artist] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    figure.axes[1].legend(
        entries.values(), entries, loc="upper left", bbox_to_anchor=(1.03, 1), frameon=False, fontsize="small"
    )


def levels_chart(runs: list[Run]) -> Figure:
    profiles = labelled_profiles(runs)
    operations = operations_by_time(profiles)
    figure = new_figure(3.3 * len(profiles))
    for absolute, relative, profile in panels(figure, profiles):
        levels = list(dict.fromkeys(extent_text(row.n) for row in profile.rows))
        seconds: dict[tuple[str, str], float] = defaultdict(float)
        for row in profile.rows:
            seconds[extent_text(row.n), row.operation] += row.seconds
        totals = [sum(seconds[level, operation] for operation in operations) for level in levels]
        for axes, scales in ((absolute, [1e3] * len(levels)), (relative, [100 / (t or 1) for t in totals])):
            starts = [0.0] * len(levels)
            for index, operation in enumerate(operations):
                widths = [
                    scale * seconds[level, operation] for level, scale in zip(levels, scales, strict=True)
                ]
                lap, colour = divmod(index, len(COLOURS))
                bars = axes.barh(levels, widths, left=starts, color=COLOURS[colour], label=literal(operation))
                for bar in bars:
                    bar.set(hatch=HATCHES[lap % len(HATCHES)], edgecolor="white", linewidth=0)
                starts = [start + width for start, width in zip(starts, widths, strict=True)]
            axes.invert_yaxis()
        for place, total in enumerate(totals):
            absolute.text(1e3 * total, place, f" {total / profile.seconds:.1%}", va="center", size="small")
        absolute.set(
            xlabel="Time in one solve (ms)", ylabel="Level (cells a side)", xlim=(0, 1.25e3 * max(totals))
        )
        relative.set(xlabel="Share of the level's time (%)", xlim=(0, 100))
        relative.tick_params(labelleft=False)
    add_legend(figure)
    return figure


def logarithmic_steps(first: float, last: float) -> list[float]:
    return [first * (last / first) ** (step / 200) for step in range(201)]


def draw_roofs(arithmetic: Axes, latency: Axes, profile: Profile) -> None:
    for (backend, top), style in zip(profile.ceilings.items(), cycle(("-", "--"))):
        label = literal(f"{backend} ceiling")
        ratios, sizes = logarithmic_steps(1 / 32, 64), logarithmic_steps(*latency.get_xlim())
        rates = [min(top.flops_per_s, ratio * top.bytes_per_s) for ratio in ratios]
        arithmetic.plot(ratios, rates, style, color="0.4", label=label)
        rates = [size / max(top.launch_seconds, size / top.bytes_per_s) for size in sizes]
        latency.plot(sizes, rates, style, color="0.4")


def roofline_chart(runs: list[Run]) -> Figure:
    profiles = labelled_profiles(runs)
    operations = operations_by_time(profiles)
    figure = new_figure(3.3 * len(profiles))
    for arithmetic, latency, profile in panels(figure, profiles):
        arithmetic.set(xlabel="Arithmetic intensity (flop/B)", ylabel="Rate of a rank (flop/s)")
        latency.set(xlabel="Bytes in one call", ylabel="Bandwidth of a rank (B/s)")
        for axes in (arithmetic, latency):
            axes.set(xscale="log", yscale="log", axisbelow=True)
            axes.grid(color="0.9")
            for axis in (axes.xaxis, axes.yaxis):
                axis.set_major_formatter(EngFormatter())
                axis.set_minor_formatter(NullFormatter())
        arithmetic.xaxis.set_major_formatter("{x:g}")
        for operation, colour, marker in zip(operations, cycle(COLOURS), cycle(MARKERS)):
            rows = [row for row in profile.rows if row.operation == operation and row.in_memory]
            if not rows:
                continue
            sizes, rates = [row.bytes / row.calls for row in rows], [row.bytes / row.seconds for row in rows]
            latency.plot(sizes, rates, marker, color=colour, markersize=5, label=literal(operation))
            if rows[0].n == profile.rows[0].n and rows[0].flops:
                finest = rows[0]
                arithmetic.plot(
                    finest.flops / finest.bytes, finest.flops / finest.seconds, marker, color=colour
                )
        draw_roofs(arithmetic, latency, profile)
        for axes, text in ((arithmetic, "Finest level"), (latency, "Every level")):
            axes.text(0.97, 0.03, text, transform=axes.transAxes, ha="right", size="small")
    add_legend(figure)
    return figure
