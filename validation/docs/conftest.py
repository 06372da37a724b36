import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="build afresh, and run what takes minutes too")


@pytest.fixture(scope="session")
def checkout(request, tmp_path_factory):
    """A copy of the tracked files. Without --slow, it borrows the project's build folder."""
    copy = tmp_path_factory.mktemp("checkout")
    for name in subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines():
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy / name)
    if request.config.getoption("slow"):
        commit = "git init -q && git add -A && git -c user.name=test -c user.email= commit -qm copy"
        subprocess.run(commit, shell=True, cwd=copy, check=True)
    else:
        (copy / "build").symlink_to(ROOT / "build")
    return copy


@pytest.fixture(scope="session")
def shell(checkout, tmp_path_factory):
    """Runs commands at the top of that copy, as a user with an empty home folder."""
    environment = os.environ | {
        "CCACHE_BASEDIR": str(checkout),
        "CCACHE_DIR": os.environ.get("CCACHE_DIR", str(Path.home() / ".cache" / "ccache")),
        "HOME": str(tmp_path_factory.mktemp("home")),
        "OMP_WAIT_POLICY": "passive",
        # Open MPI must start as root in a container, and with more ranks than a small machine has cores.
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_rmaps_base_oversubscribe": "1",
        "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    }

    def run(commands):
        bash = ["bash", "-euxo", "pipefail", "-c", commands]
        subprocess.run(bash, cwd=checkout, env=environment, stdin=subprocess.DEVNULL, check=True)

    return run
