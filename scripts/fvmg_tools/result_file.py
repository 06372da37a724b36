"""Reads the JSON that `fvmg --json` writes."""

import json
import math
from pathlib import Path
from typing import Any, TypeVar

from .errors import InputError, read_text
from .extents import Extent, extent_text
from .runs import Ceilings, Profile, ProfileRow, Run, Setting, Size

SCHEMA = 1
T = TypeVar("T")


def field(table: Any, key: str, kind: type[T]) -> T:
    value = table[key]
    if not isinstance(value, kind):
        raise ValueError(f"'{key}' is {json.dumps(value)}")
    return value


def positive(table: Any, key: str, or_zero: bool = False) -> float:
    value = table[key]
    if not isinstance(value, int | float) or not (0 < value < math.inf or (or_zero and value == 0)):
        raise ValueError(f"'{key}' is {json.dumps(value)}")
    return float(value)


def extent_of(table: Any) -> Extent:
    x, y, z = table["n"]
    if not all(isinstance(width, int) and 0 < width < 2**31 for width in (x, y, z)):
        raise ValueError(f"'n' is {json.dumps(table['n'])}")
    return x, y, z


def profile_row_of(entry: Any) -> ProfileRow:
    in_memory = entry["stream_share"] is not None
    return ProfileRow(
        n=extent_of(entry),
        operation=field(entry, "operation", str),
        seconds=positive(entry["seconds"], "mean", or_zero=not in_memory),
        calls=positive(entry, "calls", or_zero=not in_memory),
        bytes=positive(entry, "bytes", or_zero=not in_memory),
        flops=positive(entry, "flops", or_zero=True),
        in_memory=in_memory,
    )


def profile_of(table: Any) -> Profile:
    rows = [profile_row_of(entry) for entry in table["rows"]]
    if not any(row.in_memory for row in rows):
        raise ValueError("its profile has no work in it")
    ceilings = {
        backend: Ceilings(*(positive(top, key) for key in ("bytes_per_s", "flops_per_s", "launch_seconds")))
        for backend, top in field(table, "ceilings", dict).items()
    }
    return Profile(positive(table, "seconds"), rows, ceilings)


def size_of(entry: Any, valid: bool) -> Size:
    # A residual that is not finite is null.
    history = [math.nan if norm is None else norm for norm in entry["history"]]
    return Size(
        n=extent_of(entry),
        dof_per_s=positive(entry, "dof_per_s") if valid else None,
        status=field(entry, "status", str),
        history=[norm / (entry["rhs_norm"] or math.nan) for norm in history],
        profile=profile_of(entry["profile"]) if entry.get("profile") else None,
    )


def setting_of(value: Any) -> Setting:
    return value if isinstance(value, Setting) else json.dumps(value)


def run_of(path: Path, document: Any) -> Run:
    if document["schema"] != SCHEMA:
        raise ValueError(f"its schema is {document['schema']!r}, and these tools read {SCHEMA}")
    valid = field(document, "valid", bool)
    options = {name: setting_of(value) for name, value in field(document, "options", dict).items()}
    options["n"] = extent_text(extent_of(document["options"]))
    options["backend"] = field(document["options"], "backend", str)
    ranks = field(document, "ranks", list)
    devices = {field(rank, "gpu" if rank["gpu"] else "cpu", str) for rank in ranks}
    sizes = [size_of(entry, valid) for entry in document["results"]]
    return Run(
        path=path,
        program="fvmg",
        device=" + ".join(sorted(devices)),
        ranks=len(ranks),
        threads=field(ranks[0], "threads", int),
        options=options,
        sizes=sorted(sizes, key=lambda size: -size.dof),
        valid=valid,
        complete=document.get("complete", True) is True,
        official=field(document, "official", bool),
        optimised=field(document["build"], "optimised", bool),
        sweep=options.get("sizes") is not None,
        build=field(document["build"], "commit", str),
    )


def read_result_file(path: Path) -> Run:
    try:
        return run_of(path, json.loads(read_text(path)))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}: truncated, or not JSON ({error})") from error
    except KeyError as error:
        raise InputError(f"{path}: not an fvmg result file, as it has no {error}") from error
    except (TypeError, ValueError, IndexError, OverflowError, RecursionError) as error:
        raise InputError(f"{path}: not an fvmg result file: {error}") from error
