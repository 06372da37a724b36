"""Writes a study's points as Slurm jobs."""

import shlex
from pathlib import Path

from .errors import InputError, read_text
from .points import Point
from .study import Study


def read_preamble(path: Path) -> str:
    preamble = read_text(path)
    if not preamble.startswith("#!"):
        raise InputError(f"{path}: a job script starts with #!, as those in scripts/jobs do")
    return preamble.rstrip()


def job_script(study: Study, point: Point, preamble: str) -> str:
    # Paths among the options are relative to where the study was written.
    return f"{preamble}\n\ncd {shlex.quote(str(Path.cwd()))} || exit\n{shlex.join(study.command(point))}\n"


def submission(study: Study, point: Point) -> str:
    # These are sbatch's arguments because #SBATCH lines have no dependable quoting.
    flags = [f"--job-name=fvmg-{point.name}", f"--ntasks={point.ranks}"]
    flags.append(f"--output={study.file(point, 'log').name}")
    if study.threads:
        flags.append(f"--cpus-per-task={study.threads}")
    return shlex.join(["sbatch", *flags, study.file(point, "sbatch").name])


def write_jobs(study: Study, points: list[Point], preamble: str) -> Path:
    """Returns the script that submits them."""
    lines = ["#!/bin/sh", f"cd {shlex.quote(str(study.folder))} || exit", "status=0"]
    for point in points:
        study.file(point, "sbatch").write_text(job_script(study, point, preamble), encoding="utf-8")
        lines.append(f"{submission(study, point)} || status=1")
    submit = study.folder / "submit"
    submit.write_text("\n".join([*lines, "exit $status\n"]), encoding="utf-8")
    submit.chmod(0o755)
    return submit
