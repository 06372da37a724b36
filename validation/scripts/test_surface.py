"""scripts/surface, with the real program at small sizes, and its arithmetic on made-up timings."""

import json
from pathlib import Path

import pytest

from fvmg_tools.surface import PARTS, Case, timing_of
from support import PROGRAM, assert_refused, executable, run, tool_command

CUBE = (10, 10, 10)


def surface(*arguments, program=f"{PROGRAM}_surface"):
    return run(tool_command("surface", *arguments, "--seconds", 0, "--program", program, packages=False))


def line(seconds):
    rows = [
        {"name": "smooth", "seconds": 0.5, "bytes": 400_000},
        {"name": "bottom", "seconds": seconds - 0.5, "bytes": 100_000},
    ]
    return {"dof": 1000, "seconds": seconds, "setup_seconds": 3, "bytes_per_s": 1e6, "rows": rows}


def printing(*lines, status=0):
    text = "".join(f"echo '{json.dumps(found)}'\n" for found in lines)
    return executable(Path("program").absolute(), f"{text}exit {status}")


def test_every_part_runs_and_a_size_that_cannot_is_skipped():
    process = surface("cpu", "--n", 48, "--sizes", 16, 430, "--ranks", 2)
    assert process.returncode == 0
    table, summary = process.stdout.split("The slowest of each part")
    assert {row.split()[0] for row in summary.strip().splitlines()[1:-1]} == {"official", *PARTS}
    for case in (
        "--order 2 --smoother jacobi",
        "--box 32",
        "96x48x24",
        "host-arrays",
        "on 2 ranks",
        "430: skipped",
    ):
        assert case in table
    official = table.splitlines()[1].split()
    assert 500 < float(official[4]) < 1000  # bytes a DOF: 510 with fused sweeps, and 760 without


def test_a_case_is_held_against_its_own_bytes():
    timing = timing_of(Case("sizes", CUBE), line(2))
    assert (timing.dof_per_s, timing.bytes_per_dof, timing.share, timing.setup_solves) == (
        500,
        500,
        0.25,
        1.5,
    )
    assert timing.worst == "bottom, 70%"
    assert timing_of(Case("ranks", CUBE, ranks=4), line(2)).bytes_per_dof == 2000
    with_arrays = timing_of(Case("arrays", CUBE, kind="host-arrays"), line(1) | {"seconds": 4})
    assert (with_arrays.bytes_per_dof, with_arrays.worst) == (532, "the caller's arrays, 74%")


def test_only_a_case_well_behind_the_official_one_is_flagged():
    process = surface(
        "cuda", "--parts", "sizes", "--sizes", 8, 12, program=printing(line(1), line(1.2), line(2))
    )
    table, summary = process.stdout.split("The slowest of each part")
    assert ["SLOW" in row for row in table.strip().splitlines()[1:]] == [False, False, True]
    assert "--n 12 " in summary.splitlines()[1]


@pytest.mark.parametrize(("last", "cause"), [([{"failed": "it is wrong"}], "it is wrong"), ([], "status 7")])
def test_a_failure_is_named_and_has_no_rate(last, cause):
    process = surface("cpu", "--parts", "sizes", "--sizes", 8, program=printing(line(1), *last, status=7))
    assert process.returncode == 1
    assert any("--n 8: failed" in row and cause in row for row in process.stdout.splitlines())


@pytest.mark.parametrize("arguments", ["gpu", "cpu --parts colours", "cpu --n 0", "cpu --launcher absent"])
def test_bad_input_is_refused(arguments):
    assert_refused(surface(*arguments.split()), arguments.split()[-1])
