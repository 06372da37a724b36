// Tile shapes and special instructions for NVIDIA's GPUs.
#pragma once

#include <tuple>

#include "grid/tile_shape.hpp"
#include "plane_copy.cuh"

// Lets a kernel take the address of an argument without copying it.
#define FVMG_IN_PLACE __grid_constant__

namespace fvmg::vendor {

// Best first. A level takes the first that fits the card and suits its boxes. The third is for widths
// such as 88 and 176, which the others cover badly.
using NvidiaTiles = std::tuple<Shape<32, 12, 2, 64, 8>, Shape<32, 8, 3, 32, 12>, Shape<44, 8, 2, 44, 10>,
                               Shape<16, 16, 2>, Shape<16, 8, 1>>;

constexpr int widest_wavefront = 32;
constexpr bool paces_tiles = true;  // see pace.cuh

template <class T>
__device__ T shuffle_down(T value, int lanes) {
  return __shfl_down_sync(~0U, value, lanes);
}

// Whether it holds for any thread of the wavefront, which may then branch on the answer as one.
__device__ inline bool any_in_wavefront(bool condition) { return __any_sync(~0U, condition) != 0; }

// 1 / x to the last bit or so, without the branch that division has for denormal numbers.
__device__ inline double reciprocal(double x) {
  double estimate;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(x));
  const double error = fma(-x, estimate, 1.0);
  return fma(estimate, fma(error, error, error), estimate);
}
__device__ inline float reciprocal(float x) { return __fdividef(1.0F, x); }

// Lets the next kernel start, if it was launched to start early.
__device__ inline void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

// Until this returns, a kernel that started early may only read what a solve never writes.
__device__ inline void wait_for_last_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

// Makes the compiler finish a value here, and not where it is first used.
__device__ inline void settle(int& value) { asm volatile("" : "+r"(value)); }
template <class T>
__device__ void settle(T*& value) {
  asm volatile("" : "+l"(value));
}
__device__ inline void settle(double& value) { asm volatile("" : "+d"(value)); }
__device__ inline void settle(float& value) { asm volatile("" : "+f"(value)); }

// For a value that this kernel will not read, so that it leaves the cache first.
template <class T>
__device__ void store_for_later(T* to, T value) {
  __stcs(to, value);
}

__device__ inline void prefetch(const void* data) { asm volatile("prefetch.global.L2 [%0];" ::"l"(data)); }

}  // namespace fvmg::vendor
