"""scripts/check-bytes, with the real program on the CPU and an imitation of ncu's CSV."""

import os
from pathlib import Path

import pytest

from support import PROGRAM, assert_refused, executable, run, tool_command

HEADER = """==PROF== Connected
"ID","Kernel Name","dram__bytes_read.sum","dram__bytes_write.sum"
"","","byte","byte"
"""
BYTES_A_CELL = {"smooth": 480, "restrict residual": 41, "residual": 40, "interpolate": 26, "restrict": 9}


def check_bytes(log, monkeypatch):
    Path("log").write_text(log)
    executable(Path("ncu"), 'echo "$@" > arguments; until [ "$1" = --log-file ]; do shift; done; cp log "$2"')
    monkeypatch.setenv("PATH", f"{Path.cwd()}:{os.environ['PATH']}")
    options = ("--n", 16, "--backend", "cpu", "--kernels", "plain")
    return run(tool_command("check-bytes", "--program", PROGRAM, *options, packages=False))


@pytest.mark.parametrize(("factor", "excess", "status"), [(1.1, "10%", 0), (1.2, "20%", 1), (0.8, "-20%", 1)])
def test_the_kernels_of_each_range_add_up_against_the_model(factor, excess, status, monkeypatch):
    quarters = {name: f"{factor * each * 16**3 / 4:,.0f}" for name, each in BYTES_A_CELL.items()}
    kernels = "".join(
        f'"0","{name} 16x16x16/void f<a, b>()","{q}","{q}"\n' * 2 for name, q in quarters.items()
    )
    process = check_bytes(HEADER + kernels, monkeypatch)
    assert [line.split()[-1] for line in process.stdout.splitlines()[1:]] == [excess] * 6
    assert process.returncode == status
    assert "--nvtx-include smooth 16x16x16/" in Path("arguments").read_text()


def test_a_log_without_kernels_is_shown(monkeypatch):
    assert_refused(
        check_bytes("==WARNING== No kernels were profiled.\n", monkeypatch), "No kernels were profiled"
    )
