// What src/gpu/instruments.cu needs of NVIDIA. hip/profiling.cuh is its counterpart.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <string>

#include "sensors.hpp"

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#endif

namespace fvmg::vendor {

using Sensors = NvidiaSensors;

constexpr auto peak_clock = cudaDevAttrClockRate, peak_memory_clock = cudaDevAttrMemoryClockRate;

inline std::string runtime_name(int version) {
  return "CUDA " + std::to_string(version / 1000) + '.' + std::to_string(version % 1000 / 10);
}

// A clock that all multiprocessors share, and whose rate does not follow theirs.
__device__ inline std::uint64_t steady_ticks() {
  std::uint64_t ticks;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ticks) : : "memory");
  return ticks;
}

#ifdef NVTX_VERSION
inline void push_range(const char* name) { nvtxRangePushA(name); }
inline void pop_range() { nvtxRangePop(); }
#else
inline void push_range(const char* /*name*/) {}
inline void pop_range() {}
#endif

}  // namespace fvmg::vendor
