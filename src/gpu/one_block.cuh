// The kernel that runs a program of operations in one block.
#pragma once

#include <utility>

#include "gpu/plain.cuh"
#include "gpu/program.cuh"

namespace fvmg::gpu {

constexpr int one_block_threads_log2 = 8;

// The block's threads, working on one operation at a time.
struct BlockWorkers {
  template <class Op>
  __device__ __forceinline__ PartialOf<Op> share(const Op& op) const {
    // The six walls of a box are filled side by side.
    const int groups_log2 = op.parts.count > 1 ? 2 : 0, threads_log2 = one_block_threads_log2 - groups_log2;
    PartialOf<Op> partial;
    for (int index = threadIdx.x >> threads_log2; index < op.parts.count; index += 1 << groups_log2) {
      traverse(op, op.parts[index], threadIdx.x & ((1 << threads_log2) - 1), threads_log2, 1, 0, 1, partial);
    }
    return partial;
  }
  template <class Op>
  __device__ __forceinline__ void run(const Op& op) const {
    if (op.parts.count == 0) return;
    share(op);
    __syncthreads();
  }
  template <class Op>
  __device__ __forceinline__ double reduce(const Op& op) const {
    return reduce_block(share(op)).value();
  }
};

template <class Op>
__device__ __forceinline__ void execute(const Instruction& instruction) {
  const Op& op = *reinterpret_cast<const Op*>(instruction.operation);
  BlockWorkers workers;
  if constexpr (requires { op.parts; }) {
    workers.share(op);
  } else {
    op.run_on(workers);
  }
}

template <class Operations, std::size_t... Kind>
__device__ __forceinline__ void execute(const Instruction& instruction, std::index_sequence<Kind...> /*kinds*/) {
  ((instruction.kind == Kind && (execute<std::variant_alternative_t<Kind, Operations>>(instruction), true)) || ...);
}

template <class Operations>
__global__ void __launch_bounds__(1 << one_block_threads_log2, 1) one_block_kernel(const Instruction* program, int length) {
  constexpr int words = sizeof(Instruction) / 8;
  static_assert(words <= 1 << one_block_threads_log2);
  __shared__ Instruction current[2];
  // Each thread fetches one word of the next instruction while the block works on this one.
  const auto fetch = [&](int at) {
    return threadIdx.x < words && at < length ? reinterpret_cast<const std::uint64_t*>(program + at)[threadIdx.x] : 0;
  };
  std::uint64_t word = fetch(0);
  vendor::follow_last_kernel();
  for (int at = 0; at < length; ++at) {
    if (threadIdx.x < words) reinterpret_cast<std::uint64_t*>(&current[at % 2])[threadIdx.x] = word;
    __syncthreads();
    word = fetch(at + 1);
    execute<Operations>(current[at % 2], std::make_index_sequence<std::variant_size_v<Operations>>());
  }
}

template <class T, int Order>
void OneBlock<T, Order>::launch(const Instruction* program, int length, Launcher& launcher) {
  launcher.launch(one_block_kernel<OneBlockOperation<T, Order>>, 1, 1 << one_block_threads_log2, 0, program, length);
}

}  // namespace fvmg::gpu
