#include "gpu/one_block.cuh"

template struct fvmg::gpu::OneBlock<float, 2>;
template struct fvmg::gpu::OneBlock<float, 4>;
