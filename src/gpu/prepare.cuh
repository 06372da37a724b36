// A kernel that starts early can do all that does not depend on u while the one ahead of it still runs.
#pragma once

#include "gpu/launcher.cuh"

namespace fvmg::gpu {

// Waits for the last kernel, once the values given to vendor::settle() are ready. Left alone, the assembler
// puts the wait first and the arithmetic after it. It moves nothing past a loop, and this one has one turn.
__device__ __forceinline__ void wait_once_prepared() {
#pragma unroll 1
  for (unsigned turn = 0; turn < gridDim.z; ++turn) vendor::wait_for_last_kernel();
}

}  // namespace fvmg::gpu
