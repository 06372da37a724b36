// Single passes of the stencil over a tile.
#pragma once

#include "gpu/reduce.cuh"
#include "gpu/row_ends.cuh"
#include "gpu/tiled_launch.cuh"

namespace fvmg::gpu {

struct RelaxPass {
  template <class T, int Order, class Tile>
  __device__ __forceinline__ void operator()(const Relax<T, Order>& op, March<Tile>& march,
                                             Results /*results*/) const {
    if (march.cells.empty()) return;
    const bool owner = march.within(march.cells);
    const RowEnds<Tile> row_ends(march, op.walls, owner);
    // No smoother has both momentum and divisors of its own.
    OwnValues<Tile> extra(march, owner ? op.momentum != 0 ? op.out : op.divisor : Field<T>{});

    march.run([&]() FVMG_FLAT {
      T weight[2], result[2];
      row_ends.template wall_weights<RowEnds<Tile>::both>(op.matrix, weight);
      FVMG_UNROLL
      for (int cell = 0; cell < 2; ++cell) {
        weight[cell] += centre_weight<Order, T>(march.beta(cell));
        vendor::settle(weight[cell]);
      }
      const Pair<T> pair(op.matrix, march, owner);
      FVMG_UNROLL
      for (int cell = 0; cell < 2; ++cell) {
        const T now = pair.u[cell],
                divisor = op.divisor ? extra.of[cell] : op.matrix.diagonal(weight[cell], pair.mass[cell]);
        result[cell] = op.blend(now, op.momentum != 0 ? extra.of[cell] : now,
                                pair.residual(cell) * vendor::reciprocal(divisor));
      }
      extra.load_next();
      if (owner) vendor::store_for_later(march.site(0).in(op.out), result[0]);
      if (owner) vendor::store_for_later(march.site(1).in(op.out), result[1]);
      row_ends.store_ghosts(op.out, 0, owner, result);
      return T{};
    });
  }
};

struct ResidualPass {
  template <class T, int Order, class Tile>
  __device__ __forceinline__ void operator()(const Residual<T, Order>& op, March<Tile>& march,
                                             Results results) const {
    const bool owner = march.within(march.cells);
    Largest norm;
    if (!march.cells.empty()) {
      march.run([&]() FVMG_FLAT {
        const Pair<T> pair(op.matrix, march, owner);
        FVMG_UNROLL
        for (int cell = 0; cell < 2; ++cell) {
          const T value = op.f ? pair.residual(cell) : pair.product[cell];
          if (owner) op.store(march.site(cell), value);
          norm.merge(Largest::of(value));
        }
        return T{};
      });
    }
    reduce_grid(owner ? norm : Largest{}, results, op.slot);
  }
};

struct RestrictResidualPass {
  template <class T, int Order, class Tile>
  __device__ __forceinline__ void operator()(const RestrictResidual<T, Order>& op, March<Tile>& march,
                                             Results /*results*/) const {
    if (march.cells.empty()) return;
    const bool owner = march.within(march.cells);
    T sum = 0;  // over the pair, in this plane and the even one before it
    // Adds the next row's sum, which is in its note after a barrier.
    const auto write = [&](int planes_ago) FVMG_FLAT {
      const Index3 cell{march.pair.i, march.pair.j / 2, (march.pair.k - planes_ago) / 2};
      if (owner && march.pair.j % 2 == 0)
        march.patch.coarse.at(op.coarse_f, cell) = (sum + march.note(planes_ago, 0, 1)) / 8;
    };
    march.run([&]() FVMG_FLAT {
      const bool fresh = march.pair.k % 2 == 0;
      const Pair<T> pair(op.matrix, march, owner);
      if (fresh && march.pair.k > march.cells.lo.k) write(1);
      return sum = (fresh ? 0 : sum) + pair.residual(0) + pair.residual(1);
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
