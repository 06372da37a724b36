#include "gpu/one_block.cuh"

template struct fvmg::gpu::OneBlock<double, 2>;
template struct fvmg::gpu::OneBlock<double, 4>;
