// Operations that build a problem and its levels, and check them. None of them is part of a solve.
#pragma once

#include <limits>

#include "backend/operations/transfers.hpp"
#include "numerics/folding.hpp"
#include "numerics/problem.hpp"

namespace fvmg {

// Operations whose unit of work is a cell, or with `faces` = along(d) a face normal to axis d.
struct OverCells {
  Parts<Patch> parts;
  Index3 faces;

  FVMG_INLINE Box range(const Patch& patch) const { return {patch.cells.lo, patch.cells.hi + faces}; }
  bool operator==(const OverCells&) const = default;
};

// out = function(cell)
template <class Function>
struct Sample : OverCells {
  Field<double> out;
  Function function;

  FVMG_INLINE void operator()(const Patch& patch, Index3 cell) const {
    patch.place.at(out, cell) = function(cell);
  }
  bool operator==(const Sample&) const = default;
};

// Between a field and a caller's array, which holds the cells of `window` with i fastest.
struct CopyDense : OverCells {
  Field<double> field;
  Box window;
  const double* from = nullptr;
  double* to = nullptr;

  FVMG_INLINE Box range(const Patch& patch) const { return intersection(OverCells::range(patch), window); }
  FVMG_INLINE void operator()(const Patch& patch, Index3 cell) const {
    const Index3 at = cell - window.lo, extent = window.extent();
    const std::int64_t index = at.i + extent.i * (at.j + std::int64_t{extent.j} * at.k);
    if (from != nullptr) {
      patch.place.at(field, cell) = from[index];
    } else {
      to[index] = patch.place.at(field, cell);
    }
  }
  bool operator==(const CopyDense&) const = default;
};

// 1 if any value is below `least`, infinite or NaN, and otherwise 0.
struct AnyOutOfRange : OverCells {
  Field<double> x;
  double least = 0;
  Slot slot = Slot::scratch;

  FVMG_INLINE Largest operator()(const Patch& patch, Index3 cell) const {
    const double value = patch.place.at(x, cell);
    return Largest::of(least <= value && value <= std::numeric_limits<double>::max() ? 0 : 1);
  }
  bool operator==(const AnyOutOfRange&) const = default;
};

// A coarse face is the mean of its four fine ones.
struct RestrictFaces : OverCells {
  Field<double> fine, coarse;
  int last_face = 0;  // of the coarse level; any other box's last face is its neighbour's first

  FVMG_INLINE Box range(const Patch& patch) const {
    const Box cells = patch.cells.coarsened();
    const int end = cells.hi.i * faces.i + cells.hi.j * faces.j + cells.hi.k * faces.k;
    return {cells.lo, end == last_face ? cells.hi + faces : cells.hi};
  }
  FVMG_INLINE void operator()(const Patch& patch, Index3 cell) const {
    const Index3 first = 2 * cell, p{faces.k, faces.i, faces.j}, q{faces.j, faces.k, faces.i};
    const auto at = [&](Index3 face) FVMG_FLAT { return patch.place.at(fine, face); };
    patch.coarse.at(coarse, cell) = (at(first) + at(first + p) + at(first + q) + at(first + p + q)) / 4;
  }
  bool operator==(const RestrictFaces&) const = default;
};

// Beta on the faces normal to `axis`, one step beyond the walls of the other two axes.
struct ExtrapolateBeta {
  Parts<WallFace> parts;
  Field<double> beta;
  int axis = 0;
  Index3 n;
  Box inside;  // the domain, unbounded along periodic axes

  FVMG_INLINE Box range(const WallFace& wall) const {
    if (wall.axis == axis) return {};
    const Box faces = intersection(wall.cells.grown(1), {inside.lo, inside.hi + along(axis)});
    return faces.with(wall.axis, wall.cells.lo[wall.axis], wall.cells.hi[wall.axis]);
  }
  FVMG_INLINE void operator()(const WallFace& wall, Index3 face) const {
    wall.place.at(beta, face) = extrapolate<double>(n[wall.axis], [&](int tap) FVMG_FLAT {
      return wall.place.at(beta, face + along(wall.axis, (tap + 1) * wall.inward()));
    });
  }
  bool operator==(const ExtrapolateBeta&) const = default;
};

template <int Order>
struct InvertDiagonal : OverCells {
  Operator<double> matrix;
  Field<double> out;

  FVMG_INLINE void operator()(const Patch& patch, Index3 cell) const {
    const MatrixRow<double, Order> row{matrix, Site::at(patch.place, cell), {}};
    *row.site.in(out) = 1 / row.diagonal();
  }
  bool operator==(const InvertDiagonal&) const = default;
};

// Gershgorin's bound on the spectrum of A / D, and the divisors of L1-Jacobi if there is a field for them.
template <int Order>
struct BoundSpectrum : OverCells {
  Operator<double> matrix;
  WallMap<double> walls;
  Field<double> l1_divisor;
  Slot slot = Slot::scratch;

  FVMG_INLINE Largest operator()(const Patch& patch, Index3 cell) const {
    const MatrixRow<double, Order> row{matrix, Site::at(patch.place, cell), {}};
    const double diagonal = row.diagonal(),
                 others = matrix.scale * off_diagonal_sum<Order>(cell, row.beta(), walls);
    if (l1_divisor) *row.site.in(l1_divisor) = diagonal >= 1.5 * others ? diagonal : diagonal + others / 2;
    return Largest::of(1 + others / diagonal);
  }
  bool operator==(const BoundSpectrum&) const = default;
};

// max|u - function| over a box's cells and the ghosts within `reach` steps of them.
struct Deviation : OverCells {
  Field<double> u;
  Separable function;
  int reach = 0;
  Slot slot = Slot::scratch;

  FVMG_INLINE Box range(const Patch& patch) const { return patch.cells.grown(reach); }
  FVMG_INLINE Largest operator()(const Patch& patch, Index3 cell) const {
    const Index3 steps = max({}, max(patch.cells.lo - cell, cell - patch.cells.hi + uniform(1)));
    return Largest::of(steps.i + steps.j + steps.k > reach ? 0 : patch.place.at(u, cell) - function(cell));
  }
  bool operator==(const Deviation&) const = default;
};

}  // namespace fvmg
