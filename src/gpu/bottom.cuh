// The bottom solve as one kernel of one block, so that its steps are a barrier apart and not a launch.
#pragma once

#include "gpu/kernels.cuh"
#include "gpu/plain.cuh"

namespace fvmg::gpu {

constexpr int bottom_threads_log2 = vendor::lone_block_threads_log2;

// Operations with long code exist once, and are called.
template <class Op>
__device__ __noinline__ void run_in_block(const Op& op, int threads_log2) {
  // The six walls of a box are filled side by side.
  const int groups_log2 = op.parts.count > 1 ? 3 : 0, group_log2 = threads_log2 - groups_log2;
  PartialOf<Op> unused;
  for (int index = threadIdx.x >> group_log2; index < op.parts.count; index += 1 << groups_log2) {
    traverse(op, op.parts[index], threadIdx.x & ((1 << group_log2) - 1), group_log2, 1, 0, 1, unused);
  }
}

// The block's threads, working on one operation at a time.
class BlockWorkers {
 public:
  __device__ explicit BlockWorkers(Box pairs) : pairs_(pairs), first_(pair_at(threadIdx.x)) {}

  // A thread always has the same pairs, so operations on vectors need no barrier between them.
  template <class T>
  __device__ __forceinline__ void run(const Combine<T>& op) const {
    for_each_pair([&](Index3 pair) FVMG_FLAT { op(op.parts.first, pair); });
  }
  template <class Op>
  __device__ __forceinline__ double reduce(const Op& op) const {
    ResultOf<Op> partial;
    for_each_pair([&](Index3 pair) FVMG_FLAT { partial.merge(op(op.parts.first, pair)); });
    return reduce_block(partial).value();
  }
  template <class Op>
  __device__ __forceinline__ void run(const Op& op) const {
    if (op.parts.count == 0) return;
    __shared__ std::uint64_t arguments[sizeof(Op) / 8];
    if (threadIdx.x == 0) *reinterpret_cast<Op*>(arguments) = op;
    __syncthreads();
    run_in_block(*reinterpret_cast<const Op*>(arguments), 31 - Bricks::leading_zeros(blockDim.x));
    __syncthreads();
  }

 private:
  __device__ __forceinline__ Index3 pair_at(int index) const {
    const Index3 extent = pairs_.extent();
    return {index % extent.i, index / extent.i % extent.j, index / (extent.i * extent.j)};
  }
  template <class Visit>
  __device__ __forceinline__ void for_each_pair(Visit visit) const {
    Index3 pair = first_;
    for (int index = threadIdx.x; pair.k < pairs_.hi.k; pair = next(index += blockDim.x)) visit(pair);
  }
  __device__ __forceinline__ Index3 next(int index) const {
    return index < pairs_.size() ? pair_at(index) : pairs_.hi;
  }

  Box pairs_;
  Index3 first_;
};

template <class T, int Order>
__global__ void __launch_bounds__(1 << bottom_threads_log2, 1)
    bottom_kernel(const FVMG_IN_PLACE BottomSolve<T, Order> op) {
  vendor::let_next_kernel_start();
  BlockWorkers workers(pairs_of(op.level.boxes.first.cells));
  vendor::wait_for_last_kernel();
  op.run_on(workers);
}

template <class T, int Order>
void launch_bottom_solve(const BottomSolve<T, Order>& op, Launcher& launcher) {
  const int threads = op.level.cells <= 256 ? 256 : 1 << bottom_threads_log2;
  launcher.launch(bottom_kernel<T, Order>, 1, threads, 0, op);
}

}  // namespace fvmg::gpu
