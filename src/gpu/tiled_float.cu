#include "gpu/tiled_instances.cuh"

FVMG_INSTANTIATE_TILED(float);
