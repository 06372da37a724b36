// What src/gpu needs of a vendor, for CUDA. hip/vendor.hpp is its counterpart.
#pragma once

#include <cuda_runtime.h>

#include "device.cuh"
#include "fvmg/settings.hpp"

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

// With `early`, the kernel may start before the one ahead of it ends, and must call follow_last_kernel().
inline cudaError_t launch(const void* kernel, int blocks, int threads, void** arguments, std::size_t shared_bytes,
                          cudaStream_t stream, bool early) {
  cudaLaunchAttribute overlap{cudaLaunchAttributeProgrammaticStreamSerialization, {}, {}};
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{dim3(blocks), dim3(threads), shared_bytes, stream, &overlap, early ? 1U : 0U};
  return cudaLaunchKernelExC(&config, kernel, arguments);
}

// Whether the kernels were compiled with follow_last_kernel() in them.
inline bool can_start_early(const cudaFuncAttributes& any_kernel) { return any_kernel.ptxVersion >= 90; }

}  // namespace fvmg::vendor
