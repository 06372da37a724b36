// Reductions over a block and over a grid, in a fixed order, for any wavefront width.
#pragma once

#include "gpu/launcher.cuh"

namespace fvmg::gpu {

// Every thread gets the result. Blocks are whole wavefronts.
template <class Partial>
__device__ Partial reduce_block(Partial partial) {
  constexpr int most_wavefronts = 32;
  __shared__ long long of_wavefront[most_wavefronts];
  for (int lanes = warpSize / 2; lanes > 0; lanes /= 2) {
    partial.merge(
        __builtin_bit_cast(Partial, vendor::shuffle_down(__builtin_bit_cast(long long, partial), lanes)));
  }
  if (threadIdx.x % warpSize == 0)
    of_wavefront[threadIdx.x / warpSize] = __builtin_bit_cast(long long, partial);
  __syncthreads();
  Partial result;
  for (unsigned wavefront = 0; wavefront < blockDim.x / warpSize; ++wavefront) {
    result.merge(__builtin_bit_cast(Partial, of_wavefront[wavefront]));
  }
  __syncthreads();
  return result;
}

// The last block to finish sends the result to the host.
template <class Partial>
__device__ void reduce_grid(Partial partial, Results results, Slot slot) {
  if (slot == Slot::unused) return;
  constexpr bool summing = std::is_same_v<Partial, Sum>;
  Tally& tally = *results.tally;
  __shared__ bool last;
  partial = reduce_block(partial);
  if (threadIdx.x == 0) {
    if constexpr (summing) {
      tally.sums[blockIdx.x] = partial.total;
    } else {
      atomicMax(&tally.largest, static_cast<unsigned long long>(partial.bits));
    }
    __threadfence();
    last = atomicInc(&tally.blocks_done, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (!last) return;
  if constexpr (summing) {
    partial = {};
    const volatile double* const sums = tally.sums;
    for (unsigned block = threadIdx.x; block < gridDim.x; block += blockDim.x) partial.total += sums[block];
    partial = reduce_block(partial);
  } else if (threadIdx.x == 0) {
    partial.bits = static_cast<std::int64_t>(atomicExch(&tally.largest, 0ULL));
  }
  if (threadIdx.x == 0) results.slots[static_cast<int>(slot)] = partial.value();
}

}  // namespace fvmg::gpu
