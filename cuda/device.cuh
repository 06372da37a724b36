// Tile shapes and special instructions for NVIDIA's GPUs.
#pragma once

#include <tuple>

#include "plane_copy.cuh"

// Lets a kernel take the address of an argument without copying it.
#define FVMG_IN_PLACE __grid_constant__

namespace fvmg::vendor {

// A tile is Pairs x Rows, and has Stages planes on their way from memory while it works on one.
template <int Pairs, int Rows, int Stages>
struct Shape {
  static constexpr int pairs = Pairs, rows = Rows, stages = Stages;
};

#ifdef FVMG_TILES
using NvidiaTiles = std::tuple<FVMG_TILES>;
#else
// Best first. A level takes the first that fits the card and is no wider than its boxes.
using NvidiaTiles = std::tuple<Shape<32, 13, 2>, Shape<32, 13, 1>, Shape<16, 16, 1>>;
#endif

constexpr int widest_wavefront = 32;

// The most that any supported card has on one multiprocessor.
constexpr int shared_memory_budget = 227 << 10;

template <class T>
__device__ T shuffle_down(T value, int lanes) {
  return __shfl_down_sync(~0U, value, lanes);
}

// 1 / x to the last bit or so, without the branch that division has for denormal numbers.
__device__ inline double reciprocal(double x) {
  double estimate;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(x));
  const double error = fma(-x, estimate, 1.0);
  return fma(estimate, fma(error, error, error), estimate);
}
__device__ inline float reciprocal(float x) { return __fdividef(1.0F, x); }

// Waits until the kernel ahead has ended, and lets the one behind get ready.
__device__ inline void follow_last_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

}  // namespace fvmg::vendor
