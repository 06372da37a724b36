// Red and black in one pass over a tile.
//
// A thread first takes the residual of both its cells from the old values, which share most of their loads.
// That finishes the red cell. The residual is linear in u, so the black one then only lacks the changes of
// its six red neighbours times their weights. Those are all known one plane later.
#pragma once

#include "gpu/tiled_launch.cuh"

namespace fvmg::gpu {

// A black cell that waits for four of its neighbours, with the effect that a change in each has on it.
template <class T>
struct WaitingBlack {
  T value = 0;
  T beside = 0, south = 0, north = 0, above = 0;  // beside: the one along i in another thread's pair
};

template <class T>
__device__ __forceinline__ AxisBeta<T> either(bool first, AxisBeta<T> a, AxisBeta<T> b) {
  return {first ? a.low : b.low, first ? a.high : b.high, first ? a.tilt : b.tilt};
}

struct RedBlackPass {
  template <class T, int Order, class Tile>
  __device__ __forceinline__ void operator()(const RedBlack<T, Order>& op, March<Tile>& march, Results /*results*/) const {
    if (march.cells.empty()) return;
    const Operator<T>& matrix = op.matrix;
    const Box cells = march.cells, reds = red_cells(march.patch.box, cells, op.walls.inside);
    const bool owner = march.within(cells), has_red = march.within(reds), live = march.within(cells.grown(1));
    OwnValues<T> mass(live ? matrix.mass : Field<T>{}, march, cells.lo.k - 1, cells.hi.k + 1);
    WaitingBlack<T> black;
    T last_change = 0;  // of this pair's red cell in the plane before

    march.run([&]() FVMG_FLAT {
      const int k = march.pair.k;
      const bool odd = ((march.pair.j + k) & 1) != 0;  // whether red is the pair's odd cell
      const Site site = march.site(odd ? 1 : 0);
      mass.advance(march);

      T wall_weight = 0;
      FVMG_UNROLL
      for (int cell = 0; cell < 2; ++cell) {
        if (live && odd == (cell == 1)) wall_weight = matrix.template wall_weight<Order>(site.cell, march.beta(cell));
      }

      // The black cell under this red one.
      if (owner) {
        black.value += black.beside * march.note(1, odd ? 1 : -1) + black.south * march.note(1, 0, -1) + black.north * march.note(1, 0, 1);
      }

      T residual[2], weight[2];
      FVMG_UNROLL
      for (int cell = 0; cell < 2; ++cell) {
        residual[cell] = march.f(cell) - matrix.template apply<Order>(march.u(cell), march.beta(cell), mass.now[cell]);
        weight[cell] = centre_weight<Order, T>(march.beta(cell));
      }
      const auto of_red = [&](const T(&values)[2]) FVMG_FLAT { return odd ? values[1] : values[0]; };
      const auto of_black = [&](const T(&values)[2]) FVMG_FLAT { return odd ? values[0] : values[1]; };
      const auto black_axis = [&](int axis) FVMG_FLAT {
        return either(odd, axis_beta<Order>(march.beta(0), axis), axis_beta<Order>(march.beta(1), axis));
      };
      const T u[2] = {march.u(0)(here), march.u(1)(here)};
      const AxisBeta<T> along_i = black_axis(0), along_j = black_axis(1), along_k = black_axis(2);

      const T change = of_red(residual) * vendor::reciprocal(matrix.diagonal(of_red(weight) + wall_weight, of_red(mass.now)));
      if (has_red && reds.spans(2, k) && reds.spans(0, site.cell.i)) op.out.reds[site.offset] = of_red(u) + change;
      if (owner && k > cells.lo.k) op.out.blacks[site.offset - site.plane] = black.value + black.above * change;

      // This plane's black cell. Near a wall it comes out wrong, and the shell's sweep does it again.
      const T inverse = vendor::reciprocal(matrix.diagonal(of_black(weight), of_black(mass.now)));
      const T gain = matrix.scale * inverse;
      const T west = near_weight<Order, T>(along_i, -1), east = near_weight<Order, T>(along_i, 1);
      black.value = of_black(u) + inverse * of_black(residual) +
                    gain * ((odd ? east : west) * change + near_weight<Order, T>(along_k, -1) * last_change);
      black.beside = gain * (odd ? west : east);
      black.south = gain * near_weight<Order, T>(along_j, -1);
      black.north = gain * near_weight<Order, T>(along_j, 1);
      black.above = gain * near_weight<Order, T>(along_k, 1);
      return last_change = change;
    });
  }

  // The shell's sweep reads red on the rim of the box too, so tiles near a wall store it.
  __device__ static Box red_cells(Box box, Box cells, Box inside) {
    if (inside.grown(-wall_taps).contains(cells)) return cells;
    FVMG_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      cells = cells.with(axis, cells.lo[axis] - (cells.lo[axis] == box.lo[axis] ? 1 : 0),
                         cells.hi[axis] + (cells.hi[axis] == box.hi[axis] ? 1 : 0));
    }
    return intersection(cells, inside);
  }
};

template <class T, int Order>
void launch_tiled(const RedBlack<T, Order>& op, Launcher& launcher) {
  launch_tiles<T, Order, 1, RedBlackPass>(op, launcher);
}

}  // namespace fvmg::gpu
