"""What the tools know of a run, whichever program made it."""

import math
from dataclasses import dataclass
from pathlib import Path

from .extents import Extent

Setting = str | int | float | None


@dataclass(frozen=True)
class ProfileRow:
    """One operation on one level, in one solve, as a mean over the ranks."""

    n: Extent
    operation: str
    seconds: float
    calls: float
    bytes: float
    flops: float
    in_memory: bool  # it moves bytes, and not over the bus


@dataclass(frozen=True)
class Ceilings:
    bytes_per_s: float
    flops_per_s: float
    launch_seconds: float


@dataclass(frozen=True)
class Profile:
    seconds: float
    rows: list[ProfileRow]  # finest level first
    ceilings: dict[str, Ceilings]  # by back end


@dataclass(frozen=True)
class Size:
    n: Extent
    dof_per_s: float | None  # None in an invalid run
    status: str
    history: list[float]  # the relative residual after each iteration
    profile: Profile | None = None

    @property
    def dof(self) -> int:
        return math.prod(self.n)

    @property
    def seconds(self) -> float | None:
        return self.dof / self.dof_per_s if self.dof_per_s else None


@dataclass(frozen=True)
class Run:
    path: Path
    program: str
    device: str  # the GPU, or else the CPU
    ranks: int
    threads: int
    options: dict[str, Setting]  # under fvmg's names
    sizes: list[Size]  # largest first
    valid: bool
    complete: bool = True
    official: bool | None = None
    optimised: bool = True
    sweep: bool = False  # each size is its own problem, and not a coarser level of the first
    build: str | None = None  # the commit
    folder: Path | None = None  # the folder that the user named, if the run came from one

    @property
    def on_gpu(self) -> bool:
        return self.options["backend"] != "cpu"
