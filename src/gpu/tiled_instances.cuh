// Every tiled kernel for one type of value.
#pragma once

#include "gpu/tiled_passes.cuh"
#include "gpu/tiled_red_black.cuh"
#include "gpu/tiled_relax_twice.cuh"

#define FVMG_INSTANTIATE_TILED(T)                                                  \
  template void fvmg::gpu::launch_tiled(const RedBlack<T, 4>&, Launcher&);         \
  template void fvmg::gpu::launch_tiled(const RedBlack<T, 2>&, Launcher&);         \
  template void fvmg::gpu::launch_tiled(const RelaxTwice<T>&, Launcher&);          \
  template void fvmg::gpu::launch_tiled(const Relax<T, 4>&, Launcher&);            \
  template void fvmg::gpu::launch_tiled(const Relax<T, 2>&, Launcher&);            \
  template void fvmg::gpu::launch_tiled(const Residual<T, 4>&, Launcher&);         \
  template void fvmg::gpu::launch_tiled(const Residual<T, 2>&, Launcher&);         \
  template void fvmg::gpu::launch_tiled(const RestrictResidual<T, 4>&, Launcher&); \
  template void fvmg::gpu::launch_tiled(const RestrictResidual<T, 2>&, Launcher&)
