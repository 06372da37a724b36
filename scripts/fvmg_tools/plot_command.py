"""The command line of scripts/plot."""

import argparse
from pathlib import Path

from . import series, tables
from .errors import InputError
from .inputs import read_runs
from .runs import Run

TITLES = {
    "size": "Rate against problem size",
    "time": "Rate against time to solution",
    "strong": "Strong scaling",
    "weak": "Weak scaling",
    "scan": "Rate against an option",
    "convergence": "Convergence",
    "machines": "Machines side by side",
    "profile": "Time by level and operation",
    "roofline": "Roofline",
}


def command_line() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="plot", description="Draws charts and writes tables of fvmg runs.")
    kinds = parser.add_subparsers(dest="kind", required=True)
    for name, summary in (TITLES | {"table": "A row for each size of each run"}).items():
        add = kinds.add_parser(name, help=summary, description=summary).add_argument
        add("inputs", type=Path, nargs="+", help="result files, folders of them, and logs of hpgmg-fv")
        if name == "table":
            add("-o", "--output", type=Path, help="a .csv or .md file (by default, Markdown is printed)")
            continue
        add("-o", "--output", type=Path, required=True, help="a .png, .svg or .pdf file")
        add("--title", default=summary, help="the chart's heading")
        if name != "convergence":
            add("--mixed", action="store_true", help="compare runs of different mathematics")
        if name == "scan":
            add("--option", required=True, help="its name without the dashes, as in cpu-threshold")
    return parser


def format_of(output: Path, formats: tuple[str, ...]) -> str:
    suffix = output.suffix.lower().removeprefix(".")
    if suffix not in formats:
        raise InputError(f"{output}: the name must end in one of .{', .'.join(formats)}")
    return suffix


def write_table(runs: list[Run], output: Path | None) -> None:
    if not output:
        print(tables.markdown_table(runs), end="")
    elif format_of(output, ("csv", "md")) == "csv":
        # Without the byte-order mark, Excel does not read it as UTF-8.
        output.write_bytes(tables.csv_table(runs).encode("utf-8-sig", errors="replace"))
    else:
        output.write_bytes(tables.markdown_table(runs).encode(errors="replace"))


def comparable_scores(runs: list[Run], given: argparse.Namespace) -> list[Run]:
    scored = [run for run in runs if run.valid]
    if not scored:
        raise InputError("none of the runs is valid, so there is no score to draw")
    if not given.mixed:
        series.require_same_mathematics(
            scored, but_for=series.with_consequences(given.option) if given.kind == "scan" else ()
        )
    return scored


def write_chart(runs: list[Run], given: argparse.Namespace) -> None:
    file_format = format_of(given.output, ("png", "svg", "pdf"))
    if given.kind != "convergence":
        runs = comparable_scores(runs, given)
    try:
        from . import charts, profile_charts  # here, so that tables need no matplotlib
    except ModuleNotFoundError as error:
        raise InputError(f"{error}. Charts need: python3 -m pip install matplotlib") from error
    match given.kind:
        case "size":
            figure = charts.size_chart(runs)
        case "time":
            figure = charts.time_chart(runs)
        case "strong" | "weak":
            figure = charts.scaling_chart(runs, weak=given.kind == "weak")
        case "scan":
            figure = charts.scan_chart(runs, given.option)
        case "convergence":
            figure = charts.convergence_chart(runs)
        case "profile":
            figure = profile_charts.levels_chart(runs)
        case "roofline":
            figure = profile_charts.roofline_chart(runs)
        case _:
            figure = charts.machines_chart(runs)
    given.output.write_bytes(charts.render(figure, given.title, series.shared_mathematics(runs), file_format))


def main(arguments: list[str]) -> int:
    given = command_line().parse_args(arguments)
    runs = read_runs(given.inputs)
    if not runs:
        raise InputError("none of the runs finished a size")
    if given.kind == "table":
        write_table(runs, given.output)
    else:
        write_chart(runs, given)
    return 0
