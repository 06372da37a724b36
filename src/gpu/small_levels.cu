#include "gpu/bottom.cuh"
#include "gpu/prompt.cuh"
#include "gpu/wall_rows.cuh"

#define FVMG_INSTANTIATE(T, Order)                                                       \
  template void fvmg::gpu::launch_bottom_solve(const BottomSolve<T, Order>&, Launcher&); \
  template void fvmg::gpu::launch_prompt(const Sweep<T, Order>&, Launcher&);             \
  template void fvmg::gpu::launch_prompt(const Relax<T, Order>&, Launcher&);             \
  template void fvmg::gpu::launch_prompt(const RestrictResidual<T, Order>&, Launcher&)
FVMG_INSTANTIATE(double, 4);
FVMG_INSTANTIATE(double, 2);
FVMG_INSTANTIATE(float, 4);
FVMG_INSTANTIATE(float, 2);
template void fvmg::gpu::launch_prompt(const FillWalls<double>&, Launcher&);
template void fvmg::gpu::launch_prompt(const FillWalls<float>&, Launcher&);
template void fvmg::gpu::launch_by_rows(const FillWalls<double>&, Launcher&);
template void fvmg::gpu::launch_by_rows(const FillWalls<float>&, Launcher&);
