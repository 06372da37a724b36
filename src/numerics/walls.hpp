// Ghost values beyond a wall, from the cells just inside it.
#pragma once

#include <array>
#include <vector>

#include "fvmg/settings.hpp"

namespace fvmg {

constexpr int wall_taps = 4;

// ghost[g] = sum over c of weight[g][c] u[c], counting ghosts and cells away from the wall.
template <class T>
struct WallFormula {
  T weight[2][wall_taps];

  template <class Cell>
  FVMG_INLINE auto ghost(int g, Cell u) const {
    return (weight[g][0] * u(0) + weight[g][1] * u(1)) + (weight[g][2] * u(2) + weight[g][3] * u(3));
  }
};

// The formula of each wall of a level, at [2 axis + side]. `degree` is 4 or 2, and drops on a narrow axis.
template <class T>
std::array<WallFormula<T>, 6> wall_formulas(const Domain& domain, int degree);

// A ghost depends on the cells inside its wall, so a cell near a wall has a share in its own neighbours.
// So has a cell that is its own neighbour along a short periodic axis. The diagonal needs these shares.
template <class T>
struct Shares {
  const T* table = nullptr;

  // Every index has a row of five steps for each axis, from -1 up, as a fused pass has a rim.
  FVMG_INLINE static int position(int axis, int step, int index) {
    return (3 * (index + 1) + axis) * 5 + step + 2;
  }
  // How much of `cell` is in its neighbour.
  FVMG_INLINE T of(Index3 cell, Index3 step) const {
    T share = 1;
    FVMG_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (step[axis] != 0) share *= table[position(axis, step[axis], cell[axis])];
    }
    return share;
  }
  bool operator==(const Shares&) const = default;
};

template <class T>
std::vector<T> tabulate_shares(const Domain& domain, int order);

// The cells that have no share in any neighbour.
Box regular_cells(const Domain& domain, int order);

// Order 4 reads beta one step beyond a wall. This extrapolates it from the `width` values inside.
template <class T, class Cell>
FVMG_INLINE T extrapolate(int width, Cell beta) {
  if (width >= 5) return 5 * (beta(0) - beta(3)) - 10 * (beta(1) - beta(2)) + beta(4);
  if (width == 4) return 4 * (beta(0) + beta(2)) - 6 * beta(1) - beta(3);
  return width > 1 ? 2 * beta(0) - beta(1) : beta(0);
}

}  // namespace fvmg
