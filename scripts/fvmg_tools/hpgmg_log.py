"""Reads what hpgmg-fv, the original HPGMG-FV benchmark, prints."""

import math
import re
from pathlib import Path

from .errors import InputError, read_text
from .runs import Run, Setting, Size

PROGRAM = "hpgmg-fv"
NUMBER = r"[1-9]\.\d+e[+-]\d\d"
SCORE = re.compile(rf"DOF=({NUMBER})\s+time=\S+\s+DOF/s=({NUMBER})\s+MPI=([1-9]\d*)\s+OMP=(\d+)(\s+ACC=1)?")
LAST_RESULT = re.compile(r"\border=-?(?:\d+\.\d{3}|nan|inf)")
SOLVE = re.compile(r"MGSolve\.\.\.|MGPCG\.\.\.")
RELATIVE_RESIDUAL = re.compile(r"rel=(\d\.\d+e[+-]\d+|-?nan|inf)")

# These are chosen when hpgmg-fv is compiled, and it does not print them.
ASSUMED: dict[str, Setting] = {
    "problem": "hpgmg",
    "order": 4,
    "smoother": "gsrb",
    "sweeps": 6,
    "precision": "double",
}


def method_of(text: str) -> dict[str, Setting]:
    krylov = "cg" if "MGPCG..." in text else "none"
    if krylov == "none" and "v-cycle=" not in text:
        return {"cycle": "f", "cycles": 1, "krylov": krylov}
    return {"cycle": "f" if "f-cycle" in text else "v", "rtol": 1e-10, "krylov": krylov}


def read_hpgmg_log(path: Path) -> Run:
    text = read_text(path)
    if "implemented by fvmg" in text:
        raise InputError(f"{path}: fvmg's report; give the result file that --json writes")
    runs = text.count("HPGMG-FV Benchmark")
    if runs == 0:
        raise InputError(f"{path}: neither a log of {PROGRAM} nor a result file, whose name ends in .json")
    if runs > 1:
        raise InputError(f"{path}: holds {runs} runs; give each a file of its own")
    scores = SCORE.findall(text)
    if not scores or len(scores) != text.count("DOF/s=") or not LAST_RESULT.search(text):
        raise InputError(f"{path}: a truncated or damaged log, without all its DOF/s= and order= lines")

    # The error analysis ends the log with one solve at each size.
    solves = SOLVE.split(text)[1:][-len(scores) :]
    histories = [[float(norm) for norm in RELATIVE_RESIDUAL.findall(solve)] for solve in solves]
    if len(histories) < len(scores):
        histories = [[] for _ in scores]
    method = method_of(text)
    # The original gives no verdict, and scores even a solve that diverged or missed its tolerance.
    goal = float(method.get("rtol") or 1)
    valid = all(history[-1] < goal for history in histories if history) and "||=nan" not in text
    status = ("converged" if "rtol" in method else "completed") if valid else "stalled"
    sizes = []
    for (dof, dof_per_s, *_), history in zip(scores, histories, strict=True):
        width = round(math.cbrt(float(dof)))
        sizes.append(Size((width, width, width), float(dof_per_s) if valid else None, status, history))

    _, _, ranks, threads, accelerated = scores[0]
    stated: dict[str, Setting] = {
        "n": str(sizes[0].n[0]),
        "equation": "helmholtz" if "Helmholtz" in text else "poisson",
        "boundary": "periodic" if "BC_PERIODIC" in text else "dirichlet",
        "backend": "gpu" if accelerated else "cpu",
    }
    return Run(
        path=path,
        program=PROGRAM,
        device=path.stem,  # The log does not name its machine.
        ranks=int(ranks),
        threads=int(threads),
        options=ASSUMED | method | stated,
        sizes=sizes,
        valid=valid,
    )
