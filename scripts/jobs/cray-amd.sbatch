#!/bin/bash
# The start of a job on an HPE Cray EX with four MI250X a node. UNTESTED: it has not run on a cluster.
# Copy it, put in your site's names, and give it to `scripts/study ... --slurm`, which sets the number
# of tasks and adds the srun line.
#
# Build with the same modules loaded. The compiler wrapper CC brings in Cray MPICH:
#   cmake -S . -B build -DCMAKE_CXX_COMPILER=CC -DFVMG_CPU_ARCH=znver3 -DCMAKE_REQUIRE_FIND_PACKAGE_MPI=ON \
#         -DFVMG_GPU=hip -DCMAKE_HIP_ARCHITECTURES=gfx90a -DCMAKE_HIP_COMPILER="$ROCM_PATH/llvm/bin/clang++"
#   cmake --build build --parallel 8

#SBATCH --account=YOUR_ACCOUNT
#SBATCH --time=00:10:00
# Another job on the node would disturb the timings.
#SBATCH --exclusive
# Each MI250X shows as two GPUs, and each of those gets a rank. To give a rank the one nearest its cores,
# add --launcher 'srun --gpu-bind=closest' to the study.
#SBATCH --ntasks-per-node=8
#SBATCH --gpus-per-node=8

# craype-accel-* makes CC link the library through which MPICH reads GPU memory.
module load PrgEnv-gnu rocm craype-accel-amd-gfx90a cray-mpich
export MPICH_GPU_SUPPORT_ENABLED=1

# Some versions of srun do not inherit this from sbatch.
export SRUN_CPUS_PER_TASK=${SLURM_CPUS_PER_TASK:-1}
export OMP_PLACES=cores OMP_PROC_BIND=close
