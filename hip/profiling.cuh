// What src/gpu/instruments.cu needs of AMD. cuda/profiling.cuh says what each is for.
#pragma once

#ifdef __HIP_PLATFORM_NVIDIA__
#include "../cuda/profiling.cuh"
#else

#include <hip/hip_runtime.h>

#include <cstdint>
#include <string>

#include "sensors.hpp"

namespace fvmg::vendor {

using Sensors = AmdSensors;

constexpr auto peak_clock = hipDeviceAttributeClockRate,
               peak_memory_clock = hipDeviceAttributeMemoryClockRate;

inline std::string runtime_name(int version) {
  return "HIP " + std::to_string(version / 10'000'000) + '.' + std::to_string(version / 100'000 % 100);
}

__device__ inline std::uint64_t steady_ticks() {
#ifdef __HIP_DEVICE_COMPILE__  // older headers hide it from the host's pass
  return wall_clock64();
#else
  return 0;
#endif
}

// ROCTX, for rocprofv3 or else for the older rocprof.
inline const SharedLibrary& roctx() {
  static const SharedLibrary newer("librocprofiler-sdk-roctx.so");
  static const SharedLibrary library = newer ? newer : SharedLibrary("libroctx64.so");
  return library;
}

inline void push_range(const char* name) { roctx().call("roctxRangePushA", name); }
inline void pop_range() { roctx().call("roctxRangePop"); }

}  // namespace fvmg::vendor

#endif
