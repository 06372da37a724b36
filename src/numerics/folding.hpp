// Formulas without ghosts. Every ghost is a sum over cells, beyond a wall or a periodic boundary, so its
// weight in a formula can be folded into theirs.
#pragma once

#include "numerics/interpolation.hpp"
#include "numerics/operator.hpp"

namespace fvmg {

// Which cells a level's ghosts stand for.
template <class T>
struct WallMap {
  const WallFormula<T>* formulas = nullptr;  // at [2 axis + side]
  Index3 n;
  Box inside;  // the domain, unbounded along periodic axes
  bool operator==(const WallMap&) const = default;
};

// Along one axis, the cells that make up all values within `Reach` steps of an index. They have places from 0
// to span - 1. Beside a wall the window is off centre.
template <class T, int Reach>
class Window {
 public:
  static constexpr int span = 2 * Reach + 1;

  FVMG_INLINE Window(const WallMap<T>& walls, int axis, int index)
      : formulas_(walls.formulas + 2 * axis),
        width_(walls.n[axis]),
        index_(index),
        first_(index - Reach),
        periodic_(walls.inside.spans(axis, -1)) {
    if (!periodic_ && first_ > width_ - span) first_ = width_ - span;
    if (width_ <= span || (!periodic_ && first_ < 0)) first_ = 0;
  }

  // On a narrow level the last places get no weight, and any cell will do for them.
  FVMG_INLINE int cell(int place) const { return place < width_ ? wrapped(first_ + place) : 0; }
  // Of a cell that is not beyond a wall.
  FVMG_INLINE int place(int step) const {
    return width_ <= span ? wrapped(index_ + step) : index_ + step - first_;
  }

  // Calls visit(place, weight) for each cell that makes up the value `step` away.
  template <class Visit>
  FVMG_INLINE void expand(int step, Visit visit) const {
    const int at = index_ + step;
    if (periodic_ || (0 <= at && at < width_)) return visit(place(step), T(1));
    const int side = at < 0 ? 0 : 1, ghost = side == 0 ? -1 - at : at - width_;
    constexpr int taps = span < wall_taps ? span : wall_taps;
    for (int tap = 0; tap < taps && tap < width_; ++tap)
      visit((side == 0 ? tap : width_ - 1 - tap) - first_, formulas_[side].weight[ghost][tap]);
  }

 private:
  FVMG_INLINE int wrapped(int at) const { return at < 0 ? at + width_ : at < width_ ? at : at - width_; }

  const WallFormula<T>* formulas_;
  int width_, index_, first_;
  bool periodic_;
};

// The weights that net_flux gives to the other cells around one cell, once its ghosts are folded.
template <class T, int Order>
struct FoldedRow {
  using Axis = Window<T, Order / 2>;
  static constexpr int span = Axis::span, places = span * span * span, neighbours = Order == 4 ? 24 : 6;

  Axis i, j, k;
  Index3 steps[neighbours];  // to the stencil's own cells, ghosts among them
  T weights[places] = {};
  T flux_of_one = 0;  // net_flux of u = 1, which only a Dirichlet wall makes other than zero

  template <class Beta>
  FVMG_INLINE FoldedRow(const WallMap<T>& walls, Index3 cell, const Beta& beta)
      : i(walls, 0, cell.i), j(walls, 1, cell.j), k(walls, 2, cell.k) {
    T unfolded[neighbours];
    int count = 0;
    for_each_neighbour<Order, T>(beta, [&](Index3 step, T weight) FVMG_FLAT {
      steps[count] = step;
      unfolded[count++] = weight;
    });
    for (int at = 0; at < neighbours; ++at) flux_of_one += unfolded[at] * (add(steps[at], unfolded[at]) - 1);
    weights[place(here)] = 0;
  }

  FVMG_INLINE int place(Index3 step) const {
    return i.place(step.i) + span * (j.place(step.j) + span * k.place(step.k));
  }
  FVMG_INLINE Index3 cell(int place) const {
    return {i.cell(place % span), j.cell(place / span % span), k.cell(place / (span * span))};
  }

 private:
  // Returns the value at `step` of u = 1.
  FVMG_INLINE T add(Index3 step, T weight) {
    T one = 0;
    i.expand(step.i, [&](int x, T along_i) {
      j.expand(step.j, [&](int y, T along_j) {
        k.expand(step.k, [&](int z, T along_k) {
          weights[x + span * (y + span * z)] += weight * along_i * along_j * along_k;
          one += along_i * along_j * along_k;
        });
      });
    });
    return one;
  }
};

// The sum of magnitudes off the diagonal in one row of the matrix.
template <int Order, class Beta>
FVMG_INLINE double off_diagonal_sum(Index3 cell, const Beta& beta, const WallMap<double>& walls) {
  double sum = 0;
  if (Box{{}, walls.n}.grown(-2).contains(cell)) {
    for_each_neighbour<Order, double>(
        beta, [&](Index3 /*step*/, double weight) FVMG_FLAT { sum += __builtin_fabs(weight); });
  } else {  // several neighbours stand for the same cell, and their weights add before the magnitude
    const FoldedRow<double, Order> row(walls, cell, beta);
    for (const double weight : row.weights) sum += __builtin_fabs(weight);
  }
  return sum;
}

// The coarse cells that one fine cell is interpolated from, and their weights, along each axis.
template <class T, int Degree>
struct Parents {
  static constexpr int reach = Degree / 2, span = Degree + 1;

  int cells[3][span];
  T weights[3][span] = {};

  FVMG_INLINE Parents(const WallMap<T>& coarse_walls, Index3 fine) {
    FVMG_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const Window<T, reach> window(coarse_walls, axis, fine[axis] / 2);
      FVMG_UNROLL
      for (int step = -reach; step <= reach; ++step) {
        cells[axis][step + reach] = window.cell(step + reach);
        const auto halves = split_cell<Degree, T>([&](int at) FVMG_FLAT { return T(at == step ? 1 : 0); });
        window.expand(step, [&](int place, T weight) FVMG_FLAT {
          // An index that is only known at run time would move the weights out of a GPU's registers.
          FVMG_UNROLL
          for (int at = 0; at < span; ++at)
            weights[axis][at] += at == place ? weight * (fine[axis] % 2 == 0 ? halves.low : halves.high) : 0;
        });
      }
    }
  }

  template <class Coarse>
  FVMG_INLINE T interpolate(Coarse coarse) const {
    const auto along_axis = [&](int axis, auto value) FVMG_FLAT {
      T sum = 0;
      FVMG_UNROLL
      for (int at = 0; at < span; ++at) sum += weights[axis][at] * value(cells[axis][at]);
      return sum;
    };
    return along_axis(2, [&](int k) FVMG_FLAT {
      return along_axis(1, [&](int j) FVMG_FLAT {
        return along_axis(0, [&](int i) FVMG_FLAT { return coarse(Index3{i, j, k}); });
      });
    });
  }
};

}  // namespace fvmg
