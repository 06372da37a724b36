"""Sorts runs into series, whose runs differ only in what a chart's axis shows, and labels them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from .errors import InputError
from .runs import Run, Setting

Traits = dict[str, Setting]

# Runs that differ in these do different work for each DOF.
MATHEMATICS = (
    "problem",
    "equation",
    "boundary",
    "order",
    "smoother",
    "sweeps",
    "cycle",
    "levels",
    "cycles",
    "rtol",
    "krylov",
    "precision",
)
# These say how long a run lasts and where its files are, or repeat its size.
INCIDENTAL = {"warmup", "solves", "seconds", "max-iterations", "input", "json", "output", "profile"}
INCIDENTAL |= {"dry-run", "log2-box", "boxes-per-rank", "sizes"}
# What fvmg resolves differently when an option changes.
CONSEQUENCES = {
    "cycle": {"cycles", "rtol"},
    "krylov": {"cycle", "cycles", "rtol"},
    "backend": {"device", "threads", "gpu-aware-mpi"},
}


@dataclass(frozen=True)
class Series:
    label: str
    runs: list[Run]


def with_consequences(option: str) -> set[str]:
    return {option, *CONSEQUENCES.get(option, ())}


def describe(traits: Traits, names: Iterable[str]) -> list[str]:
    return [f"{name}={traits[name]}" for name in names if traits.get(name) is not None]


def differing(tables: list[Traits]) -> list[str]:
    names = dict.fromkeys(name for table in tables for name in table)
    return [name for name in names if len({table.get(name) for table in tables}) > 1]


def differing_mathematics(runs: list[Run]) -> list[str]:
    return [name for name in differing([run.options for run in runs]) if name in MATHEMATICS]


def shared_mathematics(runs: list[Run]) -> str:
    different = differing_mathematics(runs)
    return ", ".join(describe(runs[0].options, (name for name in MATHEMATICS if name not in different)))


def require_same_mathematics(runs: list[Run], but_for: Collection[str] = ()) -> None:
    for name in differing_mathematics(runs):
        if name not in but_for:
            first = runs[0]
            other = next(run for run in runs if run.options.get(name) != first.options.get(name))
            one, two = (f"{run.options.get(name) or 'unset'} in {run.path}" for run in (first, other))
            raise InputError(
                f"the runs differ in their mathematics: {name} is {one}, and {two}. "
                "--mixed compares them, with the differences in the labels"
            )


def device_name(run: Run) -> str:
    name = re.sub(r"\((R|TM)\)", "", run.device)
    return name if run.program == "fvmg" else f"{run.program}: {name}"


def traits_of(run: Run) -> Traits:
    traits = {name: value for name, value in run.options.items() if name not in INCIDENTAL}
    return traits | {
        "cells-per-rank": f"{run.sizes[0].dof / run.ranks:,.0f}",
        "device": device_name(run),
        "ranks": run.ranks,
        # A GPU rank's threads follow from how many ranks share its node.
        "threads": None if run.on_gpu else run.threads,
        "build": run.build,
        "folder": str(run.folder) if run.folder else None,
    }


def counted(count: Setting, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def label_of(traits: Traits, everyone: list[Traits]) -> str:
    words = [str(traits["device"])] if "device" in traits else []
    if "ranks" in traits:
        words.append(counted(traits["ranks"], "rank"))
    if traits.get("threads"):
        words.append(counted(traits["threads"], "thread") + " a rank")
    mathematics = [name for name in differing(everyone) if name in MATHEMATICS]
    size = [name for name in ("n", "cells-per-rank") if name in traits]
    words += describe(traits, [*size, *mathematics])

    # The rest is named only where it is needed to tell two series apart.
    named = {"device", "ranks", "threads", *size, *mathematics}
    alike = [other for other in everyone if all(other.get(name) == traits.get(name) for name in named)]
    for name in differing(alike):
        if name in differing(alike):
            words += describe(traits, [name])
            alike = [other for other in alike if other.get(name) == traits.get(name)]
    return ", ".join(words) or "fvmg"


def sort_into_series(runs: list[Run], varying: Collection[str]) -> list[Series]:
    groups: dict[frozenset[tuple[str, Setting]], list[Run]] = defaultdict(list)
    traits_by_group = {}
    for run in runs:
        traits = {name: value for name, value in traits_of(run).items() if name not in varying}
        # A file that is older than an option lacks its key, where a newer one has null.
        key = frozenset(item for item in traits.items() if item[1] is not None)
        groups[key].append(run)
        traits_by_group[key] = traits
    everyone = list(traits_by_group.values())
    return [Series(label_of(traits_by_group[key], everyone), members) for key, members in groups.items()]
