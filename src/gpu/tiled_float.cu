#include "gpu/tiled_passes.cuh"
#include "gpu/tiled_red_black.cuh"

FVMG_INSTANTIATE_TILED(float, 4);
#ifndef FVMG_TILES
FVMG_INSTANTIATE_TILED(float, 2);
#endif
