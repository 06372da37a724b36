// Launches and special instructions for AMD's GPUs. cuda/device.cuh says what each is for.
#pragma once

#include <hip/hip_runtime.h>

#include "amd_tiles.hpp"
#include "plane_copy.cuh"
#include "settle.cuh"

// A kernel's arguments are read where they lie without being told.
#define FVMG_IN_PLACE

// HIP reads the second bound as wavefronts on a SIMD unit, not as blocks. It would halve the registers
// that a thread may have, and the order-4 stencils would spill.
#ifdef __HIP_PLATFORM_AMD__
#undef __launch_bounds__
#define __launch_bounds__(threads, ...) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#endif

namespace fvmg::vendor {

using Tiles = AmdTiles;

constexpr int widest_wavefront = 64;
constexpr bool paces_tiles = false;

template <class T>
__device__ T shuffle_down(T value, int lanes) {
  return __shfl_down(value, lanes);
}

template <class T>
__device__ void store_for_later(T* to, T value) {
  *to = value;
}

__device__ inline void prefetch(const void* /*data*/) {}

__device__ inline bool any_in_wavefront(bool condition) {
#ifdef __HIP_PLATFORM_AMD__
  return __any(condition) != 0;
#else
  return __any_sync(~0U, condition) != 0;
#endif
}

// Division has no branch here.
template <class T>
__device__ T reciprocal(T x) {
  return 1 / x;
}

// A kernel starts only when the one ahead of it has ended, so it has nothing to wait for.
__device__ inline void let_next_kernel_start() {}
__device__ inline void wait_for_last_kernel() {}
inline bool can_start_early(const hipFuncAttributes& /*any_kernel*/) { return false; }

inline hipError_t launch(const void* kernel, int blocks, int threads, void** arguments,
                         std::size_t shared_bytes, hipStream_t stream, bool /*early*/) {
  return hipLaunchKernel(kernel, dim3(blocks), dim3(threads), arguments, shared_bytes, stream);
}

}  // namespace fvmg::vendor
