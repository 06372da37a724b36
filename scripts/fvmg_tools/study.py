"""A study's folder: the command and the files of each point, and which points are still to run."""

import shlex
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from .errors import InputError, read_text
from .points import Point
from .result_file import read_result_file


@dataclass(frozen=True)
class Study:
    folder: Path
    program: Path
    launcher: list[str]  # empty to start the program itself
    threads: int | None
    options: list[str]  # for every point

    def file(self, point: Point, suffix: str) -> Path:
        return self.folder / f"{point.name}.{suffix}"

    def command(self, point: Point) -> list[str]:
        return [*self._command(point, self.launcher), f"--json={self.file(point, 'json')}"]

    def _command(self, point: Point, launcher: list[str]) -> list[str]:
        threads = ["env", f"OMP_NUM_THREADS={self.threads}"] if self.threads else []
        launch = [*launcher, "-n", str(point.ranks)] if launcher else []
        return [*threads, *launch, str(self.program), *point.options, *self.options]

    def _settings(self, point: Point) -> str:
        # The launcher is left out, since mending its flags is the usual way to mend a failed point.
        return shlex.join(self._command(point, ["LAUNCHER"])) + "\n"

    def score(self, point: Point) -> float | None:
        """DOF/s at the point's own size, once it has a valid and complete result."""
        path = self.file(point, "json")
        if not path.exists():
            return None
        run = read_result_file(path)
        return run.sizes[0].dof_per_s if run.complete and run.sizes else None

    def prepare(self, points: list[Point]) -> list[Point]:
        """Returns the points still to run, having checked that the finished ones belong to this study."""
        for name, count in Counter(point.name for point in points).items():
            if count > 1:
                raise InputError(f"the point {name} is given {count} times")
        pending = [point for point in points if self.score(point) is None]
        for point in points:
            record = self.file(point, "settings")
            if point not in pending and not (record.exists() and read_text(record) == self._settings(point)):
                raise InputError(
                    f"{self.file(point, 'json')} was made with other settings (see {record.name}); "
                    "use another folder, or delete it"
                )
        self.folder.mkdir(parents=True, exist_ok=True)
        for point in pending:
            self.file(point, "settings").write_text(self._settings(point), encoding="utf-8")
        return pending
