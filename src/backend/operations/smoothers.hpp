// Smoother sweeps. Each reads `u`, whose ghosts are fresh, and writes `out`: at order 4 a cell reads others
// of its own colour, so a sweep in place would be a race. Each ends by filling the walls of its result.
#pragma once

#include <utility>

#include "backend/operations/ghosts.hpp"
#include "backend/operations/vectors.hpp"
#include "numerics/operator.hpp"

namespace fvmg {

template <class T>
struct Smoothing : OverPairs {
  Operator<T> matrix;
  Field<T> u, f, out;
  FillWalls<T> walls;
  // To overlap with messages, a sweep is given first the cells that need none, and then the rest.
  Parts<Patch> earlier;
  bool last = true;
  // A traversal that sees to the ends of its rows leaves only these rows, along the j and k walls.
  Parts<Patch> wall_rows;
  Parts<WallFace> wall_row_faces;
  Field<T> inverse_diagonal;  // if the level keeps it

  bool operator==(const Smoothing&) const = default;
};

// Gauss-Seidel on one colour: out = u + (f - A u) / D
template <class T, int Order>
struct Sweep : Smoothing<T> {
  int colour = red;

  template <class Row>
  FVMG_INLINE auto update(const Row& row) const {
    return row.u()(here) + row.correction(this->f);
  }
  FVMG_INLINE void operator()(const Patch& patch, Index3 pair) const {
    const Site site = Site::of_colour(patch.place, pair, colour);
    *site.in(this->out) = update(MatrixRow<T, Order>{this->matrix, site, {this->u}});
  }
  bool operator==(const Sweep&) const = default;
};

// The next iterate of Jacobi and Chebyshev, where the correction is (f - A u) / D.
template <class T, class Value>
FVMG_INLINE Value relaxed(Value now, Value before, Value correction, T step, T momentum) {
  return now + momentum * (now - before) + step * correction;
}

// Jacobi and Chebyshev, on both colours. `out` starts as the iterate before u, which only Chebyshev reads.
template <class T, int Order>
struct Relax : Smoothing<T> {
  T step = 1, momentum = 0;
  Field<T> divisor;  // in place of D, for L1-Jacobi

  template <class Value>
  FVMG_INLINE Value blend(Value now, Value before, Value correction) const {
    return relaxed(now, before, correction, step, momentum);
  }
  template <class Row>
  FVMG_INLINE auto update(const Row& row) const {
    const auto now = row.u()(here), correction = row.correction(this->f, divisor);
    return blend(now, momentum != 0 ? row.read(this->out) : now, correction);
  }
  FVMG_INLINE void operator()(const Patch& patch, Index3 pair) const {
    const MatrixRow<T, Order> even{this->matrix, Site::in_pair(patch.place, pair, 0), {this->u}};
    const MatrixRow<T, Order> odd{this->matrix, Site::in_pair(patch.place, pair, 1), {this->u}};
    const T first = update(even), second = update(odd);
    *even.site.in(this->out) = first;
    *odd.site.in(this->out) = second;
  }
  bool operator==(const Relax&) const = default;
};

// Two Relax sweeps of order 2 in one pass over memory, on a GPU. It reads one layer of ghosts more than
// one sweep does, and one of `before`.
template <class T>
struct RelaxTwice : Smoothing<T> {
  struct Factors {
    T step = 1, momentum = 0;
    bool operator==(const Factors&) const = default;
  };

  Factors first, second;
  Field<T> divisor;
  Field<T> before;   // the iterate before u, if the first sweep has momentum
  Field<T> between;  // gets the iterate before `out`, if it is a field
  bool operator==(const RelaxTwice&) const = default;
};

// A red Sweep and then a black one, in one pass over memory. There is no plain form: each back end has its
// own. It spoils the black wall ghosts of `u`.
//
// A black cell reads red only at its six face neighbours. So the pass updates red on a rim one cell beyond
// the box too, from ghosts one layer deeper, and needs no exchange halfway. Wall ghosts mix the colours, and
// must see the new red before a black cell reads them.
template <class T, int Order>
struct RedBlack : Smoothing<T> {
  Handover handover;  // on a GPU, at order 4
  // Of the passes that follow each other with `u` and `out` swapped. A back end may get ahead with them, so
  // only the last leaves a whole iterate, and the others just what an exchange takes.
  int index = 0, count = 1;

  // Counting from this pass's red one. Its walls are those of its result.
  Sweep<T, Order> sweep(int number) const {
    Sweep<T, Order> sweep{*this, number % 2 == 0 ? red : black};
    if (number / 2 % 2 != 0) std::swap(sweep.u, sweep.out);
    if (sweep.colour == black) sweep.u = sweep.u.with(red, sweep.out);
    sweep.walls.u = sweep.u.with(sweep.colour, sweep.out);
    return sweep;
  }
  bool operator==(const RedBlack&) const = default;
};

}  // namespace fvmg
