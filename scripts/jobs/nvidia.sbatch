#!/bin/bash
# The start of a job on a cluster with four NVIDIA GPUs a node. UNTESTED: it has not run on a cluster.
# Copy it, put in your site's names, and give it to `scripts/study ... --slurm`, which sets the number
# of tasks and adds the srun line.
#
# Build with the same modules loaded:
#   cmake -S . -B build -DFVMG_GPU=cuda -DCMAKE_CUDA_ARCHITECTURES=90 -DCMAKE_REQUIRE_FIND_PACKAGE_MPI=ON
#   cmake --build build --parallel 8

#SBATCH --account=YOUR_ACCOUNT
#SBATCH --partition=gpu
#SBATCH --time=00:10:00
# Another job on the node would disturb the timings.
#SBATCH --exclusive
# A rank for each GPU. Every rank sees all four and picks its own, so MPI can copy between them directly.
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4

# With an MPI that is not CUDA-aware, messages go through the host. `--gpu-aware-mpi on` refuses that.
module load gcc cuda openmpi

# Some versions of srun do not inherit this from sbatch.
export SRUN_CPUS_PER_TASK=${SLURM_CPUS_PER_TASK:-1}
export OMP_PLACES=cores OMP_PROC_BIND=close
