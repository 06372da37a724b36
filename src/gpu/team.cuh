// The threads of one block, or of one cluster of blocks, as a team. Its steps are a barrier apart, which
// takes a fraction of the time from one kernel to the next.
#pragma once

#include "cluster.cuh"
#include "gpu/launcher.cuh"

namespace fvmg::gpu {

// A larger block would leave its threads too few registers for a row of the matrix.
constexpr int team_block_threads = 256;

// vendor::ClusterMail, within one block.
struct BlockMail {
  template <class T>
  __device__ static void send(int /*block*/, T* slot, T value) {
    *slot = value;
  }
  __device__ static void receive(unsigned /*bytes*/) { __syncthreads(); }
};

// All members call each function together.
template <int Blocks>
class Team {
 public:
  __device__ static int size() { return Blocks * blockDim.x; }
  // Wavefronts are dealt out to the blocks in turn, so that every block has rows of both colours.
  __device__ static int member() { return wavefront() * warpSize + lane(); }

  // Makes what members wrote to global memory visible to the others.
  __device__ static void sync() { Blocks > 1 ? vendor::sync_cluster() : __syncthreads(); }

  // Every member's value, by member. Two arrays take turns, as some may still be reading the last.
  template <class T>
  __device__ __forceinline__ const T* gather(T value) {
    __shared__ T arrays[2][Blocks * team_block_threads];
    T* const all = arrays[++gathers_ % 2];
    FVMG_UNROLL
    for (int block = 0; block < Blocks; ++block) mail_.send(block, all + member(), value);
    mail_.receive(size() * sizeof(T));
    return all;
  }

  // Every member gets the same bits, and so takes the same branches.
  template <class Partial>
  __device__ __forceinline__ double reduce(Partial partial) {
    partial = over_wavefront(partial);
    const int wavefronts = size() / warpSize;
    if (wavefronts == 1) return partial.value();
    double* const all = partials()[++reductions_ % 2];
    if (lane() < Blocks) mail_.send(lane(), all + wavefront(), partial.value());
    mail_.receive(wavefronts * sizeof(double));
    partial = {};
    for (int at = lane(); at < wavefronts; at += warpSize)
      partial.merge(__builtin_bit_cast(Partial, all[at]));
    return over_wavefront(partial).value();
  }

 private:
  __device__ static int lane() { return threadIdx.x % warpSize; }
  __device__ static int wavefront() { return threadIdx.x / warpSize * Blocks + blockIdx.x; }

  __device__ static auto& partials() {
    constexpr int narrowest_wavefront = 32;
    __shared__ double arrays[2][Blocks * team_block_threads / narrowest_wavefront];
    return arrays;
  }

  template <class Partial>
  __device__ __forceinline__ static Partial over_wavefront(Partial partial) {
    FVMG_UNROLL
    for (int lanes = vendor::widest_wavefront / 2; lanes > 0; lanes /= 2) {
      if (vendor::widest_wavefront == 32 || lanes < warpSize)
        partial.merge(__builtin_bit_cast(Partial, vendor::shuffle_xor(partial.value(), lanes)));
    }
    return partial;
  }

  std::conditional_t<(Blocks > 1), vendor::ClusterMail, BlockMail> mail_;
  unsigned gathers_ = 0, reductions_ = 0;
};

template <class Work>
__global__ void __launch_bounds__(team_block_threads, 1) block_team_kernel(const FVMG_IN_PLACE Work work) {
  vendor::let_next_kernel_start();
  Team<1> team;
  work(team);
}

template <class Work>
__global__ void FVMG_CLUSTER __launch_bounds__(team_block_threads, 1)
    cluster_team_kernel(const FVMG_IN_PLACE Work work) {
  vendor::let_next_kernel_start();
  Team<vendor::cluster_blocks> team;
  work(team);
}

// The most members that a team for this work can have.
template <class Work>
int largest_team() {
  GPU(FuncAttributes) kernel{};
  FVMG_CHECK(GPU(FuncGetAttributes)(&kernel, reinterpret_cast<const void*>(cluster_team_kernel<Work>)));
  return (vendor::runs_as_cluster(kernel) ? vendor::cluster_blocks : 1) * team_block_threads;
}

// Calls work(team) with at least `members`, who are at most largest_team().
template <class Work>
void launch_team(const Work& work, int members, Launcher& launcher) {
  const int blocks = members <= team_block_threads ? 1 : vendor::cluster_blocks;
  const int threads = divide_up(members, blocks * vendor::widest_wavefront) * vendor::widest_wavefront;
  launcher.launch(blocks == 1 ? block_team_kernel<Work> : cluster_team_kernel<Work>, blocks, threads, 0,
                  work);
}

}  // namespace fvmg::gpu
