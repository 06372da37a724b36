"""A ReFrame test of a built fvmg: the run must be valid, and its three scores are recorded."""

import json
import shlex
from pathlib import Path
from typing import Any

import reframe.utility.sanity as sn
from reframe.core.builtins import run_after, run_before, sanity_function, variable

import reframe as rfm

RESULT_FILE = "result.json"


@rfm.simple_test
class FvmgCheck(rfm.RunOnlyRegressionTest):
    descr = "The HPGMG-FV benchmark, as fvmg runs it"
    valid_systems = ["*"]
    valid_prog_environs = ["*"]
    sourcesdir = None
    time_limit = "15m"

    program = variable(str, value=str(Path(__file__).resolve().parents[2] / "build" / "fvmg"))
    options = variable(str, value="7 8")

    @run_after("init")
    def set_command(self) -> None:
        # The job runs in ReFrame's stage folder, and ReFrame writes these into its script as they are.
        self.executable = shlex.quote(str(Path(self.program).absolute()))
        self.executable_opts = [shlex.join([*shlex.split(self.options), "--json", RESULT_FILE])]

    def result(self) -> Any:
        return json.loads(Path(self.stagedir, RESULT_FILE).read_text(encoding="utf-8"))

    @sanity_function
    def run_is_valid(self) -> Any:
        sn.assert_eq(self.job.exitcode or 0, 0, "fvmg exited with status {0}").evaluate()
        result = self.result()
        return sn.all(
            [
                sn.assert_true(result["valid"], "the run is not valid"),
                # A launcher from another MPI starts many one-rank runs, each of them valid.
                sn.assert_eq(len(result["ranks"]), self.job.num_tasks, "fvmg ran on {0} ranks, not {1}"),
            ]
        )

    @run_before("performance")
    def record_scores(self) -> None:
        if not self.is_dry_run():
            self.perf_variables = {
                name: sn.make_performance_function(sn.defer(size["dof_per_s"]), "DOF/s")
                for name, size in zip(("h", "2h", "4h"), self.result()["results"], strict=False)
            }
