"""The cases of scripts/surface, and how each is held against the byte model."""

from dataclasses import dataclass
from typing import Any

from .extents import Extent, extent_text

PARTS = ("methods", "boundaries", "cycles", "sizes", "shapes", "boxes", "arrays", "ranks")
SIZES = (32, 64, 128, 176, 256, 320, 352, 384, 448, 512, 640)
SMOOTHERS = ("gsrb", "chebyshev", "jacobi", "l1-jacobi")
# The library reads the caller's f and writes its own, and reads its u and writes the caller's.
ARRAY_BYTES_PER_DOF = 32


@dataclass(frozen=True)
class Case:
    part: str
    n: Extent
    options: str = ""
    kind: str = "solve"  # or host-arrays, or device-arrays
    ranks: int = 1

    @property
    def name(self) -> str:
        words = [f"--n {extent_text(self.n)}", self.options]
        words += [self.kind] if self.kind != "solve" else []
        words += [f"on {self.ranks} ranks"] if self.ranks > 1 else []
        return " ".join(filter(None, words))


def cases_of(part: str, width: int, gpu: bool, sizes: list[Extent], rank_counts: list[int]) -> list[Case]:
    """Each differs from the official configuration at `width` in one respect, or in two."""
    cube = (width, width, width)
    match part:
        case "sizes":
            return [Case(part, n) for n in sizes if n != cube]
        case "shapes":
            long, short = 2 * width, width // 2
            return [
                Case(part, n) for n in ((long, width, short), (short, width, long), (width, width, short))
            ]
        case "arrays":
            return [Case(part, cube, kind=f"{place}-arrays") for place in ("host", "device")[: 1 + gpu]]
        case "ranks":
            return [Case(part, cube, ranks=ranks) for ranks in rank_counts if ranks > 1]
        case "methods":
            options = [f"--smoother {smoother}" for smoother in SMOOTHERS[1:]]
            options += [f"--order 2 --smoother {smoother}" for smoother in SMOOTHERS]
            options += ["--precision mixed", "--order 2 --precision mixed", "--kernels plain"]
        case "boundaries":
            options = [f"--boundary {kind}" for kind in ("periodic", "neumann", "periodic,neumann,dirichlet")]
            options += ["--equation helmholtz"]
        case "cycles":
            options = [
                f"{cycle} --cycles 2"
                for cycle in ("--cycle v", "--cycle w", "--krylov cg", "--krylov bicgstab")
            ]
        case _:
            options = [f"--box {box}" for box in (32, 64, 128, 256) if box < width]
    return [Case(part, cube, option) for option in options]


@dataclass(frozen=True)
class Timing:
    case: Case
    dof_per_s: float
    bytes_per_dof: float
    share: float  # the time that its bytes take in the stream test, over its own
    setup_seconds: float
    setup_solves: float
    worst: str  # the row that loses most against its bytes, and that loss as a share of the time


def timing_of(case: Case, found: dict[str, Any]) -> Timing:
    """`found` is a line from fvmg_surface. Its rows and its stream rate are those of one rank."""
    rows, seconds, stream, dof = found["rows"], found["seconds"], found["bytes_per_s"], found["dof"]
    if case.kind != "solve":
        rest = seconds - sum(row["seconds"] for row in rows)
        rows = [*rows, {"name": "the caller's arrays", "seconds": rest, "bytes": ARRAY_BYTES_PER_DOF * dof}]
    moved = sum(row["bytes"] for row in rows)
    loss, worst = max((row["seconds"] - row["bytes"] / stream, row["name"]) for row in rows)
    return Timing(
        case,
        dof_per_s=dof / seconds,
        bytes_per_dof=moved * case.ranks / dof,
        share=moved / stream / seconds,
        setup_seconds=found["setup_seconds"],
        setup_solves=found["setup_seconds"] / seconds,
        worst=f"{worst}, {loss / sum(row['seconds'] for row in rows):.0%}",
    )
