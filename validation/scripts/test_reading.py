"""Result files and logs, whole and damaged."""

import json
from pathlib import Path

import pytest

from fvmg_tools.errors import InputError
from fvmg_tools.inputs import read_runs
from fvmg_tools.series import require_same_mathematics
from support import EXAMPLES, PROGRAM, hpgmg_log, load, result_file, run


def read(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    (only,) = read_runs([Path(name)])
    return only


def as_windows_saves_it(text):
    return text.replace("\n", "\r\n").encode("utf-8-sig")


def test_the_present_program_s_file_is_read_and_its_report_is_not():
    report = run(
        [PROGRAM, "--backend", "cpu", "--n", "16x16x32", "--seconds", "0", "--json", "a.json"]
    ).stdout
    written = load(Path("a.json"))["results"]
    sizes = read("b.json", as_windows_saves_it(Path("a.json").read_text())).sizes
    assert [size.n for size in sizes] == [(16, 16, 32), (8, 8, 16), (4, 4, 8)]
    assert [size.seconds for size in sizes] == pytest.approx([size["seconds"]["mean"] for size in written])
    assert sizes[0].history == [written[0]["residual"] / written[0]["rhs_norm"]]
    with pytest.raises(InputError, match="give the result file"):
        read("a.log", report)


@pytest.mark.parametrize("save", [str, as_windows_saves_it])
def test_a_log_gives_its_scores_and_the_benchmark_s_mathematics(save, capsys):
    log = read("old.log", save(hpgmg_log()))
    assert [(size.n[0], size.dof_per_s) for size in log.sizes] == [(96, 4e8), (48, 2e8), (24, 5e7)]
    assert (log.ranks, log.threads, log.on_gpu, log.sizes[0].history) == (8, 4, False, [2e-3])
    assert "taken as order 4 with GSRB" in capsys.readouterr().err
    require_same_mathematics([log, *read_runs([EXAMPLES / "strong"])])


def test_a_log_of_a_gpu_run_says_so():
    assert read("old.log", hpgmg_log(suffix="  ACC=1")).on_gpu


def test_a_log_of_v_cycles_is_other_mathematics():
    log = read("old.log", hpgmg_log("MGSolve... v-cycle= 1  rel=1.0e-02\n v-cycle= 2  rel=1.0e-11\n"))
    assert log.valid
    assert log.sizes[0].history == [1e-2, 1e-11]
    with pytest.raises(InputError, match="cycle is v in old.log, and f in"):
        require_same_mathematics([log, *read_runs([EXAMPLES / "strong"])])


@pytest.mark.parametrize("solve", ["f-cycle rel=-nan", "f-cycle rel=4.0e+02", "v-cycle=20 rel=1.0e-05"])
def test_a_log_of_a_failed_solve_has_no_score(solve):
    assert [size.dof_per_s for size in read("old.log", hpgmg_log(f"MGSolve... {solve}\n")).sizes] == [
        None
    ] * 3


def test_a_log_cut_anywhere_is_named():
    log = hpgmg_log().rstrip()
    for length in range(len(log)):
        with pytest.raises(InputError, match="^cut.log: "):
            read("cut.log", log[:length])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", '{"schema": 1, "val', "truncated"),
        ("a.json", "", "truncated"),
        ("a.json", '{"name": "a package"}', "not an fvmg result file"),
        ("a.json", "[1, 2]", "not an fvmg result file"),
        ("a.json", '{"schema": 2}', "schema is 2"),
        ("a.png", b"\x89PNG\r\n", "not UTF-8"),
        ("a.txt", "Some notes", "neither a log"),
        ("a.log", hpgmg_log() * 2, "holds 2 runs"),
    ],
    ids=range(8),
)
def test_a_foreign_file_is_named(name, content, cause):
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        read(name, content)


@pytest.mark.parametrize("score", [None, "fast", 0, -1, float("nan")])
def test_a_score_that_is_no_positive_number_is_named(score):
    document = load(result_file(Path("a.json")))
    document["results"][0]["dof_per_s"] = score
    with pytest.raises(InputError, match="a.json: .*'dof_per_s' is"):
        read("a.json", json.dumps(document))


@pytest.mark.parametrize(("key", "value"), [("bytes", -1), ("calls", 0), ("operation", 3), ("seconds", 1)])
def test_a_damaged_profile_is_named(key, value):
    document = load(EXAMPLES / "profiles" / "backend-cuda.json")
    document["results"][0]["profile"]["rows"][0][key] = value
    with pytest.raises(InputError, match="a.json: not an fvmg result file"):
        read("a.json", json.dumps(document))


def test_an_interrupted_run_is_pointed_out(capsys):
    some, none = result_file(Path("a.json"), complete=False), result_file(Path("b.json"), results=[])
    assert [run.path for run in read_runs([some, none])] == [some]
    assert "a.json: an interrupted run" in capsys.readouterr().err
