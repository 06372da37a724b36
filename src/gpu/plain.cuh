// The plain traversal: one unit of work to a thread, straight from global memory.
#pragma once

#include <algorithm>

#include "gpu/reduce.cuh"

namespace fvmg::gpu {

// Covers a range with bricks of 2^threads_log2 units, shaped to suit it: a slab of ghosts gets flat ones.
// A thread takes `run` units along k in turn, which finds most of a stencil's values still in the cache.
struct Bricks {
  FVMG_INLINE Bricks(Box range, int threads_log2, int run_length, int widest) : run(run_length) {
    const Index3 extent = range.extent();
    const auto take = [&](int axis, int most) FVMG_FLAT {
      const int needed = extent[axis] <= 1 ? 0 : 32 - leading_zeros(extent[axis] - 1);
      const int room = threads_log2 - log2.i - log2.j - log2.k + log2[axis];
      log2 = log2.with(axis, least(least(needed, most), room));
    };
    take(0, widest);
    take(1, 3);
    take(2, threads_log2);
    take(1, threads_log2);
    log2.i = threads_log2 - log2.j - log2.k;
    if (extent.k <= 1 << log2.k) run = 1;
    count = {((extent.i - 1) >> log2.i) + 1, ((extent.j - 1) >> log2.j) + 1,
             divide_up(((extent.k - 1) >> log2.k) + 1, run)};
  }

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

// Stencils reuse more in a brick that is short and tall. All else streams best along whole rows.
template <class Op>
constexpr int widest_log2 = has_stencil<Op> ? 5 : 8;

template <class Op>
using PartialOf = std::conditional_t<Reducing<Op>, ResultOf<Op>, Sum>;

// Does one thread's units in bricks `first`, `first + stride`, ... of a part.
template <class Op, class Part>
__device__ __forceinline__ void traverse(const Op& op, const Part& part, int thread, int threads_log2,
                                         int run, unsigned first, unsigned stride, PartialOf<Op>& partial) {
  const Box range = op.range(part);
  if (range.empty()) return;
  const Bricks bricks(range, threads_log2, run, widest_log2<Op>);
  const Index3 log2 = bricks.log2;
  const Index3 corner =
      range.lo + Index3{thread & ((1 << log2.i) - 1), (thread >> log2.i) & ((1 << log2.j) - 1),
                        thread >> (log2.i + log2.j)};
  const unsigned across = bricks.count.i, layer = across * bricks.count.j, total = layer * bricks.count.k;
  for (unsigned brick = first; brick < total; brick += stride) {
    Index3 unit = corner;
    if (brick > 0) {
      unit = unit + Index3{int(brick % across) << log2.i, int(brick % layer / across) << log2.j,
                           int(brick / layer) * bricks.run << log2.k};
    }
    for (int step = 0; step < bricks.run && range.contains(unit); ++step, unit.k += 1 << log2.k) {
      vendor::wait_for_last_kernel();
      if constexpr (Reducing<Op>) {
        partial.merge(op(part, unit));
      } else {
        op(part, unit);
      }
    }
  }
}

constexpr int plain_threads_log2 = 8;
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
    traverse(op, op.parts[index], threadIdx.x, plain_threads_log2, run, blockIdx.x % blocks_per_part,
             blocks_per_part, partial);
  }
  vendor::wait_for_last_kernel();  // with or without work, so that kernels end in order
  if constexpr (Reducing<Op>) reduce_grid(partial, results, op.slot);
}

template <class Op>
void launch_plain(const Op& op, Launcher& launcher) {
  if (op.parts.count == 0) return;
  const Box largest = op.range(op.parts.first);
  const auto bricks = [&](int run) {
    return largest.empty() ? std::int64_t{launcher.multiprocessors}
                           : Bricks(largest, plain_threads_log2, run, widest_log2<Op>).count.product();
  };
  // Longer runs, for as long as they leave every multiprocessor plenty of blocks.
  constexpr int longest = has_stencil<Op> ? 32 : 8, plenty = 16;
  const std::int64_t enough = plenty * launcher.multiprocessors;
  int run = 1;
  while (run < longest && bricks(2 * run) * op.parts.count >= enough) run *= 2;

  // Small parts leave most of their blocks idle, so among many parts each gets few.
  const std::int64_t most_blocks = std::is_same_v<ResultOf<Op>, Sum> ? Tally::most_summing_blocks
                                   : op.parts.count <= 8             ? 1 << 20
                                                                     : 1 << 15;
  const std::int64_t per_part = std::clamp<std::int64_t>(most_blocks / op.parts.count, 1, bricks(run));

  const std::int64_t parts_at_once = std::min<std::int64_t>(op.parts.count, most_blocks);
  launcher.launch(plain_kernel<Op>, per_part * parts_at_once, 1 << plain_threads_log2, 0, op,
                  static_cast<int>(per_part), run, launcher.results);
}

}  // namespace fvmg::gpu
