"""Runs a study's points on this machine, one after the other."""

import signal
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from .points import Point
from .study import Study

SECONDS_TO_STOP = 10


def stop(process: subprocess.Popen[bytes]) -> None:
    # A launcher passes SIGTERM on to its ranks, whereas SIGKILL would leave them running.
    process.terminate()
    try:
        process.wait(SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        process.kill()


@contextmanager
def interruptions_deferred() -> Iterator[None]:
    caught: list[int] = []
    handlers = {
        number: signal.signal(number, lambda received, _: caught.append(received))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if caught:
            signal.raise_signal(caught[0])


def run_point(study: Study, point: Point, timeout: int | None) -> str | None:
    """Returns why the point failed, if it did."""
    with study.file(point, "log").open("wb") as log, ExitStack() as running:
        with interruptions_deferred():  # or a run that has just started would be left behind
            command = study.command(point)
            process = running.enter_context(
                subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
            )
            running.callback(stop, process)
        try:
            status = process.wait(timeout)
        except subprocess.TimeoutExpired:
            return f"stopped after {timeout} s"
    if status != 0:
        return f"exit status {status}"
    return "no complete result" if study.score(point) is None else None


def run_points(study: Study, points: list[Point], timeout: int | None) -> list[Point]:
    """Returns the points that failed."""
    failed = []
    for point in points:
        failure = run_point(study, point, timeout)
        log = study.file(point, "log")
        if failure:
            failed.append(point)
            print(f"{point.name}: FAILED, {failure}; see {log}", flush=True)
        else:
            print(f"{point.name}: {study.score(point):.3e} DOF/s", flush=True)
        for line in log.read_text(encoding="utf-8", errors="replace").splitlines():
            if line.startswith(("WARNING", "fvmg:")):
                print(f"  {line}", flush=True)
    return failed
