"""The numbers and labels on the charts."""

from pathlib import Path

import pytest

from fvmg_tools import curves
from fvmg_tools.errors import InputError
from fvmg_tools.inputs import read_runs
from support import EXAMPLES, load, result_file


def runs_with(*changes):
    return read_runs([result_file(Path(f"{index}.json"), **change) for index, change in enumerate(changes)])


def test_a_size_s_own_run_wins_over_another_s_coarser_level():
    runs = runs_with({"n": [64] * 3, "rate": 8e6}, {"n": [32] * 3, "rate": 6e6})
    (curve,) = curves.rate_against_size(runs)
    assert (curve.x, curve.y) == ([8**3, 16**3, 32**3, 64**3], [1.5e6, 2.5e6, 6e6, 8e6])
    assert curves.rate_against_time(runs)[0].x[-1] == 64**3 / 8e6


def test_every_size_of_a_sweep_is_its_own():
    runs = runs_with({"rate": 8e6, "options": {"sizes": [16, 64]}}, {"rate": 2e6})
    assert curves.rate_against_size(runs)[0].y == [2e6, 4e6, 5e6]


def test_strong_efficiency_is_relative_to_the_least_rank_count():
    runs = runs_with({"ranks": 8, "rate": 3e7}, {"ranks": 2, "rate": 1e7})
    (curve,) = curves.rate_against_ranks(runs, weak=False)
    assert (curve.x, curves.efficiency(curve).y) == ([2, 8], [100, 75])
    with pytest.raises(InputError, match="same cells a rank"):
        curves.rate_against_ranks(runs, weak=True)


def test_weak_efficiency_is_the_ratio_of_the_times():
    runs = read_runs([EXAMPLES / "weak"])
    (curve,) = curves.rate_against_ranks(runs, weak=True)
    times = [
        load(EXAMPLES / f"weak/ranks-{ranks}.json")["results"][0]["seconds"]["mean"] for ranks in curve.x
    ]
    assert curve.x == [1, 2, 4, 8, 16]
    assert curves.efficiency(curve).y == pytest.approx([100 * times[0] / time for time in times])
    with pytest.raises(InputError, match="same size"):
        curves.rate_against_ranks(runs, weak=False)


def test_a_scan_is_one_curve_in_the_order_of_its_values():
    values, (curve,) = curves.rate_against_option(read_runs([EXAMPLES / "threshold"]), "cpu-threshold")
    assert values == [0, 64, 512, 4096, 32768, 262144]
    files = [load(EXAMPLES / f"threshold/cpu-threshold-{value}.json") for value in values]
    assert curve.y == [file["results"][0]["dof_per_s"] for file in files]


def test_labels_name_what_differs_and_nothing_else():
    runs = runs_with({}, {"options": {"kernels": "plain", "seconds": 9}}, {"ranks": 2, "options": {"box": 8}})
    assert [curve.label.split(", ")[1:] for curve in curves.rate_against_size(runs)] == [
        ["1 rank", "1 thread a rank", "kernels=tuned"],
        ["1 rank", "1 thread a rank", "kernels=plain"],
        ["2 ranks", "1 thread a rank"],
    ]


def test_like_runs_in_two_folders_are_two_machines():
    for name, rate in (("here", 1e6), ("there", 2e6)):
        Path(name).mkdir()
        result_file(Path(name, "a.json"), rate=rate)
    rates = curves.largest_size_rates(read_runs([Path("here"), Path("there")]))
    assert [(label.split("folder=")[1], rate) for label, rate in rates] == [
        ("there, n=64", 2e6),
        ("here, n=64", 1e6),
    ]


def test_histories_run_from_one_to_the_tolerance():
    histories = curves.residual_histories(read_runs([EXAMPLES / "smoothers"]))
    assert [curve.label.split("smoother=")[1] for curve in histories] == ["chebyshev", "gsrb", "jacobi"]
    for curve in histories:
        assert (curve.x[0], curve.y[0]) == (0, 1)
        assert curve.y[-1] < 1e-10 <= curve.y[-2]
