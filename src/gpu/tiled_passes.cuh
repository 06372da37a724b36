// Single passes of the stencil over a tile.
#pragma once

#include "gpu/reduce.cuh"
#include "gpu/tiled_launch.cuh"

namespace fvmg::gpu {

// What the operations' formulas ask of a row of the matrix, for one cell of a thread's pair.
template <class Tile>
struct TileRow {
  using T = typename Tile::T;

  const Operator<T>& matrix;
  const March<Tile>& march;
  int odd;
  T mass;

  __device__ __forceinline__ T times_u() const { return matrix.template apply<Tile::order>(march.u(odd), march.beta(odd), mass); }
  __device__ __forceinline__ T residual() const { return march.f(odd) - times_u(); }
  __device__ __forceinline__ T wall_weight() const {
    return matrix.template wall_weight<Tile::order>(march.site(odd).cell, march.beta(odd));
  }
  __device__ __forceinline__ T diagonal(T wall_part) const {
    return matrix.diagonal(centre_weight<Tile::order, T>(march.beta(odd)) + wall_part, mass);
  }
};

// Calls work(even cell's row, odd cell's row) on each plane. Threads beyond the tile work on padding.
template <class Tile, class Work>
__device__ __forceinline__ void march_rows(const Operator<typename Tile::T>& matrix, March<Tile>& march, Work work) {
  using T = typename Tile::T;
  if (march.cells.empty()) return;
  OwnValues<T> mass(march.within(march.cells) ? matrix.mass : Field<T>{}, march, march.cells.lo.k, march.cells.hi.k);
  march.run([&]() FVMG_FLAT {
    mass.advance(march);
    return work(TileRow<Tile>{matrix, march, 0, mass.now[0]}, TileRow<Tile>{matrix, march, 1, mass.now[1]});
  });
}

struct RelaxPass {
  template <class T, int Order, class Tile>
  __device__ __forceinline__ void operator()(const Relax<T, Order>& op, March<Tile>& march, Results /*results*/) const {
    const bool owner = !march.cells.empty() && march.within(march.cells);
    // No smoother has both momentum and divisors of its own.
    const Field<T> extra_field = op.momentum != 0 ? op.out : op.divisor;
    OwnValues<T> extra(owner ? extra_field : Field<T>{}, march, march.cells.lo.k, march.cells.hi.k);
    march_rows(op.matrix, march, [&](const TileRow<Tile>& even, const TileRow<Tile>& odd) FVMG_FLAT {
      extra.advance(march);
      const T wall_parts[2] = {owner ? even.wall_weight() : 0, owner ? odd.wall_weight() : 0};
      const auto update = [&](const TileRow<Tile>& row) FVMG_FLAT {
        const T now = march.u(row.odd)(here), diagonal = row.diagonal(wall_parts[row.odd]);
        return op.blend(now, op.momentum != 0 ? extra.now[row.odd] : now,
                        row.residual() * vendor::reciprocal(op.divisor ? extra.now[row.odd] : diagonal));
      };
      const T first = update(even), second = update(odd);
      if (owner) *march.site(0).in(op.out) = first;
      if (owner) *march.site(1).in(op.out) = second;
      return T{};
    });
  }
};

struct ResidualPass {
  template <class T, int Order, class Tile>
  __device__ __forceinline__ void operator()(const Residual<T, Order>& op, March<Tile>& march, Results results) const {
    const bool owner = march.within(march.cells);
    Largest norm;
    march_rows(op.matrix, march, [&](const TileRow<Tile>& even, const TileRow<Tile>& odd) FVMG_FLAT {
      const T products[2] = {even.times_u(), odd.times_u()}, f[2] = {march.f(0), march.f(1)};
      FVMG_UNROLL
      for (int cell = 0; cell < 2; ++cell) {
        const T value = op.f ? f[cell] - products[cell] : products[cell];
        if (owner) op.store(march.site(cell), value);
        norm.merge(Largest::of(value));
      }
      return T{};
    });
    reduce_grid(owner ? norm : Largest{}, results, op.slot);
  }
};

struct RestrictResidualPass {
  template <class T, int Order, class Tile>
  __device__ __forceinline__ void operator()(const RestrictResidual<T, Order>& op, March<Tile>& march, Results /*results*/) const {
    if (march.cells.empty()) return;
    const bool writer = march.within(march.cells) && march.pair.j % 2 == 0;
    T sum = 0;  // over the pair, in this plane and the even one before it
    // Adds the next row's sum, which is in its note after a barrier.
    const auto write = [&](int planes_ago) FVMG_FLAT {
      const Index3 cell{march.pair.i, march.pair.j / 2, (march.pair.k - planes_ago) / 2};
      if (writer) march.patch.coarse.at(op.coarse_f, cell) = (sum + march.note(planes_ago, 0, 1)) / 8;
    };
    march_rows(op.matrix, march, [&](const TileRow<Tile>& even, const TileRow<Tile>& odd) FVMG_FLAT {
      const bool fresh = march.pair.k % 2 == 0;
      if (fresh && march.pair.k > march.cells.lo.k) write(1);
      return sum = (fresh ? 0 : sum) + even.residual() + odd.residual();
    });
    __syncthreads();
    write(0);
  }
};

template <class T, int Order>
void launch_tiled(const Relax<T, Order>& op, Launcher& launcher) {
  launch_tiles<T, Order, 0, RelaxPass>(op, launcher);
}

template <class T, int Order>
void launch_tiled(const Residual<T, Order>& op, Launcher& launcher) {
  launch_tiles<T, Order, 0, ResidualPass>(op, launcher);
}

template <class T, int Order>
void launch_tiled(const RestrictResidual<T, Order>& op, Launcher& launcher) {
  launch_tiles<T, Order, 0, RestrictResidualPass>(op, launcher);
}

}  // namespace fvmg::gpu
