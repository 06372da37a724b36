// Single passes of the stencil, on SIMD vectors and in blocks that fit the cache.
#include "cpu/tuned.hpp"
#include "cpu/walls.hpp"

namespace fvmg::cpu {
namespace {

Run whole_row(const Patch& task, int j, int k, int colour) {
  const int odd = (colour + j + k) & 1;
  return {task.cells.lo.i / 2, (task.cells.hi.i + 1 - odd) / 2, j, k, colour};
}

// A sweep over the colours from `first` to `last`, and then its walls.
template <class T, int Order, class Op>
void sweep(const Op& op, int first, int last, int threads) {
  const Tasks tasks(op.parts, threads);
  const Stencils<T> stencils(op.matrix, op.u);
  const bool large = outgrows_cache(op.parts);
  // The result of a sweep over one colour shares the other with u, whose ghosts must last until the end.
  const bool own_walls = first != last;
#pragma omp parallel num_threads(threads)
  {
    tasks.share([&](const Patch& task) {
      const WallFiller<T> walls(op.walls, task.place);
      for_each_block<T>(task.cells, [&](Box block) FVMG_FLAT {
        for_each_row(block, [&](int j, int k) FVMG_FLAT {
          for (int colour = first; colour <= last; ++colour) {
            for_each_vector<T, Order>(stencils, task.place, whole_row(task, j, k, colour),
                                      [&](const auto& row, int lanes) FVMG_FLAT {
                                        if (large) prefetch_next_plane<Order>(row, 0, op.f, op.out);
                                        SimdLanes<T>::store(op.update(row), row.site.in(op.out), lanes);
                                      });
          }
          if (own_walls && j + 1 == block.hi.j) walls.row_ends(block.with(2, k, k + 1));
        });
      });
      if (own_walls) walls.rows_beyond(task.cells);
    });
  }
  if (op.last && !own_walls) run_tuned(op.walls, threads);
}

}  // namespace

template <class T, int Order>
void run_tuned(const Sweep<T, Order>& op, int threads) {
  sweep<T, Order>(op, op.colour, op.colour, threads);
}

template <class T, int Order>
void run_tuned(const Relax<T, Order>& op, int threads) {
  sweep<T, Order>(op, red, black, threads);
}

template <class T, int Order>
double run_tuned(const Residual<T, Order>& op, int threads) {
  using Lanes = SimdLanes<T>;
  const Tasks tasks(op.parts, threads);
  const Stencils<T> stencils(op.matrix, op.u);
  const bool large = outgrows_cache(op.parts);
  std::int64_t bits = 0;
#pragma omp parallel num_threads(threads) reduction(max : bits)
  tasks.share([&](const Patch& task) {
    typename Lanes::Value largest = 0, poison = 0;  // max() drops a NaN, but a sum keeps it
    for_each_block<T>(task.cells, [&](Box block) FVMG_FLAT {
      for_each_row(block, [&](int j, int k) FVMG_FLAT {
        for (int colour = red; colour <= black; ++colour) {
          const auto step = [&](const auto& row, int lanes) FVMG_FLAT {
            if (large) prefetch_next_plane<Order>(row, 0, op.f, op.out);
            auto value = op.value(row);
            if (op.out) Lanes::store(value, row.site.in(op.out), lanes);
            if (op.rounded_out) Lanes::store(value, row.site.in(op.rounded_out), lanes);
            if (lanes < Lanes::count) value = Lanes::zero_from(lanes, value);
            largest = max(largest, abs(value));
            poison += value * 0;
          };
          for_each_vector<T, Order, false>(stencils, task.place, whole_row(task, j, k, colour), step);
        }
      });
    });
    bits = std::max(bits, Largest::of(hmax(largest) + reduce(poison)).bits);
  });
  return Largest{bits}.value();
}

template <class T, int Order>
void run_tuned(const RestrictResidual<T, Order>& op, int threads) {
  using Lanes = SimdLanes<T>;
  constexpr int chunk = 256;  // coarse cells summed at a time
  const Tasks tasks(op.parts, threads);
  const Stencils<T> stencils(op.matrix, op.u);
  const bool large = outgrows_cache(op.parts);
#pragma omp parallel num_threads(threads)
  tasks.share([&](const Patch& task) {
    alignas(64) T sums[chunk];
    const auto restrict_run = [&](Index3 coarse, int end) FVMG_FLAT {
      for (int child = 0; child < 8; ++child) {
        const Index3 first = 2 * coarse + to_child(child);
        const auto step = [&](const auto& row, int /*lanes*/) FVMG_FLAT {
          if (large) prefetch_next_plane<Order>(row, row.site.plane, op.f);  // two planes are done at once
          T* const sum = sums + (row.site.cell.i / 2 - coarse.i);
          Lanes::store(row.residual(op.f) + (child == 0 ? 0 : Lanes::load(sum)), sum, Lanes::count);
        };
        for_each_vector<T, Order, false>(stencils, task.place,
                                         {coarse.i, end, first.j, first.k, colour_of(first)}, step);
      }
      for (int start = coarse.i; start < coarse.i + 2; ++start) {
        T* const to = &task.coarse.at(op.coarse_f, coarse.with(0, start));
        for (int at = 0; at < (end - start + 1) / 2; ++at) to[at] = sums[start - coarse.i + 2 * at] / 8;
      }
    };
    for_each_block<T>(task.cells, [&](Box block) FVMG_FLAT {
      const Box cells = block.coarsened();
      for_each_row(cells, [&](int j, int k) FVMG_FLAT {
        for (int i = cells.lo.i; i < cells.hi.i; i += chunk)
          restrict_run({i, j, k}, std::min(i + chunk, cells.hi.i));
      });
    });
  });
}

#define FVMG_INSTANTIATE(T, Order)                           \
  template void run_tuned(const Sweep<T, Order>&, int);      \
  template void run_tuned(const Relax<T, Order>&, int);      \
  template double run_tuned(const Residual<T, Order>&, int); \
  template void run_tuned(const RestrictResidual<T, Order>&, int)
FVMG_INSTANTIATE(double, 4);
FVMG_INSTANTIATE(double, 2);
FVMG_INSTANTIATE(float, 4);
FVMG_INSTANTIATE(float, 2);

}  // namespace fvmg::cpu
