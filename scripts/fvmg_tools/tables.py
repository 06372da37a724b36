"""Runs as a CSV or Markdown table, with a row for each size."""

import csv
import io
import re

from .extents import extent_text
from .runs import Run, Setting, Size
from .series import MATHEMATICS, differing, traits_of

Row = dict[str, Setting]
YES_OR_NO = {True: "yes", False: "no", None: None}


def row_of(run: Run, size: Size, options: list[str]) -> Row:
    return {
        "file": str(run.path),
        "program": run.program,
        "device": run.device,
        "ranks": run.ranks,
        "threads": run.threads,
        **{name: run.options.get(name) for name in options},
        "n": extent_text(size.n),
        "dof": size.dof,
        "iterations": len(size.history) or None,
        "seconds": size.seconds,
        "dof_per_s": size.dof_per_s,
        "valid": YES_OR_NO[run.valid],
        "official": YES_OR_NO[run.official],
    }


def rows_of(runs: list[Run], always: tuple[str, ...] = ()) -> list[Row]:
    """Any option in which the runs differ has a column, so that unlike rows never look alike."""
    different = differing([traits_of(run) for run in runs])
    options = [name for name in different if any(name in run.options for run in runs)]
    columns = [name for name in dict.fromkeys([*always, *options]) if name not in ("n", "ranks")]
    return [row_of(run, size, columns) for run in runs for size in run.sizes]


def csv_cell(value: Setting) -> Setting:
    # A spreadsheet runs text that starts like this as a formula.
    return f"'{value}" if isinstance(value, str) and re.match(r"\s*[=+\-@]|[\t\r]", value) else value


def csv_table(runs: list[Run]) -> str:
    rows = rows_of(runs, always=MATHEMATICS)
    text = io.StringIO()
    csv.writer(text).writerows(map(csv_cell, line) for line in [rows[0], *(row.values() for row in rows)])
    return text.getvalue()


def markdown_cell(value: Setting) -> str:
    if isinstance(value, float):
        return f"{value:.4g}"
    text = "" if value is None else " ".join(str(value).split())
    return re.sub(r"[\\`*\[\]<>|&~$]|\b_|_\b", r"\\\g<0>", text)


def markdown_table(runs: list[Run]) -> str:
    rows = rows_of(runs)
    lines = [rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)]
    return "".join(f"| {' | '.join(map(markdown_cell, line))} |\n" for line in lines)
