"""scripts/study, with the real program and without any package beyond the standard library."""

import math
import os
import signal
import subprocess
from pathlib import Path

import pytest

from fvmg_tools.extents import tiled
from support import PROGRAM, ROOT, assert_refused, executable, load, run, tool_command

QUICK = ("--backend", "cpu", "--seconds", "0", "--warmup", "0")


def study_command(*arguments, options=(), program=PROGRAM):
    return tool_command("study", *arguments, "--program", program, "--", *QUICK, *options, packages=False)


def study(*arguments, **keywords):
    return run(study_command(*arguments, **keywords))


def results(folder="out"):
    return {path.stem: load(path) for path in Path(folder).glob("*.json")}


@pytest.mark.parametrize(("kind", "n_on_three"), [("strong", [16, 16, 16]), ("weak", [16, 16, 48])])
def test_scaling_runs_on_each_rank_count(kind, n_on_three):
    assert study(kind, "out", "--n", 16, "--ranks", 1, 3).returncode == 0
    found = {name: (len(result["ranks"]), result["options"]["n"]) for name, result in results().items()}
    assert found == {"ranks-1": (1, [16, 16, 16]), "ranks-3": (3, n_on_three)}


@pytest.mark.parametrize("block", [(32, 32, 32), (64, 32, 16)])
def test_weak_scaling_stacks_whole_blocks(block):
    for ranks in range(1, 200):
        n = tiled(block, ranks)
        assert math.prod(n) == ranks * math.prod(block)
        assert all(width % part == 0 for width, part in zip(n, block, strict=True))
    assert tiled((32, 32, 32), 216) == (192, 192, 192)


def test_threads_reach_the_program():
    study("sizes", "out", "--n", 8, "--threads", 2)
    assert results()["n-8"]["ranks"][0]["threads"] == 2


def test_a_failed_point_is_reported_and_the_rest_run():
    process = study("scan", "out", "--option", "smoother", "--values", "sor", "gsrb", options=("--n", 16))
    assert process.returncode == 1
    assert "smoother-sor: FAILED, exit status 2" in process.stdout
    assert "fvmg: --smoother" in process.stdout
    assert list(results()) == ["smoother-gsrb"]


def test_an_invalid_or_incomplete_point_runs_again_and_a_finished_one_does_not():
    study("sizes", "out", "--n", 8, 12, 16)
    for name, change in (("n-8", '"valid": false'), ("n-12", '"valid": true')):
        path = Path(f"out/{name}.json")
        text = path.read_text().replace('"valid": true', change)
        path.write_text(text if name == "n-8" else text.rstrip()[:-1] + ', "complete": false}')
    finished = Path("out/n-16.json").read_text()
    assert "2 of 3 points to run" in study("sizes", "out", "--n", 8, 12, 16).stdout
    assert all(result["valid"] and result.get("complete", True) for result in results().values())
    assert Path("out/n-16.json").read_text() == finished


def test_other_settings_do_not_resume_a_study():
    study("sizes", "out", "--n", 8)
    before = results()
    assert_refused(study("sizes", "out", "--n", 8, 16, options=("--order", 2)), "n-8.json", "other settings")
    assert results() == before


def program_that_hangs_at_12():
    """While the file `hang` exists. It writes its process number there, which may be a pipe."""
    hang = '[ "$1" = --n=12 ] && [ -e hang ] && echo $$ > hang && exec sleep 100'
    return executable(Path("program").absolute(), f'{hang}\nexec "{PROGRAM}" "$@"')


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_study_stops_its_run_and_resumes(interruption):
    os.mkfifo("hang")
    command = study_command("sizes", "out", "--n", 8, 12, 16, program=program_that_hangs_at_12())
    # A shell's background jobs ignore SIGINT, and so would the study if these tests run as one.
    with subprocess.Popen(
        ["env", "--default-signal", *command], stderr=subprocess.PIPE, text=True
    ) as process:
        hung = int(Path("hang").read_text())
        process.send_signal(interruption)
        assert process.communicate()[1] == "study: interrupted\n"
    assert process.returncode == 130
    assert not Path(f"/proc/{hung}").exists()
    Path("hang").unlink()
    assert "2 of 3 points to run" in run(command).stdout
    assert set(results()) == {"n-8", "n-12", "n-16"}


def test_a_point_that_hangs_is_stopped():
    Path("hang").touch()
    process = study("sizes", "out", "--n", 12, "--timeout", 1, program=program_that_hangs_at_12())
    assert process.returncode == 1
    assert "n-12: FAILED, stopped after 1 s" in process.stdout


@pytest.mark.parametrize("example", ["nvidia", "cray-amd"])
def test_slurm_jobs_run_and_keep_text_as_text(example, tmp_path, monkeypatch):
    executable(Path("module"), "true")
    executable(Path("srun"), 'exec mpirun "$@"')
    executable(Path("sbatch"), 'echo "$@"; for script; do :; done; bash "$script"')
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    awkward = "it's $(touch ran) `touch ran`; %j\nx"
    Path(awkward + ".toml").write_text("order = 2\n")
    Path("site").write_text(
        (ROOT / f"scripts/jobs/{example}.sbatch").read_text(), "utf-8-sig", newline="\r\n"
    )
    arguments = ("strong", awkward, "--n", 16, "--ranks", 2, "--slurm", "site")
    options = ("--input", awkward + ".toml")

    assert study(*arguments, options=options).returncode == 0
    submitted = run([tmp_path / awkward / "submit"], cwd="/")
    assert submitted.returncode == 0
    assert "--ntasks=2 --output=ranks-2.log --cpus-per-task=1" in submitted.stdout
    result = results(awkward)["ranks-2"]
    assert (len(result["ranks"]), result["options"]["order"]) == (2, 2)
    assert not list(tmp_path.rglob("ran"))

    study(*arguments, options=options)
    assert "sbatch" not in Path(awkward, "submit").read_text()


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ("strong out --n 16 --ranks 0", "", "'0' is not a whole number"),
        ("strong out --n 16x16 --ranks 1", "", "'16x16' is not a size"),
        ("strong out --n 16 --ranks 2 2", "", "ranks-2 is given 2 times"),
        ("strong out --n 16 --ranks 1 --launcher absent", "", "cannot run absent"),
        ("sizes out --n 16 --order 2", "", "those for fvmg go after --"),
        ("sizes out --n 16", "--n=32", "sets --n itself"),
        ("sizes out --n 16", "--json a.json", "--json has no place"),
        ("sizes out --n 16 --slurm absent", "", "absent: No such file"),
        ("sizes out --n 16 --slurm /dev/null", "", "starts with #!"),
        ("sizes /dev/null/out --n 16", "", "Not a directory"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(arguments, options, cause):
    assert_refused(study(*arguments.split(), options=options.split()), cause)
    assert not Path("out").exists()


def test_a_missing_program_is_named():
    assert_refused(study("sizes", "out", "--n", 16, program="build/absent"), "cannot run build/absent")
