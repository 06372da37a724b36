// The bottom solve as one kernel of one block, so that its steps are a barrier apart and not a launch.
#pragma once

#include "gpu/kernels.cuh"
#include "gpu/reduce.cuh"

namespace fvmg::gpu {

constexpr int bottom_threads_log2 = vendor::lone_block_threads_log2;

// These two have long code, so they exist once and are called.
template <class Op>
__device__ __noinline__ void fill_ghosts_in_block(const Op& op) {
  const unsigned most = op.parts.first.cells.size();
  for (unsigned index = threadIdx.x; index < most * op.parts.count; index += blockDim.x) {
    const auto part = op.parts[index / most];
    if (index % most < part.cells.size()) op(part, unit_of(part.cells, index % most));
  }
}

template <class T, int Order>
__device__ __noinline__ void apply_in_block(const Residual<T, Order>& op) {
  const Patch& patch = op.parts.first;
  for (unsigned index = threadIdx.x; index < patch.cells.size(); index += blockDim.x) {
    const MatrixRow<T, Order> row{op.matrix, Site::at(patch.place, unit_of(patch.cells, index)), {op.u}};
    op.store(row.site, op.value(row));
  }
}

// The block's threads, working on one operation at a time.
class BlockWorkers {
 public:
  __device__ explicit BlockWorkers(Box pairs) : pairs_(pairs), first_(unit_of(pairs, threadIdx.x)) {}

  template <class Op>
  __device__ __forceinline__ void run(const Op& op) const {
    if constexpr (has_stencil<Op>) {
      call(op, [](const Op& shared) FVMG_FLAT { apply_in_block(shared); });
    } else if constexpr (std::is_base_of_v<OverPairs, Op>) {
      // A thread always has the same pairs, so operations on vectors need no barrier between them.
      for_each_pair([&](Index3 pair) FVMG_FLAT { op(op.parts.first, pair); });
    } else if (op.parts.count > 0) {
      call(op, [](const Op& shared) FVMG_FLAT { fill_ghosts_in_block(shared); });
    }
  }
  template <class Op>
  __device__ __forceinline__ double reduce(const Op& op) const {
    ResultOf<Op> partial;
    for_each_pair([&](Index3 pair) FVMG_FLAT { partial.merge(op(op.parts.first, pair)); });
    return reduce_block(partial).value();
  }

 private:
  // One copy of the operation in shared memory is cheaper than one on each thread's stack.
  template <class Op, class Function>
  __device__ __forceinline__ static void call(const Op& op, Function function) {
    __shared__ std::uint64_t copy[sizeof(Op) / sizeof(std::uint64_t)];
    if (threadIdx.x == 0) *reinterpret_cast<Op*>(copy) = op;
    __syncthreads();
    function(*reinterpret_cast<const Op*>(copy));
    __syncthreads();
  }

  template <class Visit>
  __device__ __forceinline__ void for_each_pair(Visit visit) const {
    const unsigned count = pairs_.size();
    Index3 pair = first_;
    for (unsigned index = threadIdx.x; index < count;) {
      visit(pair);
      index += blockDim.x;
      if (index < count) pair = unit_of(pairs_, index);
    }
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
  const int threads = op.level.cells <= 8 ? 128 : 1 << bottom_threads_log2;
  launcher.launch(bottom_kernel<T, Order>, 1, threads, 0, op);
}

}  // namespace fvmg::gpu
