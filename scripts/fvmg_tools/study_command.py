"""The command line of scripts/study."""

import argparse
import re
import shlex
import shutil
import sys
from pathlib import Path

from . import local, points, slurm
from .errors import EXIT_FAILED, InputError
from .extents import Extent
from .points import Point
from .study import Study

BUILT_PROGRAM = Path(__file__).resolve().parents[2] / "build" / "fvmg"
# Once installed, this command lies beside the program.
PROGRAM = BUILT_PROGRAM if BUILT_PROGRAM.exists() else Path(sys.argv[0]).absolute().with_name("fvmg")
MAX_COUNT = 1 << 20


def count(text: str) -> int:
    if not re.fullmatch("[0-9]{1,7}", text) or not 1 <= int(text) <= MAX_COUNT:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 to {MAX_COUNT}")
    return int(text)


def extent(text: str) -> Extent:
    widths = text.lower().split("x")
    if len(widths) not in (1, 3):
        raise argparse.ArgumentTypeError(f"'{text}' is not a size, such as 64 or 64x64x128")
    x, y, z = map(count, (widths * 3)[:3])
    return x, y, z


def command_line() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="study", description="Runs fvmg at each point of a study.")
    kinds = parser.add_subparsers(dest="kind", required=True)

    def add_kind(name: str, summary: str, scaling: bool) -> argparse.ArgumentParser:
        epilog = "Options after -- go to every run of fvmg. The same command again resumes the study."
        kind = kinds.add_parser(name, help=summary, description=summary, epilog=epilog, allow_abbrev=False)
        kind.set_defaults(scaling=scaling)
        add = kind.add_argument
        add("folder", type=Path, help="where the result files and logs go")
        if scaling:
            add("--ranks", type=count, nargs="+", required=True, help="the rank counts")
            # Left to itself, fvmg would use the whole node at every rank count.
            add("--threads", type=count, default=1, help="threads of a rank (1)")
        else:
            add("--ranks", type=count, default=1, help="ranks of each run (1)")
            add("--threads", type=count, help="threads of a rank (by default, fvmg chooses)")
        add("--program", default=str(PROGRAM), help="the fvmg to run (build/fvmg, or the installed one)")
        add("--launcher", type=shlex.split, help="the words before -n RANKS (mpirun, or srun in a job)")
        where = kind.add_mutually_exclusive_group().add_argument
        where("--timeout", type=count, metavar="SECONDS", help="give up on a point after this long")
        where("--slurm", type=Path, metavar="PREAMBLE", help="write jobs that start with this file's text")
        return kind

    add = add_kind("strong", "one problem on more and more ranks", scaling=True).add_argument
    add("--n", type=extent, required=True, help="the size of the whole problem")
    add = add_kind("weak", "the same cells for each of more and more ranks", scaling=True).add_argument
    add("--n", type=extent, required=True, help="the size of one rank's part")
    add = add_kind("sizes", "one run for each size", scaling=False).add_argument
    add("--n", type=extent, nargs="+", required=True, help="the sizes")
    add = add_kind("scan", "one run for each value of an option", scaling=False).add_argument
    add("--option", required=True, help="its name without the dashes, as in cpu-threshold")
    add("--values", nargs="+", required=True, help="its values")
    return parser


def plan(given: argparse.Namespace) -> list[Point]:
    match given.kind:
        case "strong":
            return points.strong_scaling(given.n, given.ranks)
        case "weak":
            return points.weak_scaling(given.n, given.ranks)
        case "sizes":
            return points.size_sweep(given.n, given.ranks)
        case _:
            return points.option_scan(given.option.lstrip("-"), given.values, given.ranks)


def refuse_clashes(point: Point, options: list[str]) -> None:
    flags = [option.partition("=")[0] for option in (*point.options, *options)]
    if flags[0] in flags[1:]:
        raise InputError(f"the study sets {flags[0]} itself, so it cannot also follow --")
    for flag in ("--json", "--dry-run", "--ranks"):
        if flag in flags:
            raise InputError(
                f"fvmg's {flag} has no place in a study, which writes a result file for each run"
            )


def find_program(name: str, advice: str) -> Path:
    found = shutil.which(name)
    if not found:
        raise InputError(f"cannot run {name}; {advice}")
    return Path(found).absolute()


def choose_launcher(given: argparse.Namespace) -> list[str]:
    if given.slurm:
        return given.launcher or ["srun"]
    # A lone rank starts without mpirun, which would bind all its threads to one core.
    launcher: list[str] = given.launcher or (["mpirun"] if given.scaling or given.ranks > 1 else [])
    if launcher:
        find_program(launcher[0], "name your MPI launcher with --launcher")
    return launcher


def main(arguments: list[str]) -> int:
    divide = arguments.index("--") if "--" in arguments else len(arguments)
    parser = command_line()
    given, unknown = parser.parse_known_args(arguments[:divide])
    if unknown:
        raise InputError(f"{shlex.join(unknown)}: not an option of this study; those for fvmg go after --")
    options = arguments[divide + 1 :]
    planned = plan(given)
    refuse_clashes(planned[0], options)
    preamble = slurm.read_preamble(given.slurm) if given.slurm else None
    program = find_program(given.program, "build it, or name another with --program")
    study = Study(given.folder.absolute(), program, choose_launcher(given), given.threads, options)

    pending = study.prepare(planned)
    print(f"{len(pending)} of {len(planned)} points to run in {given.folder}", flush=True)
    if preamble:
        print(f"Submit them with {shlex.quote(str(slurm.write_jobs(study, pending, preamble)))}")
        return 0
    failed = local.run_points(study, pending, given.timeout)
    if failed:
        print(f"Failed: {', '.join(point.name for point in failed)}. The same command tries them again.")
    return EXIT_FAILED if failed else 0
