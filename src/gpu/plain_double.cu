#include "gpu/plain_operation.cuh"

template void fvmg::gpu::launch_plain_operation<double>(const Operation<double>&, Launcher&);
