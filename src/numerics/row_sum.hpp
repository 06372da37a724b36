// The sum of magnitudes off the diagonal in one row of the matrix, wall formulas included.
#pragma once

#include "numerics/operator.hpp"

namespace fvmg {

// Which cells a ghost stands for.
struct WallMap {
  static constexpr int span = 5;  // the most cells along one axis that a row can involve

  const WallFormula<double>* formulas = nullptr;  // at [2 axis + side]
  Index3 n;
  Box inside;  // the domain, unbounded along periodic axes

  // Calls visit(place, weight) for each cell that makes up the value at `index + step`. Different cells
  // have different places, below `span`.
  template <class Visit>
  FVMG_INLINE void expand(int axis, int index, int step, Visit visit) const {
    const int at = index + step, width = n[axis];
    if (inside.spans(axis, at)) {
      visit((at + span * width) % (width < span ? width : span), 1.0);
      return;
    }
    const int side = at < 0 ? 0 : 1, ghost = side == 0 ? -1 - at : at - width;
    for (int tap = 0; tap < wall_taps && tap < width; ++tap) {
      visit((side == 0 ? tap : width - 1 - tap) % span, formulas[2 * axis + side].weight[ghost][tap]);
    }
  }
  bool operator==(const WallMap&) const = default;
};

template <int Order, class Beta>
FVMG_INLINE double off_diagonal_sum(Index3 cell, const Beta& beta, const WallMap& walls) {
  constexpr int span = WallMap::span, neighbours = Order == 4 ? 24 : 6;
  Index3 steps[neighbours];
  double weights[neighbours], sum = 0;
  int count = 0;
  for_each_neighbour<Order, double>(beta, [&](Index3 step, double weight) FVMG_FLAT {
    steps[count] = step;
    weights[count++] = weight;
    sum += __builtin_fabs(weight);
  });
  if (Box{{}, walls.n}.grown(-2).contains(cell)) return sum;

  // Near a boundary several neighbours stand for the same cell, and their weights add before the magnitude.
  double entries[span][span][span] = {};
  for (int entry = 0; entry < neighbours; ++entry) {
    walls.expand(0, cell.i, steps[entry].i, [&](int i, double along_i) {
      walls.expand(1, cell.j, steps[entry].j, [&](int j, double along_j) {
        walls.expand(2, cell.k, steps[entry].k, [&](int k, double along_k) {
          entries[k][j][i] += weights[entry] * along_i * along_j * along_k;
        });
      });
    });
  }
  entries[cell.k % span][cell.j % span][cell.i % span] = 0;
  sum = 0;
  for (int entry = 0; entry < span * span * span; ++entry) {
    sum += __builtin_fabs(entries[entry / (span * span)][entry / span % span][entry % span]);
  }
  return sum;
}

}  // namespace fvmg
