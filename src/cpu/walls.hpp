// Wall ghosts for the cells that one thread has just written, while they are in its cache: first the ends
// of each row, and then whole rows beyond the j and k walls, which completes edges and corners too.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include "backend/operations/ghosts.hpp"
#include "cpu/blocks.hpp"
#include "cpu/simd.hpp"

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
    if (cells.empty()) return;
    if (touches(cells, 0, 0)) row_ends_at<0>(cells);
    if (touches(cells, 0, 1)) row_ends_at<1>(cells);
  }

  void rows_beyond(Box cells) const {
    cells = with_ghosts(cells, 0);
    if (touches(cells, 1, 0)) rows_beyond_at<1, 0>(cells);
    if (touches(cells, 1, 1)) rows_beyond_at<1, 1>(cells);
    cells = with_ghosts(cells, 1);
    if (touches(cells, 2, 0)) rows_beyond_at<2, 0>(cells);
    if (touches(cells, 2, 1)) rows_beyond_at<2, 1>(cells);
  }

 private:
  FVMG_INLINE bool touches(Box cells, int axis, int side) const {
    return side == 0 ? cells.lo[axis] == walls_.inside.lo[axis] : cells.hi[axis] == walls_.inside.hi[axis];
  }
  Box with_ghosts(Box cells, int axis) const {
    return cells.with(axis, cells.lo[axis] - (touches(cells, axis, 0) ? walls_.depth : 0),
                      cells.hi[axis] + (touches(cells, axis, 1) ? walls_.depth : 0));
  }

  // The cells that a wall's formula taps in line with `cell`, and the ghosts that it gives.
  struct Column {
    const T* taps[wall_taps];
    T* ghosts[2];
  };
  template <int Axis, int Side>
  FVMG_INLINE Column column(Index3 cell) const {
    const auto at = [&](int inwards) FVMG_FLAT {
      return &place_.at(walls_.u, cell.with(Axis, Side == 0 ? inwards : walls_.n[Axis] - 1 - inwards));
    };
    const auto tap = [&](int index) FVMG_FLAT { return at(std::min(index, walls_.n[Axis] - 1)); };
    return {{tap(0), tap(1), tap(2), tap(3)}, {at(-1), at(-2)}};
  }

  template <int Side>
  void row_ends_at(Box rows) const {
    const WallFormula<T> formula = walls_.formulas[Side];
    const bool deep = walls_.depth == 2;
    const std::ptrdiff_t row = place_.row, end = rows.extent().j * row;
    for (int k = rows.lo.k; k < rows.hi.k; ++k) {
      if (walls_.n.i < wall_taps || walls_.n.i % 2 != 0) [[unlikely]] {
        for (int j = rows.lo.j; j < rows.hi.j; ++j) {
          const Column cells = column<0, Side>({0, j, k});
          const auto cell = [&](int tap) FVMG_FLAT { return *cells.taps[tap]; };
          for (int layer = 0; layer < walls_.depth; ++layer)
            *cells.ghosts[layer] = formula.ghost(layer, cell);
        }
        continue;
      }
      constexpr int inward = 1 - 2 * Side;
      const Site edge = Site::at(place_, {Side == 0 ? 0 : walls_.n.i - 1, rows.lo.j, k});
      T *outer = edge.in(walls_.u),
        *inner = walls_.u.of(edge.colour ^ 1) + edge.offset;  // of the pair at the wall
      for (std::ptrdiff_t at = 0; at < end; at += row, std::swap(outer, inner)) {
        const T cells[wall_taps] = {outer[at], inner[at], outer[at + inward], inner[at + inward]};
        const auto cell = [&](int tap) FVMG_FLAT { return cells[tap]; };
        inner[at - inward] = formula.ghost(0, cell);
        if (deep) outer[at - inward] = formula.ghost(1, cell);
      }
    }
  }

  template <int Axis, int Side>
  void rows_beyond_at(Box cells) const {
    using Lanes = SimdLanes<T>;
    constexpr int across = 3 - Axis;
    const WallFormula<T> formula = walls_.formulas[2 * Axis + Side];
    const bool deep = walls_.depth == 2;
    const std::ptrdiff_t step = std::ptrdiff_t{2} * (across == 1 ? place_.row : place_.plane);
    for_each_lattice(cells, across, [&](Index3 first, int count, int rows) FVMG_FLAT {
      const Column column = this->column<Axis, Side>(first);
      for (std::ptrdiff_t row = 0; row < rows * step; row += step) {
        for (int pair = 0; pair < count; pair += Lanes::count) {
          const auto load = [&](int tap) FVMG_FLAT { return Lanes::load(column.taps[tap] + row + pair); };
          const auto first_layer = formula.ghost(0, load), second_layer = formula.ghost(1, load);
          Lanes::store(first_layer, column.ghosts[0] + row + pair, count - pair);
          if (deep) Lanes::store(second_layer, column.ghosts[1] + row + pair, count - pair);
        }
      }
    });
  }

  FillWalls<T> walls_;
  Placement place_;
};

}  // namespace fvmg::cpu
