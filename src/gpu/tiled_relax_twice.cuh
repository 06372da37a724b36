// Two sweeps of order 2 in one pass over a tile.
//
// The residual after the first sweep is the one before it, less A times the changes. A cell has six
// neighbours, whose changes are all known one plane later.
#pragma once

#include "gpu/row_ends.cuh"
#include "gpu/tiled_launch.cuh"

namespace fvmg::gpu {

// The weights of a cell and of its six neighbours. At order 2 a ghost is made of the cell at the wall and
// the next one inwards, so those two take over its weight.
template <class T>
struct StarWeights {
  template <class Beta>
  __device__ __forceinline__ StarWeights(const Beta& beta, Index3 cell, bool near_wall,
                                         const FillWalls<T>& walls)
      : along{axis_beta<2>(beta, 0), axis_beta<2>(beta, 1), axis_beta<2>(beta, 2)},
        own(centre_weight<2, T>(along[0], along[1], along[2])) {
    if (!near_wall) return;
    const auto fold = [&](int wall, T ghost, T& opposite) FVMG_FLAT {
      own += walls.formulas[wall].weight[0][0] * ghost;
      opposite += walls.formulas[wall].weight[0][1] * ghost;
    };
    FVMG_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (cell[axis] == walls.inside.lo[axis]) fold(2 * axis, along[axis].low, along[axis].high);
      if (cell[axis] == walls.inside.hi[axis] - 1) fold(2 * axis + 1, along[axis].high, along[axis].low);
    }
  }
  __device__ __forceinline__ T of(int axis, int s) const { return near_weight<2, T>(along[axis], s); }

  AxisBeta<T> along[3];
  T own;
};

// With `ByColour`, the first sweep is known to be red alone and the second black, which halves the work.
template <bool ByColour>
struct RelaxTwicePass {
  template <class T, class Tile>
  __device__ __forceinline__ void operator()(const RelaxTwice<T>& op, March<Tile>& march,
                                             Results /*results*/) const {
    if (march.cells.empty()) return;
    const Operator<T>& matrix = op.matrix;
    const Box cells = march.cells, inside = op.walls.inside;
    const bool owner = march.within(cells), live = march.within(intersection(cells.grown(1), inside));
    const RowEnds<Tile> row_ends(march, op.walls, live);
    // No smoother has both momentum and divisors of its own.
    OwnValues<Tile> extra(march,
                          !ByColour && live ? op.first.momentum != 0 ? op.before : op.divisor : Field<T>{});
    Waiting<T> waiting[2];
    typename Tile::Note last_change{};

    const auto plane = [&](auto red_is_odd) FVMG_FLAT {
      const auto in_first = [](int cell) { return !ByColour || decltype(red_is_odd)::value == (cell == 1); };
      const auto in_second = [&](int cell) { return !ByColour || !in_first(cell); };
      const auto weights_of = [&](int cell) FVMG_FLAT {
        const Index3 at = march.site(cell).cell;
        return StarWeights<T>(march.beta(cell), at, live && !matrix.shell.regular.contains(at), op.walls);
      };
      const StarWeights<T> weights[2] = {weights_of(0), weights_of(1)};
      const Pair<T> pair(matrix, march, live);

      typename Tile::Note change;
      T diagonal[2], inverse[2], finished[2];
      FVMG_UNROLL
      for (int cell = 0; cell < 2; ++cell) {
        diagonal[cell] = matrix.diagonal(weights[cell].own, pair.mass[cell]);
        inverse[cell] = vendor::reciprocal(!ByColour && op.divisor ? extra.of[cell] : diagonal[cell]);
        const T wanted = op.first.step * inverse[cell] * pair.residual(cell) +
                         op.first.momentum * (pair.u[cell] - extra.of[cell]);
        change.of[cell] = in_first(cell) && live && inside.spans(2, march.pair.k) ? wanted : 0;
      }
      extra.load_next();

      FVMG_UNROLL
      for (int cell = 0; cell < 2; ++cell) {
        const int outwards = 2 * cell - 1;
        finished[cell] =
            waiting[cell].finish(march.note(1, outwards).of[1 - cell], march.note(1, 0, -1).of[cell],
                                 march.note(1, 0, 1).of[cell], change.of[cell]);
        if (!in_first(cell)) finished[cell] = waiting[cell].value;  // it was red in the plane before
        const T rate = op.second.step * inverse[cell], gain = rate * matrix.scale;
        const StarWeights<T>& weight = weights[cell];
        waiting[cell] = {pair.u[cell] + (1 + op.second.momentum) * change.of[cell] +
                             rate * (pair.residual(cell) - diagonal[cell] * change.of[cell]) +
                             gain * (weight.of(0, -outwards) * change.of[1 - cell] +
                                     weight.of(2, -1) * last_change.of[cell]),
                         gain * weight.of(0, outwards), gain * weight.of(1, -1), gain * weight.of(1, 1),
                         gain * weight.of(2, 1)};
        if (!in_second(cell)) waiting[cell].value = pair.u[cell] + change.of[cell];
      }

      const bool finishes = owner && march.pair.k > cells.lo.k;
      FVMG_UNROLL
      for (int cell = 0; cell < 2; ++cell) {
        const Site site = march.site(cell);
        if (!ByColour && op.between && owner && cells.spans(2, march.pair.k))
          vendor::store_for_later(site.in(op.between), pair.u[cell] + change.of[cell]);
        if (finishes) vendor::store_for_later(site.moved(along(2, -1)).in(op.out), finished[cell]);
      }
      row_ends.store_ghosts(op.out, -1, finishes, finished);
      return last_change = change;
    };
    if constexpr (ByColour) {
      march.run_by_parity(plane);
    } else {
      march.run([&]() FVMG_FLAT { return plane(Parity<false>{}); });
    }
  }
};

template <class T>
void launch_tiled(const RelaxTwice<T>& op, Launcher& launcher) {
  launch_tiles<T, 2, 1, RelaxTwicePass<false>>(op, launcher);
}

template <class T>
void launch_tiled(const RedBlack<T, 2>& op, Launcher& launcher) {
  launch_tiles<T, 2, 1, RelaxTwicePass<true>>(RelaxTwice<T>{op, {}, {}, {}, {}, {}}, launcher);
}

}  // namespace fvmg::gpu
