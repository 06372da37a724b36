// The work of each operation, for --profile. An operation that is missing here does not compile.
//
// Bytes are the least that must pass to and from memory: each value once, with no ghosts, and no read before
// a write. Flops are those of the formulas in src/numerics, as they are written there.
#pragma once

#include <string_view>

#include "backend/operation.hpp"

namespace fvmg {

// For each cell of an operation's parts.
struct Work {
  std::string_view name;  // of its row in a profile
  double bytes = 0, flops = 0;
};

// 1 for a field that is there, or a factor that is not zero.
constexpr double one_if(auto present) { return present ? 1 : 0; }

// Of f - A u in one cell, and of u + (f - A u) / D.
template <int Order>
constexpr double residual_flops = Order == 4 ? 109 : 21;
template <int Order>
constexpr double update_flops = residual_flops<Order> + 10;

// What a stencil reads besides f: u, three betas and the mass.
template <class T>
double stencil_values(const Operator<T>& matrix) {
  return 4 + one_if(matrix.mass);
}

template <class T, int Order>
Work work_of(const Sweep<T, Order>& op) {
  // It reads u and beta of both colours, and f and the mass of one, and writes that one.
  return {"smooth", sizeof(T) * (4 + (2 + one_if(op.matrix.mass)) / 2), update_flops<Order> / 2};
}

template <class T, int Order>
Work work_of(const RedBlack<T, Order>& op) {
  return {"smooth", sizeof(T) * (stencil_values(op.matrix) + 2), update_flops<Order>};
}

template <class T, int Order>
Work work_of(const Relax<T, Order>& op) {
  const double values = stencil_values(op.matrix) + 2 + one_if(op.momentum) + one_if(op.divisor);
  return {"smooth", sizeof(T) * values, update_flops<Order> + 4};
}

template <class T>
Work work_of(const RelaxTwice<T>& op) {
  const double values =
      stencil_values(op.matrix) + 2 + one_if(op.first.momentum) + one_if(op.divisor) + one_if(op.between);
  return {"smooth", sizeof(T) * values, 2 * (update_flops<2> + 4)};
}

template <class T, int Order>
Work work_of(const Residual<T, Order>& op) {
  const double values = stencil_values(op.matrix) + one_if(op.f) + one_if(op.out);
  return {"residual", sizeof(T) * values + sizeof(float) * one_if(op.rounded_out), residual_flops<Order>};
}

template <class T, int Order>
Work work_of(const RestrictResidual<T, Order>& op) {
  return {"restrict residual", sizeof(T) * (stencil_values(op.matrix) + 1 + 1.0 / 8),
          residual_flops<Order> + 1};
}

template <class T>
Work work_of(const Restrict<T>& /*op*/) {
  return {"restrict", sizeof(T) * (1 + 1.0 / 8), 1};
}

template <class T, int Degree>
Work work_of(const Interpolate<T, Degree>& op) {
  // Seven splits make eight cells.
  return {"interpolate", sizeof(T) * (1.0 / 8 + 1 + one_if(op.add)),
          (Degree == 4 ? 7 : 4) * 7.0 / 8 + one_if(op.add)};
}

// A weight and an address for each of a cell's neighbours.
template <class T>
Work row_work(const SparseMatrix<T>& rows) {
  const int neighbours = rows.width == row_width(4) ? 24 : 6;
  return {{}, 1.0 * neighbours * (sizeof(T) + sizeof(Address)) + sizeof(RowHead<T>), 3.0 * neighbours + 2};
}

template <class T>
Work work_of(const SparseSweeps<T>& op) {
  const Work row = row_work(op.rows);
  const double updates = op.count * (op.sweeps[0].colour == both_colours ? 1 : 0.5);
  return {"smooth", updates * (row.bytes + 2 * sizeof(T)) + op.count * sizeof(T), updates * (row.flops + 6)};
}

template <class T>
Work work_of(const SparseRestrictResidual<T>& op) {
  const Work row = row_work(op.rows);
  return {"restrict residual", row.bytes + sizeof(T) * (2 + (1 + one_if(op.coarse_u)) / 8), row.flops + 1};
}

template <class T, int Degree>
Work work_of(const FoldedInterpolate<T, Degree>& op) {
  constexpr int span = Degree + 1;
  return {"interpolate", sizeof(T) * (1.0 / 8 + 1 + one_if(op.add)), 2 * span * (1 + span * (1 + span))};
}

// Its iterations stay in the cache, and their count is not known beforehand.
template <class T, int Order>
Work work_of(const BottomSolve<T, Order>& op) {
  return {"bottom solve", sizeof(T) * (stencil_values(op.level.matrix) + 2)};
}

template <class T>
Work work_of(const FillWalls<T>& op) {
  return {"walls", sizeof(T) * (1.0 * wall_taps + op.depth), (2.0 * wall_taps - 1) * op.depth};
}

// Only a message has a gap between its colours.
template <class T>
Work work_of(const CopyCells<T>& op) {
  const Copy& copy = op.parts.first;
  return {copy.to.black_gap != 0     ? "pack"
          : copy.from.black_gap != 0 ? "unpack"
                                     : "ghost copies",
          sizeof(T) * 2};
}

template <class T, class X>
Work work_of(const Combine<T, X>& op) {
  return {"vectors", sizeof(X) * one_if(op.a) + sizeof(T) * (one_if(op.b) + 1),
          2 * (one_if(op.a) + one_if(op.b))};
}

template <class T>
Work work_of(const Multiply<T>& /*op*/) {
  return {"vectors", sizeof(T) * 3, 1};
}

template <class T>
Work work_of(const Dot<T>& op) {
  return {"norms and dots", sizeof(T) * (1 + one_if(op.y && op.y != op.x)), 1 + one_if(op.y)};
}

template <class T>
Work work_of(const MaxNorm<T>& /*op*/) {
  return {"norms and dots", sizeof(T)};
}

// No solve has these.
inline Work work_of(const OverCells& /*op*/) { return {"set-up"}; }
inline Work work_of(const ExtrapolateBeta& /*op*/) { return {"set-up"}; }

// The parts whose cells count.
template <class Op>
const auto& parts_of(const Op& op) {
  if constexpr (requires { op.parts; }) {
    return op.parts;
  } else {
    return op.level.boxes;
  }
}

}  // namespace fvmg
