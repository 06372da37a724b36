// What src/gpu needs of a vendor, for HIP. cuda/vendor.hpp is its counterpart.
#pragma once

#include <hip/hip_runtime.h>

#include "fvmg/settings.hpp"

// With FVMG_IMITATE_AMD an NVIDIA card runs the code meant for AMD's, which is how that code is tested.
#if defined(__HIP_PLATFORM_NVIDIA__) && !defined(FVMG_IMITATE_AMD)
#include "on_nvidia.cuh"
#else
#include "on_amd.cuh"
#endif

#define GPU(name) hip##name

#ifdef __HIP_PLATFORM_NVIDIA__
// HIP has no name there for the shared memory that a kernel may opt in to.
inline hipError_t hipDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return hipCUDAErrorTohipError(cudaDeviceGetAttribute(value, attribute, device));
}
#endif

namespace fvmg::vendor {

constexpr BackendKind kind = BackendKind::hip;
constexpr const char* name = "hip";

using DeviceProperties = hipDeviceProp_t;

#ifdef __HIP_PLATFORM_NVIDIA__
constexpr auto shared_memory_limit = cudaDevAttrMaxSharedMemoryPerBlockOptin;
#else
constexpr auto shared_memory_limit = hipDeviceAttributeMaxSharedMemoryPerBlock;
#endif

inline hipError_t allocate_pinned(void** memory, std::size_t bytes) {
  return hipHostMalloc(memory, bytes, hipHostMallocDefault);
}
inline hipError_t free_pinned(void* memory) { return hipHostFree(memory); }

inline hipError_t is_device_memory(const void* data, bool& answer) {
  hipPointerAttribute_t attributes{};
  const hipError_t status = hipPointerGetAttributes(&attributes, data);
  answer = status == hipSuccess && attributes.type == hipMemoryTypeDevice;
  if (status != hipErrorInvalidValue) return status;
  // That is HIP's word for ordinary host memory. Clear it, so that the caller's own checks do not meet it.
  (void)hipGetLastError();
  return hipSuccess;
}

}  // namespace fvmg::vendor
