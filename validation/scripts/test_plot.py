"""scripts/plot, on the example studies."""

import csv
import re
import shlex
from pathlib import Path

import matplotlib
import pytest

from fvmg_tools import plot_command, profile_charts
from fvmg_tools.errors import InputError
from fvmg_tools.inputs import read_runs
from support import EXAMPLES, ROOT, assert_refused, hpgmg_log, load, result_file, run, tool_command

DOCUMENTED = re.findall("^scripts/plot ([a-z].*)", (ROOT / "docs/studies.md").read_text(), re.MULTILINE)


def chart_text(*arguments):
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        plot_command.main([*map(str, arguments), "-o", "chart.svg"])
    return " ".join(re.findall(">([^<]*)</text>", Path("chart.svg").read_text()))


def plot_without_matplotlib(*arguments):
    return run(tool_command("plot", *arguments, packages=False))


def test_the_manual_shows_every_kind():
    assert {line.split()[0] for line in DOCUMENTED} == {*plot_command.TITLES, "table"}


@pytest.mark.parametrize("line", DOCUMENTED)
def test_a_documented_command_writes_its_file(line):
    Path("docs").symlink_to(ROOT / "docs")
    arguments = shlex.split(line)
    assert plot_command.main(arguments) == 0
    output = Path(arguments[arguments.index("-o") + 1])
    starts = {
        ".png": b"\x89PNG",
        ".svg": b"<?xml",
        ".pdf": b"%PDF",
        ".csv": b"\xef\xbb\xbffile,",
        ".md": b"| ",
    }
    assert output.read_bytes().startswith(starts[output.suffix])


def test_a_chart_names_its_units_mathematics_and_series():
    Path("_old $x^$.log").write_text(hpgmg_log())
    text = chart_text("size", EXAMPLES / "gpu", "_old $x^$.log", "--title", "$5 or $6")
    for words in ("Rate (DOF/s)", "(DOF)", "order=4", "H100", "hpgmg-fv: _old $x^$, 8 ranks", "$5 or $6"):
        assert words in text


@pytest.mark.parametrize("kind", ["size", "time", "strong", "weak", "machines"])
def test_different_mathematics_is_refused(kind):
    files = result_file(Path("a.json")), result_file(Path("b.json"), options={"order": 2})
    assert_refused(
        plot_without_matplotlib(kind, *files, "-o", "a.png"), "order is 4 in a.json, and 2 in b.json"
    )


def test_mixed_mathematics_is_labelled():
    files = result_file(Path("a.json")), result_file(Path("b.json"), options={"order": 2})
    text = chart_text("size", *files, "--mixed")
    assert (text.count("order=4"), text.count("order=2")) == (1, 1)


def test_a_scan_may_differ_in_its_own_option_alone():
    files = [result_file(Path("a.json")), result_file(Path("b.json"), options={"cycle": "v", "rtol": 1e-10})]
    assert "--cycle" in chart_text("scan", *files, "--option", "cycle")
    with pytest.raises(InputError, match="cycle is f"):
        chart_text("scan", *files, "--option", "box")
    with pytest.raises(InputError, match="do not differ in an option named colour"):
        chart_text("scan", *files, "--option", "colour", "--mixed")


def test_an_invalid_run_has_a_history_but_no_score(capsys):
    good, bad = result_file(Path("a.json")), result_file(Path("b.json"), ranks=7, valid=False)
    assert "7 ranks" not in chart_text("machines", good, bad)
    assert "b.json: an invalid run" in capsys.readouterr().err
    assert "(invalid)" in chart_text("convergence", bad)
    assert "|  |  | no |" in plot_without_matplotlib("table", bad).stdout
    with pytest.raises(InputError, match="none of the runs is valid"):
        chart_text("size", bad)


@pytest.mark.parametrize(("kind", "axis"), [("profile", "Time in one solve (ms)"), ("roofline", "(flop/B)")])
def test_a_profile_s_chart_names_its_runs_and_operations(kind, axis):
    text = chart_text(kind, EXAMPLES / "profiles", result_file(Path("a.json")))
    for words in (axis, "H100", "16 threads", "smooth", "bottom solve"):
        assert words in text
    with pytest.raises(InputError, match="none of the runs has a profile"):
        chart_text(kind, "a.json")


def test_a_profile_s_bars_are_its_rows():
    path = EXAMPLES / "profiles" / "backend-cuda.json"
    rows = load(path)["results"][0]["profile"]["rows"]
    absolute, relative = profile_charts.levels_chart(read_runs([path])).axes
    widths = sorted(bar.get_width() for bar in absolute.patches if bar.get_width())
    assert widths == pytest.approx(
        sorted(1e3 * row["seconds"]["mean"] for row in rows if row["seconds"]["mean"])
    )
    levels = len({tuple(row["n"]) for row in rows})
    assert sum(bar.get_width() for bar in relative.patches) == pytest.approx(100 * levels)


def test_a_roofline_has_the_finest_smoother_under_the_measured_roof():
    path = EXAMPLES / "profiles" / "backend-cuda.json"
    profile = load(path)["results"][0]["profile"]
    smooth, top = profile["rows"][0], profile["ceilings"]["cuda"]
    lines = profile_charts.roofline_chart(read_runs([path])).axes[0].lines
    (point,), roof = lines[0].get_xydata(), lines[-1].get_xydata()
    assert point == pytest.approx(
        [smooth["flops"] / smooth["bytes"], smooth["flops"] / smooth["seconds"]["mean"]]
    )
    assert (roof[0][1] / roof[0][0], roof[-1][1]) == pytest.approx((top["bytes_per_s"], top["flops_per_s"]))


def test_a_csv_has_every_size_and_no_formula():
    files = result_file(Path("=1+1,é.json"), rate=4e6), result_file(Path("b.json"), options={"tile": "@a"})
    assert plot_without_matplotlib("table", *files, "-o", "a.csv").returncode == 0
    rows = list(csv.DictReader(Path("a.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["dof_per_s"]) for row in rows] == [4e6, 2e6, 1e6, 1e7, 5e6, 2.5e6]
    assert (rows[0]["file"], rows[0]["order"], rows[3]["tile"]) == ("'=1+1,é.json", "4", "'@a")


def test_markdown_shows_what_differs_and_keeps_its_columns():
    files = result_file(Path("a|*b*.json")), result_file(Path("c.json"), options={"order": 2})
    lines = plot_without_matplotlib("table", *files).stdout.splitlines()
    assert "| order |" in lines[0]
    assert "smoother" not in lines[0]
    assert lines[2].startswith(r"| a\|\*b\*.json | fvmg |")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("size a.json cut.json -o old.png", "cut.json: truncated"),
        ("size absent.json -o old.png", "absent.json: No such file"),
        ("size empty -o old.png", "empty: no result files"),
        ("size a.json -o a.json", "must end in one of .png"),
        ("table a.json -o old.png", "must end in one of .csv"),
        ("table a.json -o absent/a.csv", "absent/a.csv: No such file"),
        ("size a.json -o old.png", "pip install"),
    ],
)
def test_bad_input_is_named_and_loses_nothing(arguments, cause):
    result = result_file(Path("a.json")).read_text()
    Path("cut.json").write_text(result[:500])
    Path("old.png").write_text("kept")
    Path("empty").mkdir()
    assert_refused(plot_without_matplotlib(*arguments.split()), cause)
    assert (Path("old.png").read_text(), Path("a.json").read_text()) == ("kept", result)
