// Single passes of the stencil, on SIMD vectors and in blocks that fit the cache.
#include <vector>

#include "cpu/coarse_rows.hpp"
#include "cpu/pairs.hpp"
#include "cpu/tasks.hpp"
#include "cpu/tuned.hpp"
#include "cpu/walls.hpp"

namespace fvmg::cpu {

template <class T, int Order>
void run_tuned(const Relax<T, Order>& op, int threads) {
  using Lanes = SimdLanes<T>;
  const auto relax = [](const auto& at) FVMG_FLAT {
    const auto even = at.op.update(at.even), odd = at.op.update(at.odd);
    Lanes::store(even, at.even.site.in(at.op.out), at.evens);
    Lanes::store(odd, at.odd.site.in(at.op.out), at.odds);
  };
  for_each_task(op.parts, threads, [&](const Patch& task) {
    PairTraversal pairs(op, task.place, op.out);
    const WallFiller<T> walls(op.walls, task.place);
    for_each_plane<T>(task.cells, [&](Box block, int k) {
      pairs(block, k, relax);
      walls.row_ends(block.with(2, k, k + 1));
    });
    walls.rows_beyond(task.cells);
  });
}

template <class T, int Order>
double run_tuned(const Residual<T, Order>& op, int threads) {
  using Lanes = SimdLanes<T>;
  using Value = typename Lanes::Value;
  return largest_of_tasks(op.parts, threads, [&](const Patch& task) {
    Value largest = 0, poison = 0;  // max() drops a NaN, but a sum keeps it
    const auto measure = [&](const auto& at) FVMG_FLAT {
      const auto keep = [&](Value value, const Site& site, std::ptrdiff_t lanes) FVMG_FLAT {
        if (at.op.out) Lanes::store(value, site.in(at.op.out), lanes);
        if (at.op.rounded_out) Lanes::store(value, site.in(at.op.rounded_out), lanes);
        return lanes < Lanes::count ? Lanes::zero_from(lanes, value) : value;
      };
      Value even = at.op.value(at.even), odd = at.op.value(at.odd);
      even = keep(even, at.even.site, at.evens);
      odd = keep(odd, at.odd.site, at.odds);
      largest = max(largest, max(abs(even), abs(odd)));
      poison += even * 0 + odd * 0;
    };
    PairTraversal pairs(op, task.place, op.out);
    for_each_plane<T>(task.cells, [&](Box block, int k) { pairs(block, k, measure); });
    return Largest::of(hmax(largest) + reduce(poison));
  });
}

template <class T, int Order>
void run_tuned(const RestrictResidual<T, Order>& op, int threads) {
  using Lanes = SimdLanes<T>;
  for_each_task(op.parts, threads, [&](const Patch& task) {
    PairTraversal pairs(op, task.place);
    const int pitch = (task.cells.extent().i / 2 + Lanes::count - 1) / Lanes::count * Lanes::count;
    std::vector<T> sums;  // of the children of a block's coarse cells in one plane
    for_each_plane<T>(task.cells, [&](Box block, int k) {
      const Box cells = block.with(2, k, k + 2).coarsened();
      if (k % 2 == 0) sums.assign(std::size_t{1} * pitch * cells.extent().j, 0);
      T* const origin = sums.data();
      const auto sum_at = [=](int i, int j) { return origin + (j - cells.lo.j) * pitch + (i - cells.lo.i); };
      pairs(block, k, [=](const auto& at) FVMG_FLAT {
        T* const sum = sum_at(at.first.i, at.first.j / 2);
        const auto children = at.even.residual(at.op.f) + at.odd.residual(at.op.f);
        Lanes::store(Lanes::load(sum) + children, sum, Lanes::count);
      });
      if (k % 2 == 0) return;
      for (int j = cells.lo.j; j < cells.hi.j; ++j)
        store_means(sum_at(cells.lo.i, j), cells.extent().i, task.coarse, op.coarse_f, cells.lo.with(1, j));
    });
  });
}

#define FVMG_INSTANTIATE(T, Order)                           \
  template void run_tuned(const Relax<T, Order>&, int);      \
  template double run_tuned(const Residual<T, Order>&, int); \
  template void run_tuned(const RestrictResidual<T, Order>&, int)
FVMG_INSTANTIATE(double, 4);
FVMG_INSTANTIATE(double, 2);
FVMG_INSTANTIATE(float, 4);
FVMG_INSTANTIATE(float, 2);

}  // namespace fvmg::cpu
