// AMD's GPUs have no clusters of blocks. cuda/cluster.cuh says what each of these is for.
#pragma once

#include <hip/hip_runtime.h>

#if defined(__HIP_PLATFORM_NVIDIA__) && !defined(FVMG_IMITATE_AMD)
#include "../cuda/cluster.cuh"
#else

#define FVMG_CLUSTER

namespace fvmg::vendor {

constexpr int cluster_blocks = 1;

inline bool runs_as_cluster(const hipFuncAttributes& /*kernel*/) { return false; }

template <class T>
__device__ T shuffle_xor(T value, int lanes) {
  return __shfl_xor(value, lanes);
}

__device__ inline void sync_cluster() { __syncthreads(); }

class ClusterMail;

}  // namespace fvmg::vendor

#endif
