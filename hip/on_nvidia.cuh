// On NVIDIA's GPUs, HIP runs the same device code as CUDA, and has AMD's tile shapes too.
#pragma once

#include <hip/hip_runtime.h>

#include <tuple>

#include "../cuda/device.cuh"
#include "../cuda/launch.hpp"
#include "amd_tiles.hpp"

namespace fvmg::vendor {

using Tiles = decltype(std::tuple_cat(NvidiaTiles{}, AmdTiles{}));

// HIP cannot ask for an early start, so this goes to the runtime underneath it.
inline hipError_t launch(const void* kernel, int blocks, int threads, void** arguments,
                         std::size_t shared_bytes, hipStream_t stream, bool early) {
  return hipCUDAErrorTohipError(
      launch_on_nvidia(kernel, blocks, threads, arguments, shared_bytes, stream, early));
}

}  // namespace fvmg::vendor
