// On NVIDIA's GPUs, HIP runs the same device code as CUDA, and has AMD's tile shapes too.
#pragma once

#include <hip/hip_runtime.h>

#include <tuple>

#include "../cuda/device.cuh"
#include "amd_tiles.hpp"

namespace fvmg::vendor {

using Tiles = decltype(std::tuple_cat(NvidiaTiles{}, AmdTiles{}));

// HIP cannot ask for an early start, so this goes to the runtime underneath it.
inline hipError_t launch(const void* kernel, int blocks, int threads, void** arguments,
                         std::size_t shared_bytes, hipStream_t stream, bool early) {
  cudaLaunchAttribute overlap{cudaLaunchAttributeProgrammaticStreamSerialization, {}, {}};
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{dim3(blocks), dim3(threads), shared_bytes,
                                  stream,       &overlap,      early ? 1U : 0U};
  return hipCUDAErrorTohipError(cudaLaunchKernelExC(&config, kernel, arguments));
}

inline bool can_start_early(const hipFuncAttributes& any_kernel) { return any_kernel.ptxVersion >= 90; }

}  // namespace fvmg::vendor
