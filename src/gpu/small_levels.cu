#include "gpu/prompt.cuh"
#include "gpu/wall_rows.cuh"

#define FVMG_INSTANTIATE(T)                                               \
  template void fvmg::gpu::launch_prompt(const Sweep<T, 4>&, Launcher&);  \
  template void fvmg::gpu::launch_prompt(const Sweep<T, 2>&, Launcher&);  \
  template void fvmg::gpu::launch_prompt(const FillWalls<T>&, Launcher&); \
  template void fvmg::gpu::launch_by_rows(const FillWalls<T>&, Launcher&)
FVMG_INSTANTIATE(double);
FVMG_INSTANTIATE(float);
