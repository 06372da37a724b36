"""Reads the files and folders that the user names, and says what a reader of their scores should know."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from . import hpgmg_log
from .errors import InputError
from .result_file import read_result_file
from .runs import Run


def read_path(path: Path) -> list[Run]:
    if not path.is_dir():
        return [read_result_file(path) if path.suffix.lower() == ".json" else hpgmg_log.read_hpgmg_log(path)]
    # Not the hidden files, such as those that macOS adds to an archive.
    files = sorted(path.glob("[!.]*.json"))
    if not files:
        raise InputError(f"{path}: no result files (*.json) in this folder")
    return [replace(read_result_file(file), folder=path) for file in files]


def caveats(run: Run) -> Iterator[str]:
    if not run.valid:
        yield "an invalid run, so it has no score"
    if not run.complete:
        yield "an interrupted run, with only the sizes that it finished"
    if not run.optimised:
        yield "the build was not optimised, so its timings mean nothing"
    if run.program == hpgmg_log.PROGRAM:
        yield "the log does not state its order or smoother; taken as order 4 with GSRB"


def read_runs(paths: list[Path]) -> list[Run]:
    runs = list({run.path.resolve(): run for path in paths for run in read_path(path)}.values())
    for run in runs:
        for caveat in caveats(run):
            print(f"note: {run.path}: {caveat}", file=sys.stderr)
    return [run for run in runs if run.sizes]
