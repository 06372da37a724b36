// Wall ghosts for the cells that one thread has just written, while they are in its cache: first the ends
// of each row, and then whole rows beyond the j and k walls, which completes edges and corners too.
#pragma once

#include "backend/operations/ghosts.hpp"
#include "cpu/simd.hpp"
#include "cpu/tasks.hpp"

namespace fvmg::cpu {

template <class T>
class WallFiller {
 public:
  WallFiller(const FillWalls<T>& walls, const Placement& place) : walls_(walls), place_(place) {}

  void all(Box cells) const {
    row_ends(cells);
    rows_beyond(cells);
  }

  // Where `cells` reaches a wall along i.
  void row_ends(Box cells) const {
    if (touches(cells, 0, 0)) row_ends_at<0>(cells);
    if (touches(cells, 0, 1)) row_ends_at<1>(cells);
  }

  void rows_beyond(Box cells) const {
    for (int axis = 1; axis < 3; ++axis) {
      cells = with_ghosts(cells, axis - 1);
      for (int side = 0; side < 2; ++side) {
        if (!touches(cells, axis, side)) continue;
        const int ghost = side == 0 ? -1 : walls_.n[axis];
        for_each_row(cells.with(axis, ghost, ghost + 1), [&](int j, int k) {
          row_beyond(cells, {0, j, k}, axis, side);
        });
      }
    }
  }

 private:
  FVMG_INLINE bool touches(Box cells, int axis, int side) const {
    return side == 0 ? cells.lo[axis] == walls_.inside.lo[axis] : cells.hi[axis] == walls_.inside.hi[axis];
  }
  Box with_ghosts(Box cells, int axis) const {
    return cells.with(axis, cells.lo[axis] - (touches(cells, axis, 0) ? walls_.depth : 0),
                      cells.hi[axis] + (touches(cells, axis, 1) ? walls_.depth : 0));
  }

  template <int Side>
  void row_ends_at(Box rows) const {
    constexpr int inward = 1 - 2 * Side;
    const WallFormula<T> formula = walls_.formulas[Side];
    const Field<T> u = walls_.u;
    const int width = walls_.n.i, depth = walls_.depth;
    for (int k = rows.lo.k; k < rows.hi.k; ++k) {
      Site edge = Site::at(place_, {Side == 0 ? 0 : width - 1, rows.lo.j, k});
      for (int j = rows.lo.j; j < rows.hi.j; ++j, edge = edge.moved(along(1))) {
        T cells[wall_taps];
        FVMG_UNROLL
        for (int tap = 0; tap < wall_taps; ++tap)
          cells[tap] = tap < width ? *edge.moved(along(0, inward * tap)).in(u) : 0;
        const auto cell = [&](int tap) FVMG_FLAT { return cells[tap]; };
        *edge.moved(along(0, -inward)).in(u) = formula.ghost(0, cell);
        if (depth == 2) *edge.moved(along(0, -2 * inward)).in(u) = formula.ghost(1, cell);
      }
    }
  }

  void row_beyond(Box cells, Index3 row, int axis, int side) const {
    using Lanes = SimdLanes<T>;
    const WallFormula<T> formula = walls_.formulas[2 * axis + side];
    for (int odd = 0; odd < 2; ++odd) {
      const int begin = (cells.lo.i + 1 - odd) >> 1, end = (cells.hi.i + 1 - odd) >> 1;
      const Index3 first = row.with(0, odd);
      const T* taps[wall_taps];
      for (int tap = 0; tap < wall_taps; ++tap)
        taps[tap] = &place_.at(walls_.u, walls_.tapped(first, axis, side, tap));
      for (int layer = 0; layer < walls_.depth; ++layer) {
        T* const ghosts = &place_.at(walls_.u, first + along(axis, side == 0 ? -layer : layer));
        for (int pair = begin; pair < end; pair += Lanes::count) {
          const auto value =
              formula.ghost(layer, [&](int tap) FVMG_FLAT { return Lanes::load(taps[tap] + pair); });
          Lanes::store(value, ghosts + pair, end - pair);
        }
      }
    }
  }

  FillWalls<T> walls_;
  Placement place_;
};

}  // namespace fvmg::cpu
