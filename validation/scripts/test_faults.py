"""What a killed rank or a full disk leaves of a run, as a shell sees it."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

from support import PROGRAM

LONG_RUN = (PROGRAM, "--backend", "cpu", "--n", "16", "--seconds", "100", "--json", "result.json")


@pytest.mark.parametrize("victim", [0, 1])
def test_a_killed_rank_fails_the_job_and_leaves_the_earlier_file(victim):
    Path("result.json").write_text("earlier")
    ranks = [["-n", "1", "sh", "-c", f'echo $$ > pid{rank}; exec "$@"', "-", *LONG_RUN] for rank in (0, 1)]
    with subprocess.Popen(["mpirun", *ranks[0], ":", *ranks[1]], stdout=subprocess.PIPE, text=True) as job:
        assert any(line.startswith("Set-up") for line in job.stdout)
        os.kill(int(Path(f"pid{victim}").read_text()), signal.SIGKILL)
        assert "DOF/s" not in job.communicate(timeout=60)[0]
    assert job.returncode != 0
    assert Path("result.json").read_text() == "earlier"


def test_a_report_on_a_full_disk_fails_at_once_and_leaves_the_earlier_file():
    Path("result.json").write_text("earlier")
    with Path("/dev/full").open("w") as full:
        process = subprocess.run(
            LONG_RUN, stdout=full, stderr=subprocess.PIPE, text=True, timeout=60, check=False
        )
    assert (process.returncode, process.stderr) == (1, "fvmg: cannot write the report\n")
    assert Path("result.json").read_text() == "earlier"
