// Kernel launches on NVIDIA's GPUs.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

namespace fvmg::vendor {

// With `early`, the kernel may start before the one ahead of it ends, and must call wait_for_last_kernel().
inline cudaError_t launch_on_nvidia(const void* kernel, int blocks, int threads, void** arguments,
                                    std::size_t shared_bytes, cudaStream_t stream, bool early) {
  cudaLaunchAttribute overlap{cudaLaunchAttributeProgrammaticStreamSerialization, {}, {}};
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{dim3(blocks), dim3(threads), shared_bytes,
                                  stream,       &overlap,      early ? 1U : 0U};
  return cudaLaunchKernelExC(&config, kernel, arguments);
}

// Whether the kernels were compiled with wait_for_last_kernel() in them.
inline bool can_start_early(const cudaFuncAttributes& any_kernel) { return any_kernel.ptxVersion >= 90; }

}  // namespace fvmg::vendor
