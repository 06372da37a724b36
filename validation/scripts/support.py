"""Runs the commands as a user does, and makes their inputs."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "docs" / "studies"
# As version 1.0 wrote it. The examples are made anew, but this must always open.
RELEASED_RESULT = Path(__file__).with_name("released_result.json")
PROGRAM = Path(os.environ.get("FVMG_PROGRAM", ROOT / "build" / "fvmg")).absolute()


def tool_command(name, *arguments, packages=True):
    return [sys.executable, *([] if packages else ["-S"]), str(ROOT / "scripts" / name), *map(str, arguments)]


def run(command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False, **options)


def assert_refused(process, *causes):
    assert process.returncode == 2
    assert "Traceback" not in process.stderr
    for cause in causes:
        assert str(cause) in process.stderr


def load(path):
    return json.loads(path.read_text())


def executable(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def result_file(path, n=(64, 64, 64), rate=1e7, ranks=1, options=None, **top_level):
    """A result file with these changes. Its coarser sizes have a half and a quarter of the rate."""
    document = load(RELEASED_RESULT) | top_level
    document["options"] |= {"n": n, "ranks": ranks} | (options or {})
    document["ranks"] *= ranks
    for level, size in enumerate(document["results"]):
        size["n"] = [width >> level for width in n]
        size["dof_per_s"] = rate / 2**level if document["valid"] else None
    path.write_text(json.dumps(document))
    return path


def hpgmg_log(solve="FMGSolve... f-cycle     norm=1.0e-04  rel=2.0e-03  done\n", suffix=""):
    scores = "".join(
        f"  h={1 / n:.15e}  DOF={n**3:.15e}  time={n**3 / rate:.6f}  DOF/s={rate:.3e}  MPI=8  OMP=4{suffix}\n"
        for n, rate in ((96, 4e8), (48, 2e8), (24, 5e7))
    )
    return f"HPGMG-FV Benchmark\n{scores}{solve * 3}  h={1 / 96:.15e}  ||error||={1e-6:.15e}\n  order=3.900\n"
