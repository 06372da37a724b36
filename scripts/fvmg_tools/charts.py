"""Draws curves. The only module that needs matplotlib."""

import io
import textwrap
from itertools import cycle

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator, NullFormatter, NullLocator

from . import curves
from .curves import Curve
from .runs import Run

# Okabe and Ito's colours, which stay distinct with colour blindness, less their faint yellow. Markers repeat
# the distinction for print, and their count differs so that the pairs do not come round together.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#000000", "#CC79A7", "#E69F00", "#56B4E9")
MARKERS = "os^Dv*PX"
RATE = "Rate (DOF/s)"
WIDTH_INCHES = 7.5


def literal(text: str, width: int = 100) -> str:
    # Between two dollar signs, matplotlib would read a formula.
    return textwrap.fill(text, width).replace("$", r"\$")


def new_figure(height_inches: float = 4.2) -> Figure:
    return Figure(figsize=(WIDTH_INCHES, height_inches), dpi=110)


def draw(axes: Axes, lines: list[Curve], x_label: str, y_label: str, joined: bool = True) -> None:
    for curve, colour, marker in zip(lines, cycle(COLOURS), cycle(MARKERS)):
        axes.plot(
            curve.x,
            curve.y,
            color=colour,
            marker=marker,
            markevery=1 + len(curve.x) // 40,
            linestyle="-" if joined else "none",
            label=literal(curve.label),
        )
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.grid(color="0.9")


def add_legend(axes: Axes) -> None:
    # Below the axes, where it hides no data however many series there are.
    axes.legend(loc="upper left", bbox_to_anchor=(0, -0.16), frameon=False, fontsize="small", borderaxespad=0)


def logarithmic_rate(axes: Axes) -> None:
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
    axes.yaxis.set_major_formatter(EngFormatter())
    axes.yaxis.set_minor_formatter(NullFormatter())


def rate_chart(lines: list[Curve], x_label: str) -> Figure:
    figure = new_figure()
    axes = figure.add_subplot(xscale="log")
    draw(axes, lines, x_label, RATE)
    logarithmic_rate(axes)
    add_legend(axes)
    return figure


def size_chart(runs: list[Run]) -> Figure:
    return rate_chart(curves.rate_against_size(runs), "Problem size (DOF)")


def time_chart(runs: list[Run]) -> Figure:
    return rate_chart(curves.rate_against_time(runs), "Time to solution (s)")


def scaling_chart(runs: list[Run], weak: bool) -> Figure:
    lines = curves.rate_against_ranks(runs, weak)
    figure = new_figure(3.8)
    figure.subplots_adjust(wspace=0.3)
    rate, efficiency = (figure.add_subplot(1, 2, panel, xscale="log") for panel in (1, 2))
    draw(rate, lines, "MPI ranks", RATE)
    draw(efficiency, [curves.efficiency(line) for line in lines], "MPI ranks", "Parallel efficiency (%)")
    for index, ideal in enumerate(map(curves.ideal_scaling, lines)):
        rate.plot(ideal.x, ideal.y, ":", color="0.4", label=None if index else ideal.label)
    logarithmic_rate(rate)
    efficiency.axhline(100, linestyle=":", color="0.4")
    efficiency.set_ylim(0, 1.05 * efficiency.get_ylim()[1])
    counts = sorted({ranks for line in lines for ranks in line.x})
    counts = counts[:: 1 + len(counts) // 8]
    for axes in (rate, efficiency):
        axes.set_xticks(counts, [str(ranks) for ranks in counts])
        axes.xaxis.set_minor_locator(NullLocator())
    add_legend(rate)
    return figure


def scan_chart(runs: list[Run], option: str) -> Figure:
    values, lines = curves.rate_against_option(runs, option)
    figure = new_figure()
    axes = figure.add_subplot()
    draw(
        axes, lines, literal(f"--{option}"), RATE, joined=not any(isinstance(value, str) for value in values)
    )
    axes.set_xticks(range(len(values)), [literal("unset" if v is None else str(v), 16) for v in values])
    axes.set_xlim(-0.5, len(values) - 0.5)
    axes.set_ylim(0, 1.1 * max(max(line.y) for line in lines))
    axes.yaxis.set_major_formatter(EngFormatter())
    add_legend(axes)
    return figure


def convergence_chart(runs: list[Run]) -> Figure:
    figure = new_figure()
    axes = figure.add_subplot(yscale="log")
    draw(
        axes,
        curves.residual_histories(runs),
        "Iteration",
        r"Relative residual $\|f-Au\|_\infty/\|f\|_\infty$",
    )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    add_legend(axes)
    return figure


def machines_chart(runs: list[Run]) -> Figure:
    labels, rates = zip(*curves.largest_size_rates(runs), strict=True)
    figure = new_figure(1 + 0.7 * len(rates))
    axes = figure.add_subplot(xlabel=RATE)
    bars = axes.barh(range(len(rates)), rates, color=COLOURS[0], height=0.6)
    axes.bar_label(bars, [EngFormatter(places=2)(rate) for rate in rates], padding=4)
    axes.set_yticks(range(len(rates)), [literal(label, 40) for label in labels], fontsize="small")
    axes.invert_yaxis()
    axes.margins(x=0.15)
    axes.xaxis.set_major_formatter(EngFormatter())
    return figure


def render(figure: Figure, title: str, subtitle: str, file_format: str) -> bytes:
    # Offsets in points keep the headings in place at any height of figure.
    for text, size, rise in ((title, "large", 34), (subtitle, "small", 8)):
        figure.axes[0].annotate(
            literal(text, 90),
            (0, 1),
            (0, rise),
            xycoords="axes fraction",
            textcoords="offset points",
            fontsize=size,
        )
    image = io.BytesIO()
    figure.savefig(image, format=file_format, bbox_inches="tight")
    return image.getvalue()
