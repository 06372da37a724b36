#include "gpu/plain_operation.cuh"

template void fvmg::gpu::launch_plain_operation<float>(const Operation<float>&, Launcher&);
