// Single passes of the stencil, on SIMD vectors and in blocks that fit the cache.
#include <algorithm>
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
  for_each_block<T>(op.parts, threads, stencil_planes, [&](const Block& block) {
    PairTraversal pairs(op, block, threads, op.out);
    const WallFiller<T> walls(op.walls, block.place);
    for (int k = block.cells.lo.k; k < block.cells.hi.k; ++k) {
      pairs(k, relax);
      walls.row_ends(block.plane(k));
    }
    walls.rows_beyond(block.cells);
  });
}

template <class T, int Order>
double run_tuned(const Residual<T, Order>& op, int threads) {
  using Lanes = SimdLanes<T>;
  using Value = typename Lanes::Value;
  return largest_of_blocks<T>(op.parts, threads, stencil_planes, [&](const Block& block) {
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
    PairTraversal pairs(op, block, threads, op.out);
    for (int k = block.cells.lo.k; k < block.cells.hi.k; ++k) pairs(k, measure);
    return Largest::of(hmax(largest) + reduce(poison));
  });
}

template <class T, int Order>
void run_tuned(const RestrictResidual<T, Order>& op, int threads) {
  using Lanes = SimdLanes<T>;
  for_each_block<T>(op.parts, threads, stencil_planes, [&](const Block& block) {
    PairTraversal pairs(op, block, threads);
    const Box cells = block.cells.coarsened();
    const int pitch = (cells.extent().i + Lanes::count - 1) / Lanes::count * Lanes::count;
    std::vector<T> sums(std::size_t{1} * pitch * cells.extent().j);  // of the children, for one coarse plane
    const auto sum_at = [=, origin = sums.data()](int i, int j) {
      return origin + (j - cells.lo.j) * pitch + (i - cells.lo.i);
    };
    const auto add = [=](const auto& at) FVMG_FLAT {
      T* const sum = sum_at(at.first.i, at.first.j / 2);
      const auto children = at.even.residual(at.op.f) + at.odd.residual(at.op.f);
      Lanes::store(Lanes::load(sum) + children, sum, Lanes::count);
    };
    for (int k = cells.lo.k; k < cells.hi.k; ++k) {
      std::ranges::fill(sums, 0);
      for (const int plane : {2 * k, 2 * k + 1}) pairs(plane, add);
      for (int j = cells.lo.j; j < cells.hi.j; ++j)
        store_means(sum_at(cells.lo.i, j), cells.extent().i, block.coarse, op.coarse_f, {cells.lo.i, j, k});
    }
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
