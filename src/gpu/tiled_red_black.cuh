// Red and black in one pass over a tile, at order 4.
//
// A thread first takes the residual of both its cells from the old values, which share most of their loads.
// That finishes the red cell. The residual is linear in u, so the black one then only lacks the changes of
// its six red neighbours times their weights. Those are all known one plane later.
#pragma once

#include "gpu/row_ends.cuh"
#include "gpu/tiled_launch.cuh"

namespace fvmg::gpu {

struct RedBlackPass {
  template <class T, class Tile>
  __device__ __forceinline__ void operator()(const RedBlack<T, 4>& op, March<Tile>& march,
                                             Results /*results*/) const {
    if (march.cells.empty()) return;
    const Operator<T>& matrix = op.matrix;
    const Box cells = march.cells, reds = red_cells(march.patch.box, cells, op.walls.inside);
    const bool owner = march.within(cells),
               live = march.within(intersection(cells.grown(1), op.walls.inside));
    const bool stores[2] = {march.within(reds) && reds.spans(0, 2 * march.pair.i),
                            march.within(reds) && reds.spans(0, 2 * march.pair.i + 1)};
    const RowEnds<Tile> row_ends(march, op.walls, live);
    Waiting<T> black;
    T last_change = 0;  // of this pair's red cell in the plane before
    march.run_by_parity([&](auto red_is_odd) FVMG_FLAT {
      constexpr int r = red_is_odd() ? 1 : 0, b = 1 - r;  // the red and the black cell of the pair
      T weight[2];
      row_ends.template wall_weights<r>(matrix, weight);
      T red_below = march.u(b)(along(2, -1)) + last_change;
      auto along_i = axis_beta<4>(march.beta(b), 0), along_j = axis_beta<4>(march.beta(b), 1),
           along_k = axis_beta<4>(march.beta(b), 2);
      weight[r] += centre_weight<4, T>(march.beta(r));
      weight[b] += centre_weight<4, T>(along_i, along_j, along_k);
      for (T* value : {&along_i.tilt, &along_j.tilt, &along_k.tilt, &weight[0], &weight[1], &red_below})
        vendor::settle(*value);
      const Pair<T> pair(matrix, march, live);
      T change = pair.residual(r) * vendor::reciprocal(matrix.diagonal(weight[r], pair.mass[r]));
      vendor::settle(change);  // a branch here would cost more than it saves
      change = live ? change : 0;

      // The black cell of the plane before lies under this red one.
      T finished = black.finish(march.note(1, r - b), march.note(1, 0, -1), march.note(1, 0, 1), change);

      // This plane's black cell. Along a j or k wall it comes out wrong, and is swept again later.
      const T inverse = vendor::reciprocal(matrix.diagonal(weight[b], pair.mass[b])),
              gain = matrix.scale * inverse;
      black.value =
          pair.u[b] + inverse * pair.residual(b) +
          gain * (near_weight<4, T>(along_i, r - b) * change + near_weight<4, T>(along_k, -1) * last_change);
      black.beside = gain * near_weight<4, T>(along_i, b - r);
      black.south = gain * near_weight<4, T>(along_j, -1);
      black.north = gain * near_weight<4, T>(along_j, 1);
      black.above = gain * near_weight<4, T>(along_k, 1);

      const bool finishes = owner && march.pair.k > cells.lo.k;
      row_ends.template finish_black<r>(op.out, finishes, owner, change, gain, red_below, finished,
                                        black.value);
      const std::int64_t offset = march.site(0).offset;
      if (stores[r] && reds.spans(2, march.pair.k))
        vendor::store_for_later(&op.out.reds[offset], pair.u[r] + change);
      if (finishes) vendor::store_for_later(&op.out.blacks[offset - march.patch.place.plane], finished);
      return last_change = change;
    });
  }

  // That later sweep reads red on the rim of the box too, so tiles near a wall store it.
  __device__ static Box red_cells(Box box, Box cells, Box inside) {
    if (inside.grown(-wall_taps).with(0, cells.lo.i, cells.hi.i).contains(cells)) return cells;
    FVMG_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      cells = cells.with(axis, cells.lo[axis] - (cells.lo[axis] == box.lo[axis] ? 1 : 0),
                         cells.hi[axis] + (cells.hi[axis] == box.hi[axis] ? 1 : 0));
    }
    return intersection(cells, inside);
  }
};

template <class T>
void launch_tiled(const RedBlack<T, 4>& op, Launcher& launcher) {
  launch_tiles<T, 4, 1, RedBlackPass>(op, launcher);
}

}  // namespace fvmg::gpu
