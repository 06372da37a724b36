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
  template <class T, class Tile>
  __device__ __forceinline__ void operator()(const RedBlack<T, 4>& op, March<Tile>& march,
                                             Results /*results*/) const {
    if (march.cells.empty()) return;
    const Operator<T>& matrix = op.matrix;
    const Box cells = march.cells, inside = op.walls.inside, reds = red_cells(march.patch.box, cells, inside);
    const bool between_walls = inside.spans(0, 2 * march.pair.i);
    const bool owns[2] = {march.within(cells, 0), march.within(cells, 2)};
    const bool stores[quad_cells] = {march.within(reds, 0), march.within(reds, 1), march.within(reds, 2),
                                     march.within(reds, 3)};
    WallWeights<Tile> wall_weights(matrix, march, op.walls.inside);
    const RowEnds<Tile> row_ends(march, op);
    Waiting<T> waiting[2];  // each row's black cell in the plane before
    T last_change[2] = {};  // and the change in its red one

    march.run([&](auto first_colour) FVMG_FLAT {
      const auto red_in = [](int row) { return 2 * row + (decltype(first_colour)::value ^ row); };
      T walls[quad_cells], weight[quad_cells], below[quad_cells];
      AxisBeta<T> axes[2][3];  // of each row's black cell
      wall_weights.load(walls);
      const Quad<T> quad(matrix, march, [&]() FVMG_FLAT {
        FVMG_UNROLL
        for (int row = 0; row < 2; ++row) {
          const int r = red_in(row), b = r ^ 1;
          FVMG_UNROLL
          for (int d = 0; d < 3; ++d) {
            axes[row][d] = axis_beta<4>(march.beta(b), d);
            vendor::settle(axes[row][d].tilt);
          }
          weight[r] = centre_weight<4, T>(march.beta(r)) + walls[r];
          weight[b] = centre_weight<4, T>(march.beta(b)) + walls[b];
          below[b] = march.u(b)(along(2, -1)) + last_change[row];
          for (T* value : {&weight[r], &weight[b], &below[b]}) vendor::settle(*value);
        }
      });
      const auto inverse_diagonal = [&](int cell) FVMG_FLAT {
        return vendor::reciprocal(matrix.diagonal(weight[cell], quad.mass[cell]));
      };

      T change[2];
      FVMG_UNROLL
      for (int row = 0; row < 2; ++row) {
        const int r = red_in(row);
        change[row] = quad.residual[r] * inverse_diagonal(r);
        vendor::settle(change[row]);  // a branch here would cost more than it saves
        change[row] = between_walls ? change[row] : 0;
        if (stores[r] && reds.spans(2, march.pair.k))
          vendor::store_for_later(march.site(r).in(op.out), quad.u[r] + change[row]);
        if (march.seated()) march.note(in_quad(r)) = change[row];
      }
      if (!march.in_body()) return row_ends.follow();

      FVMG_UNROLL
      for (int row = 0; row < 2; ++row) {
        // The black cell of the plane before lies under this red one.
        const int r = red_in(row), b = r ^ 1;
        const Index3 under = in_quad(r) - along(2);
        below[r] = waiting[row].finish(march.note(under + along(0, outwards(r).i)),
                                       march.note(under + along(1, outwards(r).j)), change[row]);
        if (owns[row] && march.pair.k > cells.lo.k)
          vendor::store_for_later(march.site(r).moved(along(2, -1)).in(op.out), below[r]);

        // This plane's black cell. Along a j or k wall it comes out wrong, and is swept again later.
        const T inverse = inverse_diagonal(b), gain = matrix.scale * inverse;
        const auto near = [&](int d, int s) FVMG_FLAT { return near_weight<4, T>(axes[row][d], s); };
        const Index3 out = outwards(b);
        const T known = near(0, -out.i) * change[row] + near(1, -out.j) * change[1 - row] +
                        near(2, -1) * last_change[row];
        waiting[row] = {quad.u[b] + inverse * quad.residual[b] + gain * known, gain * near(0, out.i),
                        gain * near(1, out.j), gain * near(2, 1)};
        last_change[row] = change[row];
      }
      row_ends.note_changes(change);
      row_ends.note_values(below);
    });
    row_ends.close();
  }

  // That later sweep reads red on the rim of the box too, so tiles near a wall store it.
  __device__ static Box red_cells(Box box, Box cells, Box inside) {
    if (inside.grown(-wall_taps).with(0, cells.lo.i, cells.hi.i).contains(cells)) return cells;
    return intersection(with_rim(cells, box, 1), inside);
  }
};

template <class T>
void launch_tiled(const RedBlack<T, 4>& op, Launcher& launcher) {
  launch_tiles<T, 4, 1, RedBlackPass>(op, launcher);
}

}  // namespace fvmg::gpu
