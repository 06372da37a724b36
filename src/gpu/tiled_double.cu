#include "gpu/tiled_passes.cuh"
#include "gpu/tiled_red_black.cuh"

FVMG_INSTANTIATE_TILED(double, 4);
FVMG_INSTANTIATE_TILED(double, 2);
