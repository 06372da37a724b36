"""scripts/check-bytes: what the finest level's kernels move, over what the byte model says."""

import argparse
import csv
import shlex
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

from .errors import EXIT_FAILED, InputError, read_text
from .result_file import read_result_file
from .study_command import PROGRAM, find_program

TOLERANCE = 0.15
METRICS = ("dram__bytes_read.sum", "dram__bytes_write.sum")
# It must leave the card's clocks and caches as a solve has them.
NCU_OPTIONS = (
    "--nvtx --print-nvtx-rename kernel --cache-control none --clock-control none --print-units base --csv"
)


def run(command: list[str]) -> None:
    process = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if process.returncode != 0:
        raise InputError(f"{shlex.join(command)} failed:\n{process.stderr.strip()}")


def modelled_bytes(result: Path) -> dict[str, float]:
    """By the name of each NVTX range."""
    size = read_result_file(result).sizes[0]
    rows = size.profile.rows if size.profile else []
    level = "x".join(map(str, size.n))
    return {f"{row.operation} {level}": row.bytes for row in rows if row.n == size.n and row.in_memory}


def counted_bytes(log: Path) -> dict[str, float]:
    counted: dict[str, float] = defaultdict(float)
    for row in csv.DictReader(line for line in read_text(log).splitlines() if line.startswith('"')):
        if row["Kernel Name"]:  # which the row of units lacks
            counted[row["Kernel Name"].split("/")[0]] += sum(float(row[m].replace(",", "")) for m in METRICS)
    if not counted:
        raise InputError(f"ncu counted no kernel; it needs a build with NVTX, and a GPU:\n{read_text(log)}")
    return counted


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="check-bytes", description=__doc__, epilog="Other options go to fvmg.", allow_abbrev=False
    )
    parser.add_argument("--program", default=str(PROGRAM), help="the fvmg to run (build/fvmg)")
    given, options = parser.parse_known_args(arguments)
    program = find_program(given.program, "build it, or name another with --program")
    fvmg = [str(program), "--profile", "--seconds=0", "--warmup=0", *options]
    ncu = [str(find_program("ncu", "it is Nsight Compute's, and must be on the PATH")), *NCU_OPTIONS.split()]

    with tempfile.TemporaryDirectory() as folder:
        result, log = Path(folder, "result.json"), Path(folder, "ncu.csv")
        run([*fvmg, f"--json={result}"])
        model = modelled_bytes(result)
        ranges = [word for name in model for word in ("--nvtx-include", f"{name}/")]
        run([*ncu, *ranges, "--metrics", ",".join(METRICS), "--page", "raw", "--log-file", str(log), *fvmg])
        counted = counted_bytes(log)

    rows = [(name, model[name], counted[name]) for name in model]
    rows.append(("the level", sum(model.values()), sum(counted.values())))
    print(f"{'':<32}{'model GB':>10}{'DRAM GB':>10}{'excess':>8}")
    for name, least, moved in rows:
        print(f"{name:<32}{least / 1e9:>10.3f}{moved / 1e9:>10.3f}{moved / least - 1:>8.0%}")
    return EXIT_FAILED if abs(sum(counted.values()) / sum(model.values()) - 1) > TOLERANCE else 0
