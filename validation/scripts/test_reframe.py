"""The ReFrame test, under ReFrame itself."""

import os
import sys
from pathlib import Path

from support import PROGRAM, ROOT, load, run


def reframe(options):
    return run(
        [
            Path(sys.executable).with_name("reframe"),
            *("-c", ROOT / "scripts/reframe/fvmg_check.py", "--run", "--report-file", "report.json"),
            *("-S", f"program={PROGRAM}", "-S", f"options=--backend cpu --seconds 0 {options}"),
        ],
        env=os.environ | {"HOME": str(Path.cwd())},
    )


def test_a_valid_run_passes_with_its_three_scores():
    process = reframe("--n 16")
    assert process.returncode == 0, process.stdout
    case = load(Path("report.json"))["runs"][0]["testcases"][0]
    scores = {name.split(":")[-1]: values[0] for name, values in case["perfvalues"].items()}
    assert list(scores) == ["h", "2h", "4h"]
    assert all(score > 0 for score in scores.values())


def test_a_stalled_run_fails():
    process = reframe("--n 16 --cycle v --max-iterations 1")
    assert process.returncode == 1
    assert "fvmg exited with status 1" in process.stdout
