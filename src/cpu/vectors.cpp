// Filling a field, at the speed of memory.
#include <algorithm>

#include "cpu/plain.hpp"
#include "cpu/tasks.hpp"
#include "cpu/tuned.hpp"

namespace fvmg::cpu {

template <class T>
void run_tuned(const Combine<T>& op, int threads) {
  if (op.a != 0 || op.b != 0) {
    traverse(op, threads);
    return;
  }
  for_each_task(op.parts, threads, [&](const Patch& task) {
    const Box pairs = pairs_of(task.cells);
    // Whole rows of storage follow each other without a gap.
    const int rows = pairs.extent().i == task.place.row ? pairs.extent().j : 1;
    for_each_row(pairs.with(1, pairs.lo.j, pairs.hi.j - rows + 1), [&](int j, int k) {
      for (const int colour : {red, black})
        std::fill_n(op.y.of(colour) + task.place.offset({task.cells.lo.i, j, k}), pairs.extent().i * rows,
                    op.c);
    });
  });
}

template void run_tuned(const Combine<double>&, int);
template void run_tuned(const Combine<float>&, int);

}  // namespace fvmg::cpu
