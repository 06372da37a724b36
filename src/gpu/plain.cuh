// The plain traversal: one unit of work to a thread, straight from global memory.
#pragma once

#include <algorithm>

#include "gpu/reduce.cuh"

namespace fvmg::gpu {

constexpr int plain_threads_log2 = 8;

// Covers a range with a shape for each block's threads, chosen to suit it: a slab of ghosts gets a flat one.
// A thread then takes `run` units in turn. A stencil reuses most in a shape that is short and tall, and that
// moves along k. All else streams best along whole rows, one after the other.
template <class Op>
struct Covering {
  static constexpr int widest_log2 = has_stencil<Op> ? 5 : 8, run_axis = has_stencil<Op> ? 2 : 1;

  FVMG_INLINE Covering(Box range, int run_length) : run(run_length) {
    const Index3 extent = range.extent();
    const auto take = [&](int axis, int most) FVMG_FLAT {
      const int needed = extent[axis] <= 1 ? 0 : 32 - leading_zeros(extent[axis] - 1);
      const int room = plain_threads_log2 - log2.i - log2.j - log2.k + log2[axis];
      log2 = log2.with(axis, least(least(needed, most), room));
    };
    take(0, widest_log2);
    take(1, 3);
    take(2, plain_threads_log2);
    take(1, plain_threads_log2);
    log2.i = plain_threads_log2 - log2.j - log2.k;
    count = {((extent.i - 1) >> log2.i) + 1, ((extent.j - 1) >> log2.j) + 1, ((extent.k - 1) >> log2.k) + 1};
    count = count.with(run_axis, divide_up(count[run_axis], run));
  }

  // From the start of the range, this thread's first unit in one of the `count` places.
  __device__ __forceinline__ Index3 first_unit(unsigned place) const {
    const int thread = static_cast<int>(threadIdx.x);
    Index3 at = place == 0 ? Index3{} : unit_of({{}, count}, place);
    at = at.with(run_axis, at[run_axis] * run);
    return {(at.i << log2.i) + (thread & ((1 << log2.i) - 1)),
            (at.j << log2.j) + ((thread >> log2.i) & ((1 << log2.j) - 1)),
            (at.k << log2.k) + (thread >> (log2.i + log2.j))};
  }
  FVMG_INLINE Index3 step() const { return along(run_axis, 1 << log2[run_axis]); }

  FVMG_INLINE static int least(int a, int b) { return a < b ? a : b; }
  FVMG_INLINE static int leading_zeros(int value) {
#ifdef __CUDA_ARCH__
    return __clz(value);
#else
    return __builtin_clz(value);
#endif
  }

  Index3 log2, count;
  int run;
};

template <class Op>
using PartialOf = std::conditional_t<Reducing<Op>, ResultOf<Op>, Sum>;

// Does this thread's units of a part, which `blocks` blocks share.
template <class Op, class Part>
__device__ __forceinline__ void traverse(const Op& op, const Part& part, unsigned blocks, int run,
                                         PartialOf<Op>& partial) {
  const Box range = op.range(part);
  if (range.empty()) return;
  const Covering<Op> covering(range, run);
  const auto places = static_cast<unsigned>(covering.count.product());
  for (unsigned place = blockIdx.x % blocks; place < places; place += blocks) {
    Index3 unit = range.lo + covering.first_unit(place);
    for (int turn = 0; turn < run && range.contains(unit); ++turn, unit = unit + covering.step()) {
      vendor::wait_for_last_kernel();
      if constexpr (Reducing<Op>) {
        partial.merge(op(part, unit));
      } else {
        op(part, unit);
      }
    }
  }
}

// The blocks that a multiprocessor should hold, which caps their registers. Stencils need many.
template <class Op>
constexpr int plain_blocks = has_stencil<Op> ? 2 : 3;

template <class Op>
__global__ void __launch_bounds__(1 << plain_threads_log2, plain_blocks<Op>)
    plain_kernel(const FVMG_IN_PLACE Op op, int blocks_per_part, int run, Results results) {
  vendor::let_next_kernel_start();
  PartialOf<Op> partial;
  for (int index = blockIdx.x / blocks_per_part; index < op.parts.count;
       index += gridDim.x / blocks_per_part) {
    traverse(op, op.parts[index], blocks_per_part, run, partial);
  }
  vendor::wait_for_last_kernel();  // with or without work, so that kernels end in order
  if constexpr (Reducing<Op>) reduce_grid(partial, results, op.slot);
}

template <class Op>
void launch_plain(const Op& op, Launcher& launcher) {
  if (op.parts.count == 0) return;
  const Box largest = op.range(op.parts.first);
  const auto places = [&](int run) {
    return largest.empty() ? std::int64_t{launcher.multiprocessors}
                           : Covering<Op>(largest, run).count.product();
  };
  // Longer runs, for as long as they leave every multiprocessor plenty of blocks.
  constexpr int longest = has_stencil<Op> ? 32 : 8, plenty = 16;
  const std::int64_t enough = plenty * launcher.multiprocessors;
  int run = 1;
  while (run < longest && places(2 * run) * op.parts.count >= enough) run *= 2;

  // Small parts leave most of their blocks idle, so among many parts each gets few.
  const std::int64_t most_blocks = std::is_same_v<ResultOf<Op>, Sum> ? Tally::most_summing_blocks
                                   : op.parts.count <= 8             ? 1 << 20
                                                                     : 1 << 15;
  const std::int64_t per_part = std::clamp<std::int64_t>(most_blocks / op.parts.count, 1, places(run));

  const std::int64_t parts_at_once = std::min<std::int64_t>(op.parts.count, most_blocks);
  launcher.launch(plain_kernel<Op>, per_part * parts_at_once, 1 << plain_threads_log2, 0, op,
                  static_cast<int>(per_part), run, launcher.results);
}

}  // namespace fvmg::gpu
