#include "gpu/brick.cuh"

#define FVMG_INSTANTIATE(T, Order)                                              \
  template void fvmg::gpu::launch_by_bricks(const Sweep<T, Order>&, Launcher&); \
  template void fvmg::gpu::launch_by_bricks(const Relax<T, Order>&, Launcher&); \
  template void fvmg::gpu::launch_by_bricks(const RestrictResidual<T, Order>&, Launcher&)
FVMG_INSTANTIATE(double, 4);
FVMG_INSTANTIATE(double, 2);
FVMG_INSTANTIATE(float, 4);
FVMG_INSTANTIATE(float, 2);
