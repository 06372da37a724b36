// What the wall formulas do to the matrix, worked out once so that no sweep has to.
#pragma once

#include "backend/operations/setup.hpp"

namespace fvmg {

// Fills a matrix's wall_weights, and its row_end_gains if it has them. The parts are the cells of its shell.
template <class T, int Order>
struct WeighWalls : OverCells {
  Operator<T> matrix;
  Shares<T> shares;
  const WallFormula<T>* formulas = nullptr;  // at [2 axis + side]

  FVMG_INLINE void operator()(const Patch& patch, Index3 cell) const {
    const MatrixRow<T, Order> row{matrix, Site::at(patch.place, cell), {}};
    T weight = 0;
    for_each_neighbour<Order, T>(
        row.beta(), [&](Index3 step, T neighbour) FVMG_FLAT { weight += neighbour * shares.of(cell, step); });
    matrix.wall_weights[matrix.shell.offset(cell)] = weight;
    if constexpr (Order == 4) {
      const bool ends_row = !matrix.shell.regular.spans(0, cell.i) && patch.box.contains(cell);
      if (matrix.row_end_gains != nullptr && ends_row && colour_of(cell) == black) store_gains(row);
    }
  }

  // A change in a red cell changes the ghosts beyond its row, and through them this black cell's update.
  FVMG_INLINE void store_gains(const MatrixRow<T, Order>& row) const {
    const Index3 cell = row.site.cell;
    const int side = cell.i < matrix.shell.regular.lo.i ? 0 : 1, outwards = 2 * side - 1;
    const int depth = side == 0 ? cell.i : matrix.shell.regular.hi.i + 1 - cell.i;  // 0 at the wall
    const T gain = matrix.scale / row.diagonal();
    const RowEndSlots& slots = matrix.row_end_slots;
    for (int slot = 0; slot < RowEndSlots::count; ++slot) {
      const Index3 to_row = RowEndSlots::step_to(slot);
      const int red_tap = 2 * (slot % RowEndSlots::pairs) + ((depth + 1 + colour_of(to_row)) & 1);
      T weight = 0;
      for_each_neighbour<Order, T>(row.beta(), [&](Index3 step, T neighbour) FVMG_FLAT {
        const int ghost = step.i * outwards - depth - 1;
        if (ghost >= 0 && step.j == to_row.j && step.k == to_row.k)
          weight += neighbour * formulas[side].weight[ghost][red_tap];
      });
      matrix.row_end_gains[slots.offset(side, cell.j, cell.k) + slot] = gain * weight;
    }
  }
  bool operator==(const WeighWalls&) const = default;
};

}  // namespace fvmg
