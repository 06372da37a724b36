// From Hopper on, a few blocks can form a cluster: they run at the same time, and can write to each other's
// shared memory. hip/cluster.cuh is this file's counterpart.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#if __CUDA_ARCH__ >= 900
#define FVMG_CLUSTER __cluster_dims__(::fvmg::vendor::cluster_blocks, 1, 1)
#define FVMG_CLUSTER_ASM(...) asm volatile(__VA_ARGS__)
#else
#define FVMG_CLUSTER
#define FVMG_CLUSTER_ASM(...)
#endif

namespace fvmg::vendor {

constexpr int cluster_blocks = 8;

inline bool runs_as_cluster(const cudaFuncAttributes& kernel) { return kernel.ptxVersion >= 90; }

template <class T>
__device__ T shuffle_xor(T value, int lanes) {
  return __shfl_xor_sync(~0U, value, lanes);
}

// A barrier that also orders global memory.
__device__ inline void sync_cluster() {
  FVMG_CLUSTER_ASM("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

// Values sent to a block's shared memory announce their own arrival, which is quicker than a barrier after
// them. They go in rounds, and every wavefront must send in each.
class ClusterMail {
 public:
  __device__ ClusterMail() {
    __shared__ std::uint64_t barriers[2];
    barriers_ = shared_address(barriers);
    if (threadIdx.x < 2) {
      FVMG_CLUSTER_ASM("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(barriers_ + 8 * threadIdx.x)
                       : "memory");
    }
    sync_cluster();
  }

  // `slot` is in this block's shared memory, and the value goes to the same place in that of `block`.
  __device__ void send(int block, double* slot, double value) const {
    FVMG_CLUSTER_ASM("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.f64 [%0], %1, [%2];" ::"r"(
                         in_block(block, shared_address(slot))),
                     "d"(value), "r"(in_block(block, barrier()))
                     : "memory");
  }
  __device__ void send(int block, float* slot, float value) const {
    FVMG_CLUSTER_ASM("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.f32 [%0], %1, [%2];" ::"r"(
                         in_block(block, shared_address(slot))),
                     "f"(value), "r"(in_block(block, barrier()))
                     : "memory");
  }

  // Ends a round, in which this block gets that many bytes.
  __device__ void receive(unsigned bytes) {
    if (threadIdx.x == 0) {
      FVMG_CLUSTER_ASM("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier()), "r"(bytes)
                       : "memory");
    }
    FVMG_CLUSTER_ASM(
        "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1; @!done bra "
        "again; }" ::"r"(barrier()),
        "r"(round_ / 2 % 2)
        : "memory");
    ++round_;
  }

 private:
  __device__ static unsigned shared_address(const void* data) {
    return static_cast<unsigned>(__cvta_generic_to_shared(data));
  }
  __device__ static unsigned in_block(int block, unsigned address) {
    FVMG_CLUSTER_ASM("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(block));
    return address;
  }
  // A block may be one round ahead of another, so rounds take two barriers in turn.
  __device__ unsigned barrier() const { return barriers_ + 8 * (round_ % 2); }

  unsigned barriers_, round_ = 0;
};

}  // namespace fvmg::vendor
