// What src/gpu needs of a vendor, for CUDA. hip/vendor.hpp is its counterpart.
#pragma once

#include <cuda_runtime.h>

#include "device.cuh"
#include "fvmg/settings.hpp"
#include "launch.hpp"

// The two runtimes name nearly everything alike, after their prefix.
#define GPU(name) cuda##name

namespace fvmg::vendor {

constexpr BackendKind kind = BackendKind::cuda;
constexpr const char* name = "cuda";

using DeviceProperties = cudaDeviceProp;
using Tiles = NvidiaTiles;

constexpr auto shared_memory_limit = cudaDevAttrMaxSharedMemoryPerBlockOptin;

inline cudaError_t allocate_pinned(void** memory, std::size_t bytes) { return cudaMallocHost(memory, bytes); }
inline cudaError_t free_pinned(void* memory) { return cudaFreeHost(memory); }

inline cudaError_t is_device_memory(const void* data, bool& answer) {
  cudaPointerAttributes attributes{};
  const cudaError_t status = cudaPointerGetAttributes(&attributes, data);
  answer = attributes.type == cudaMemoryTypeDevice;
  return status;
}

constexpr auto launch = launch_on_nvidia;

}  // namespace fvmg::vendor
