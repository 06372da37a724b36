from pathlib import Path

from spack.package import conflicts, depends_on, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage


class Fvmg(CMakePackage, CudaPackage, ROCmPackage):
    """A finite-volume geometric multigrid mini-app and library, which runs the HPGMG-FV benchmark."""

    # The clone that holds this recipe.
    git = Path(__file__).resolve().parents[5].as_uri()

    version("main", branch="main")

    variant("mpi", default=True, description="Run on several ranks")
    variant("openmp", default=True, description="Run on several threads")

    depends_on("cxx", type="build")
    depends_on("cmake@3.25:", type="build")
    depends_on("cli11@2.1:", type="build")
    depends_on("nlohmann-json@3.11:", type="build")
    depends_on("fmt@9:")
    depends_on("googletest", type="test")
    depends_on("mpi", when="+mpi")
    depends_on("cuda@12:", when="+cuda")

    conflicts("%gcc@:11", msg="fvmg needs GCC 12 or later")
    conflicts("+cuda", when="+rocm", msg="a build has one GPU back end")
    conflicts("cuda_arch=none", when="+cuda", msg="name the card, as in cuda_arch=90")

    def cmake_args(self) -> list[str]:
        spec = self.spec
        gpu = "cuda" if spec.satisfies("+cuda") else "hip" if spec.satisfies("+rocm") else "none"
        arguments = [
            self.define("FVMG_GPU", gpu),
            # Spack's compiler wrappers tune for the spec's target.
            self.define("FVMG_CPU_ARCH", ""),
            self.define("FVMG_TESTS", self.run_tests),
        ]
        for package, name in (("MPI", "mpi"), ("OpenMP", "openmp")):
            demand = "REQUIRE" if spec.satisfies(f"+{name}") else "DISABLE"
            arguments.append(self.define(f"CMAKE_{demand}_FIND_PACKAGE_{package}", True))
        if gpu == "cuda":
            arguments.append(self.define_from_variant("CMAKE_CUDA_ARCHITECTURES", "cuda_arch"))
        if gpu == "hip":
            arguments.append(self.define_from_variant("CMAKE_HIP_ARCHITECTURES", "amdgpu_target"))
            arguments.append(self.define("CMAKE_HIP_COMPILER", f"{spec['llvm-amdgpu'].prefix}/bin/clang++"))
        return arguments
