// Sums of fields, at the speed of memory.
#include "cpu/blocks.hpp"
#include "cpu/tasks.hpp"
#include "cpu/tuned.hpp"

namespace fvmg::cpu {

template <class T, class X>
void run_tuned(const Combine<T, X>& op, int threads) {
  for_each_task(op.parts, threads, [&](const Patch task) {
    Box pairs = pairs_of(task.cells);
    // Whole rows of storage follow each other without a gap, and so make one long row.
    if (pairs.extent().i == task.place.row)
      pairs = {pairs.lo, pairs.lo + Index3{task.place.row * pairs.extent().j, 1, pairs.extent().k}};
    const auto combine = [&](T a, T b) FVMG_FLAT {
      const Combine<T, X> known{{}, op.y, a, op.x, b, op.c};
      for_each_row(pairs, [&](int j, int k) FVMG_FLAT {
        const std::int64_t row = task.place.offset({0, j, k});
        // Each pair goes as the origin of a box, so that the compiler can see the unit stride.
#pragma omp simd
        for (int i = pairs.lo.i; i < pairs.hi.i; ++i) known({{}, {}, {row + i}, {}}, {});
      });
    };
    // In each branch the compiler knows which factors are zero, and leaves those tests out of the loop.
    const T a = op.a, b = op.b;
    if (a != 0) {
      b != 0 ? combine(a, b) : combine(a, 0);
    } else {
      b != 0 ? combine(0, b) : combine(0, 0);
    }
  });
}

template void run_tuned(const Combine<double>&, int);
template void run_tuned(const Combine<float>&, int);
template void run_tuned(const Combine<double, float>&, int);
template void run_tuned(const Combine<float, double>&, int);

}  // namespace fvmg::cpu
