// Single passes of the stencil over a tile.
#pragma once

#include "gpu/reduce.cuh"
#include "gpu/row_ends.cuh"
#include "gpu/tiled_launch.cuh"

namespace fvmg::gpu {

struct RelaxPass {
  template <class T, int Order, class March>
  __device__ __forceinline__ void operator()(const Relax<T, Order>& op, March& march,
                                             Results /*results*/) const {
    if (march.patch.cells.empty()) return;
    WallWeights walls(op, march);
    RowEnds row_ends(op, march);

    march.run([&](auto /*first_colour*/) FVMG_FLAT {
      T extra[quad_cells], weight[quad_cells], result[quad_cells];
      // No smoother has both momentum and divisors of its own.
      load_own(march, op.momentum != 0 ? op.out : op.divisor, extra);
      const HeldCells held(op.matrix, march, [&]() FVMG_FLAT {
        FVMG_UNROLL
        for (int cell = 0; cell < quad_cells; ++cell) {
          weight[cell] = centre_weight<Order, T>(march.beta(cell)) + walls.of[cell];
          vendor::settle(weight[cell]);
        }
      });
      FVMG_UNROLL
      for (int cell = 0; cell < quad_cells; ++cell) {
        const T now = held.u[cell], diagonal = op.matrix.diagonal(weight[cell], held.mass[cell]);
        result[cell] =
            op.blend(now, op.momentum != 0 ? extra[cell] : now,
                     held.residual[cell] * vendor::reciprocal(op.divisor ? extra[cell] : diagonal));
        if (march.has_cells) vendor::store_for_later(march.in(op.out, cell), result[cell]);
      }
      row_ends.note_values(result);
      row_ends.follow();
      walls.load_next();
    });
    row_ends.close();
  }
};

struct ResidualPass {
  template <class T, int Order, class March>
  __device__ __forceinline__ void operator()(const Residual<T, Order>& op, March& march,
                                             Results results) const {
    Largest norm;
    if (!march.patch.cells.empty()) {
      march.run([&](auto /*first_colour*/) FVMG_FLAT {
        const HeldCells held(
            op.matrix, march, [] {}, static_cast<bool>(op.f));
        FVMG_UNROLL
        for (int cell = 0; cell < quad_cells; ++cell) {
          const T value = op.f ? held.residual[cell] : -held.residual[cell];
          if (op.out && march.has_cells) vendor::store_for_later(march.in(op.out, cell), value);
          if (op.rounded_out && march.has_cells)
            vendor::store_for_later(march.in(op.rounded_out, cell), static_cast<float>(value));
          norm.merge(Largest::of(value));
        }
      });
    }
    reduce_grid(march.has_cells ? norm : Largest{}, results, op.slot);
  }
};

struct RestrictResidualPass {
  template <class T, int Order, class March>
  __device__ __forceinline__ void operator()(const RestrictResidual<T, Order>& op, March& march,
                                             Results /*results*/) const {
    if (march.patch.cells.empty()) return;
    T sum = 0;  // two quads, one above the other, are the children of a coarse cell
    march.run([&](auto first_colour) FVMG_FLAT {
      const HeldCells held(op.matrix, march, [] {});
      const T here = (held.residual[0] + held.residual[1]) + (held.residual[2] + held.residual[3]);
      sum = first_colour() == red ? here : sum + here;
      if (first_colour() == black && march.has_cells)
        vendor::store_for_later(&march.patch.coarse.at(op.coarse_f, halved(march.first)), sum / 8);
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
