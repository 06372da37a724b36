"""Runs the commands in each inputs/experiment-*.toml, and holds the results to what that file expects."""

import json
import re
from itertools import pairwise

import pytest
from pytest import approx


@pytest.fixture
def experiment(checkout, shell, tmp_path):
    def run(number):
        (file,) = checkout.glob(f"inputs/experiment-{number}-*.toml")
        for command in re.findall(r"^#   (build/fvmg .*)", file.read_text(), re.MULTILINE):
            shell(f"{command} --json '{tmp_path}/result.json'")
            yield json.loads((tmp_path / "result.json").read_text())

    return run


def at_each_size(run, key):
    return [size[key] for size in run["results"]]


def finest(run):
    return run["results"][0]


def test_every_experiment_has_a_test_below(checkout):
    assert len(list(checkout.glob("inputs/experiment-*.toml"))) == 8


def test_a_smoother_alone_slows_as_n_squared(experiment):
    sizes = [finest(run) for run in experiment(1)]
    assert [size["convergence_factor"] for size in sizes] == approx([0.925, 0.980, 0.995], abs=5e-4)
    assert sizes[-1]["residual"] / sizes[-1]["rhs_norm"] == approx(0.6, abs=0.01)


def test_v_cycles_do_not_slow(experiment):
    (run,) = experiment(2)
    assert at_each_size(run, "n") == [[n] * 3 for n in (128, 64, 32)]
    assert set(at_each_size(run, "iterations")) <= {6, 7}
    assert at_each_size(run, "convergence_factor") == approx([0.02] * 3, abs=0.003)


def test_one_f_cycle_reaches_the_error_of_the_grid(experiment):
    assert [finest(run)["true_error"] for run in experiment(3)] == approx([6.5e-8, 2.4e-2, 6.7e-8], rel=0.01)


def test_order_4_beats_order_2_on_a_far_finer_grid(experiment):
    second, fourth = (at_each_size(run, "true_error") for run in experiment(4))
    assert [coarse / fine for fine, coarse in pairwise(second)] == approx([4, 4], rel=0.05)
    assert [coarse / fine for fine, coarse in pairwise(fourth)] == approx([16, 16], rel=0.05)
    assert 10 * fourth[-1] < second[0]


def test_chebyshev_needs_the_fewest_cycles(experiment):
    assert [finest(run)["iterations"] for run in experiment(5)] == [5, 6, 8]


def test_small_boxes_cost_memory_and_change_no_digit(experiment):
    runs = list(experiment(6))
    assert [f"{finest(run)['residual']:.3e}" for run in runs] == ["7.455e-06"] * 3
    one, some, many = (run["setup"]["bytes_per_dof"] for run in runs)
    assert one < some < many and many > 2 * one


def test_cg_mends_the_cycle_on_a_jump(experiment):
    smooth, jump, with_cg = (finest(run)["iterations"] for run in experiment(7))
    assert smooth < 10
    assert (jump, with_cg) == approx((64, 14), abs=2)


def test_fusing_saves_bytes_and_changes_no_digit(experiment):
    smoothing = []
    for size in map(finest, experiment(8)):
        assert f"{size['residual']:.3e}" == "7.455e-06"
        rows = size["profile"]["rows"]
        (row,) = (row for row in rows if row["operation"] == "smooth" and row["n"] == size["n"])
        assert row["bytes"] > sum(row["bytes"] for row in rows) / 2
        smoothing.append(row["bytes"])
    plain, tuned = smoothing
    assert tuned / plain < 0.601
