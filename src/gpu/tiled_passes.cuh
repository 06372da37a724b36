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
    WallWeights<Tile> wall_weights(op.matrix, march, op.walls.inside);
    const RowEnds<Tile> row_ends(march, op);

    march.run([&](auto /*first_colour*/) FVMG_FLAT {
      T extra[quad_cells], walls[quad_cells], weight[quad_cells], result[quad_cells];
      // No smoother has both momentum and divisors of its own.
      load_own(march, op.momentum != 0 ? op.out : op.divisor, extra);
      wall_weights.load(walls);
      const Quad<T> quad(op.matrix, march, [&]() FVMG_FLAT {
        FVMG_UNROLL
        for (int cell = 0; cell < quad_cells; ++cell) {
          weight[cell] = centre_weight<Order, T>(march.beta(cell));
          vendor::settle(weight[cell]);
        }
      });
      FVMG_UNROLL
      for (int cell = 0; cell < quad_cells; ++cell) {
        const T now = quad.u[cell],
                diagonal = op.matrix.diagonal(weight[cell] + walls[cell], quad.mass[cell]);
        result[cell] =
            op.blend(now, op.momentum != 0 ? extra[cell] : now,
                     quad.residual[cell] * vendor::reciprocal(op.divisor ? extra[cell] : diagonal));
        if (march.has_cells) vendor::store_for_later(march.site(cell).in(op.out), result[cell]);
      }
      row_ends.note_values(result);
      row_ends.follow();
    });
    row_ends.close();
  }
};

struct ResidualPass {
  template <class T, int Order, class Tile>
  __device__ __forceinline__ void operator()(const Residual<T, Order>& op, March<Tile>& march,
                                             Results results) const {
    Largest norm;
    if (!march.cells.empty()) {
      march.run([&](auto /*first_colour*/) FVMG_FLAT {
        const Quad<T> quad(
            op.matrix, march, [] {}, static_cast<bool>(op.f));
        FVMG_UNROLL
        for (int cell = 0; cell < quad_cells; ++cell) {
          const T value = op.f ? quad.residual[cell] : -quad.residual[cell];
          if (march.has_cells) op.store(march.site(cell), value);
          norm.merge(Largest::of(value));
        }
      });
    }
    reduce_grid(march.has_cells ? norm : Largest{}, results, op.slot);
  }
};

struct RestrictResidualPass {
  template <class T, int Order, class Tile>
  __device__ __forceinline__ void operator()(const RestrictResidual<T, Order>& op, March<Tile>& march,
                                             Results /*results*/) const {
    if (march.cells.empty()) return;
    T sum = 0;  // two quads, one above the other, are the children of a coarse cell
    march.run([&](auto first_colour) FVMG_FLAT {
      const Quad<T> quad(op.matrix, march, [] {});
      const T here = (quad.residual[0] + quad.residual[1]) + (quad.residual[2] + quad.residual[3]);
      sum = first_colour() == red ? here : sum + here;
      if (first_colour() == black && march.has_cells)
        vendor::store_for_later(&march.patch.coarse.at(op.coarse_f, halved(march.first_cell())), sum / 8);
    });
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
