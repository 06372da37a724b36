"""The command line of scripts/surface, and its table."""

import argparse
import json
import shlex
import subprocess
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from .errors import EXIT_FAILED
from .extents import extent_text
from .local import stop
from .study_command import BUILT_PROGRAM, count, extent, find_program
from .surface import PARTS, SIZES, Case, Timing, cases_of, timing_of

SLOW = 0.8  # of the official case's share
COLUMNS = "{:<11}{:<47}{:>10}{:>7}{:>7}{:<6}{:>9}{:>8}  {}"


def seconds(text: str) -> float:
    if not 0 <= float(text) <= 3600:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number from 0 to 3600")
    return float(text)


def command_line() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="surface", description="Times every kind of case against the byte model.", allow_abbrev=False
    )
    add = parser.add_argument
    add("backends", nargs="+", choices=("cpu", "cuda", "hip"), help="the back ends to time, in turn")
    add("--parts", nargs="+", choices=PARTS, default=PARTS, help="what to vary (everything)")
    add("--seconds", type=seconds, default=0.2, help="the least time of each case's solves (0.2)")
    add("--n", type=count, help="the width of every case but the sizes (256 on the CPU, 512 on a GPU)")
    add("--sizes", type=extent, nargs="+", default=[(n, n, n) for n in SIZES], help="(32 to 640)")
    add("--ranks", type=count, nargs="+", default=[2, 4], help="the rank counts (2 4)")
    add("--launcher", type=shlex.split, default="mpirun --bind-to none", help="the words before -n RANKS")
    add("--program", default=f"{BUILT_PROGRAM}_surface", help="what runs the cases (build/fvmg_surface)")
    return parser


def run_cases(cases: list[Case], backend: str, given: argparse.Namespace) -> Iterator[tuple[Case, Any]]:
    """Starts the program once for each rank count, and gives each case's line as it comes."""
    for ranks, group in groupby(sorted(cases, key=lambda case: case.ranks), lambda case: case.ranks):
        batch = list(group)
        common = f"--backend {backend} --seconds {given.seconds}"
        texts = [f"{case.kind} --n {extent_text(case.n)} {common} {case.options}".strip() for case in batch]
        launch = [*given.launcher, "-n", str(ranks)] if ranks > 1 else []
        command = [*launch, given.program, *texts]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
            try:
                lines = (json.loads(line) for line in process.stdout or () if line.startswith(b"{"))
                for case in batch:
                    found = next(lines, None)
                    yield case, found or {"failed": f"the program ended with status {process.wait()}"}
                    if not found:
                        return
                process.communicate()
            finally:
                stop(process)


def row_of(timing: Timing, official: Timing) -> str:
    return COLUMNS.format(
        timing.case.part,
        timing.case.name,
        f"{timing.dof_per_s:.3e}",
        f"{timing.bytes_per_dof:.0f}",
        f"{timing.share:.0%}",
        " SLOW" if timing.share < SLOW * official.share else "",
        f"{timing.setup_seconds:.3f}",
        f"{timing.setup_solves:.1f}",
        timing.worst,
    )


def summary_of(timings: list[Timing]) -> Iterator[str]:
    slowest = {timing.case.part: timing for timing in sorted(timings, key=lambda timing: -timing.share)}
    yield "The slowest of each part, worst first:"
    for timing in sorted(slowest.values(), key=lambda timing: timing.share):
        yield row_of(timing, timings[0])
    longest = max(timings, key=lambda timing: timing.setup_solves)
    yield f"The longest set-up is that of {longest.case.name}: {longest.setup_solves:.1f} solves"


def time_backend(backend: str, given: argparse.Namespace) -> bool:
    """Returns whether no case failed."""
    width = given.n or (256 if backend == "cpu" else 512)
    cases = [Case("official", (width, width, width))]
    for part in dict.fromkeys(given.parts):
        cases += cases_of(part, width, backend != "cpu", given.sizes, given.ranks)
    print(
        COLUMNS.format(backend, "case", "DOF/s", "B/DOF", "stream", "", "set-up s", "solves", "largest loss")
    )
    timings, passed = [], True
    for case, found in run_cases(cases, backend, given):
        if "rows" in found:
            timings.append(timing_of(case, found))
            print(row_of(timings[-1], timings[0]), flush=True)
            continue
        ((outcome, why),) = found.items()
        print(f"{case.part:<11}{case.name}: {outcome}, as {why}", flush=True)
        if case.part == "official":
            return False
        passed &= outcome == "skipped"
    print("", *summary_of(timings), "", sep="\n")
    return passed


def main(arguments: list[str]) -> int:
    given = command_line().parse_args(arguments)
    given.program = str(find_program(given.program, "build it, or name another with --program"))
    if "ranks" in given.parts:
        find_program(given.launcher[0] if given.launcher else "", "name your MPI launcher with --launcher")
    failures = sum(not time_backend(backend, given) for backend in given.backends)
    return EXIT_FAILED if failures else 0
