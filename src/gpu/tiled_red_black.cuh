// Red and black in one pass over a tile, at order 4.
//
// A thread first takes the residual of all its cells from the old values, which share most of their loads.
// That finishes the red cells. The residual is linear in u, so a black one then only lacks the changes of
// its six red neighbours times their weights. Those are all known one plane later.
#pragma once

#include "gpu/row_ends.cuh"
#include "gpu/tiled_launch.cuh"

namespace fvmg::gpu {

struct RedBlackPass {
  template <class T, class March>
  __device__ __forceinline__ void operator()(const RedBlack<T, 4>& op, March& march,
                                             Results /*results*/) const {
    if (march.patch.cells.empty()) return;
    RowEnds row_ends(op, march);
    if constexpr (March::in_body) {
      sweep_body(op, march, row_ends);
    } else {
      sweep_rim(op, march, row_ends);
    }
    row_ends.close();
  }

  template <class T, class March>
  __device__ __forceinline__ static void sweep_body(const RedBlack<T, 4>& op, March& march,
                                                    RowEnds<March>& row_ends) {
    const Operator<T>& matrix = op.matrix;
    const Box cells = march.patch.cells, reds = red_cells(march.patch, op.walls.inside);
    const bool between_walls = op.walls.inside.spans(0, march.first.i);
    const int owns = march.cells_within(cells), stores = march.cells_within(reds);
    const int side =
        op.handover.includes(march.patch.box) ? op.handover.side_for(march.patch.box, march.first.i) : 0;
    WallWeights walls(op, march);
    Waiting<T> waiting[2];  // each row's black cell in the plane before
    T last_change[2] = {};  // and the change in its red one

    march.run([&](auto first_colour) FVMG_FLAT {
      const auto red_in = [](int row) { return 2 * row + (decltype(first_colour)::value ^ row); };
      T weight[quad_cells], below[quad_cells];  // below: the results in the plane before
      AxisBeta<T> axes[2][3];                   // of each row's black cell
      const HeldCells held(matrix, march, [&]() FVMG_FLAT {
        FVMG_UNROLL
        for (int row = 0; row < 2; ++row) {
          const int r = red_in(row), b = r ^ 1;
          FVMG_UNROLL
          for (int d = 0; d < 3; ++d) {
            axes[row][d] = axis_beta<4>(march.beta(b), d);
            vendor::settle(axes[row][d].tilt);
          }
          weight[r] = centre_weight<4, T>(march.beta(r)) + walls.of[r];
          weight[b] = centre_weight<4, T>(march.beta(b)) + walls.of[b];
          below[b] = march.u(b)(along(2, -1)) + last_change[row];
          for (T* value : {&weight[r], &weight[b], &below[b]}) vendor::settle(*value);
        }
      });
      T inverse[quad_cells], change[2];
      FVMG_UNROLL
      for (int cell = 0; cell < quad_cells; ++cell)
        inverse[cell] = vendor::reciprocal(matrix.diagonal(weight[cell], held.mass[cell]));

      // The black cell of the plane before lies under each red one.
      FVMG_UNROLL
      for (int row = 0; row < 2; ++row) {
        const int r = red_in(row);
        const Index3 under = in_quad(r) - along(2);
        change[row] = held.residual[r] * inverse[r];
        vendor::settle(change[row]);  // a branch here would cost more than it saves
        change[row] = between_walls ? change[row] : 0;
        below[r] = waiting[row].finish(march.note(under + along(0, outwards(r).i)),
                                       march.note(under + along(1, outwards(r).j)), change[row]);
      }
      // This plane's black cells. Along a j or k wall they come out wrong, and are swept again later.
      FVMG_UNROLL
      for (int row = 0; row < 2; ++row) {
        const int r = red_in(row), b = r ^ 1;
        const T gain = matrix.scale * inverse[b];
        const auto near = [&](int d, int s) FVMG_FLAT { return near_weight<4, T>(axes[row][d], s); };
        const Index3 out = outwards(b);
        const T known = near(0, -out.i) * change[row] + near(1, -out.j) * change[1 - row] +
                        near(2, -1) * last_change[row];
        waiting[row] = {held.u[b] + inverse[b] * held.residual[b] + gain * known, gain * near(0, out.i),
                        gain * near(1, out.j), gain * near(2, 1)};
        last_change[row] = change[row];

        if (march.seated()) march.note(in_quad(r)) = change[row];
        T *const new_red = march.in(op.out, r), *const new_black = march.in(op.out, r, -1);
        if (has(stores, r) && reds.spans(2, march.first.k))
          vendor::store_for_later(new_red, held.u[r] + change[row]);
        if (has(owns, r) && march.first.k > cells.lo.k) vendor::store_for_later(new_black, below[r]);
      }
      if (side != 0) {
        const std::int64_t shift = unhoisted(side) * op.handover.shift;
        FVMG_UNROLL
        for (int row = 0; row < 2; ++row) {
          const int r = red_in(row);
          if (has(owns, r) && cells.spans(2, march.first.k))
            march.in(op.out, r)[shift] = held.u[r] + change[row];
          if (has(owns, r) && march.first.k > cells.lo.k) march.in(op.out, r, -1)[shift] = below[r];
        }
      }
      row_ends.note_changes(change);
      row_ends.note_values(below);
      walls.load_next();
    });
  }

  // Only the red cells matter here.
  template <class T, class March>
  __device__ __forceinline__ static void sweep_rim(const RedBlack<T, 4>& op, March& march,
                                                   RowEnds<March>& row_ends) {
    const Box reds = red_cells(march.patch, op.walls.inside);
    const bool between_walls = march.within(op.walls.inside, 0), stores = march.within(reds, 0);
    WallWeights walls(op, march);
    march.run([&](auto /*first_colour*/) FVMG_FLAT {
      T weight = 0;
      row_ends.look_ahead();
      const HeldCells held(op.matrix, march,
                           [&]() FVMG_FLAT { weight = centre_weight<4, T>(march.beta(0)); });
      const T change =
          held.residual[0] * vendor::reciprocal(op.matrix.diagonal(weight + walls.of[0], held.mass[0]));
      if (march.seated() && march.colour(0) == red) {
        march.note(here) = between_walls ? change : 0;
        if (stores && reds.spans(2, march.first.k)) *march.in(op.out, 0) = held.u[0] + change;
      }
      row_ends.follow();
      walls.load_next();
    });
  }

  // The later sweep along the walls reads red on the rim of the box too, so tiles near a wall store it.
  __device__ __forceinline__ static Box red_cells(const Patch& tile, Box inside) {
    const Box cells = tile.cells;
    if (inside.grown(-wall_taps).with(0, cells.lo.i, cells.hi.i).contains(cells)) return cells;
    return intersection(with_rim(cells, tile.box, 1), inside);
  }
};

template <class T>
void launch_tiled(const RedBlack<T, 4>& op, Launcher& launcher) {
  launch_tiles<T, 4, 1, RedBlackPass>(op, launcher);
}

}  // namespace fvmg::gpu
