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
  __device__ __forceinline__ void load(const Beta& beta) {
    FVMG_UNROLL
    for (int axis = 0; axis < 3; ++axis) along[axis] = axis_beta<2>(beta, axis);
    own = centre_weight<2, T>(beta);
  }
  __device__ __forceinline__ void fold_walls(Index3 cell, const FillWalls<T>& walls) {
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
  template <class T, class March>
  __device__ __forceinline__ void operator()(const RelaxTwice<T>& op, March& march,
                                             Results /*results*/) const {
    if (march.patch.cells.empty()) return;
    const Operator<T>& matrix = op.matrix;
    const Box cells = march.patch.cells, inside = op.walls.inside;
    constexpr int count = March::count;
    const bool owns[2] = {march.within(cells, 0), march.within(cells, 2)};
    const bool live[2] = {march.within(inside, 0), march.within(inside, 2)};
    const bool regular =
        march.within(matrix.shell.regular, 0) && march.within(matrix.shell.regular, count - 1);
    RowEnds row_ends(op, march);
    Waiting<T> waiting[count];
    T last_change[count] = {};

    march.run([&](auto /*first_colour*/) FVMG_FLAT {
      const auto in_first = [&](int cell) FVMG_FLAT { return !ByColour || march.colour(cell) == red; };
      const auto in_second = [&](int cell) FVMG_FLAT { return !ByColour || march.colour(cell) == black; };
      // No smoother has both momentum and divisors of its own.
      T extra[count];
      load_own(march, ByColour ? Field<T>{} : op.first.momentum != 0 ? op.before : op.divisor, extra);
      StarWeights<T> weights[count];
      const HeldCells held(matrix, march, [&]() FVMG_FLAT {
        FVMG_UNROLL
        for (int cell = 0; cell < count; ++cell) weights[cell].load(march.beta(cell));
      });
      if (march.has_cells && !(regular && matrix.shell.regular.spans(2, march.first.k))) {
        const Index3 first = unhoisted(march.first);
        FVMG_UNROLL
        for (int cell = 0; cell < count; ++cell) weights[cell].fold_walls(first + in_quad(cell), op.walls);
      }

      T change[count], diagonal[count], inverse[count];
      FVMG_UNROLL
      for (int cell = 0; cell < count; ++cell) {
        diagonal[cell] = matrix.diagonal(weights[cell].own, held.mass[cell]);
        inverse[cell] = vendor::reciprocal(!ByColour && op.divisor ? extra[cell] : diagonal[cell]);
        T wanted = inverse[cell] * held.residual[cell];
        if (!ByColour) wanted = op.first.step * wanted + op.first.momentum * (held.u[cell] - extra[cell]);
        change[cell] = in_first(cell) && live[cell / 2] && inside.spans(2, march.first.k) ? wanted : 0;
        if (in_first(cell) && march.seated()) march.note(in_quad(cell)) = change[cell];
      }

      if constexpr (March::in_body) {
        T finished[count];
        FVMG_UNROLL
        for (int cell = 0; cell < count; ++cell) {
          const Index3 out = outwards(cell), under = in_quad(cell) - along(2);
          finished[cell] = in_first(cell)
                               ? waiting[cell].finish(march.note(under + along(0, out.i)),
                                                      march.note(under + along(1, out.j)), change[cell])
                               : waiting[cell].value;  // it was red in the plane before
          const T between = held.u[cell] + change[cell];
          const T rate = ByColour ? inverse[cell] : op.second.step * inverse[cell],
                  gain = rate * matrix.scale;
          const StarWeights<T>& weight = weights[cell];
          const T known = weight.of(0, -out.i) * change[cell ^ 1] + weight.of(1, -out.j) * change[cell ^ 2] +
                          weight.of(2, -1) * last_change[cell];
          const T alone = ByColour ? held.u[cell] + rate * held.residual[cell]
                                   : between + op.second.momentum * change[cell] +
                                         rate * (held.residual[cell] - diagonal[cell] * change[cell]);
          waiting[cell] = {in_second(cell) ? alone + gain * known : between, gain * weight.of(0, out.i),
                           gain * weight.of(1, out.j), gain * weight.of(2, 1)};
          last_change[cell] = change[cell];

          if (!ByColour && op.between && owns[cell / 2] && cells.spans(2, march.first.k))
            vendor::store_for_later(march.in(op.between, cell), between);
          if (owns[cell / 2] && march.first.k > cells.lo.k)
            vendor::store_for_later(march.in(op.out, cell, -1), finished[cell]);
        }
        row_ends.note_values(finished);
      } else {
        row_ends.follow();
      }
    });
    row_ends.close();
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
