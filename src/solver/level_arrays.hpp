// The arrays of one level, listed once: to allocate them, and to count their bytes beforehand.
#pragma once

#include "backend/operations/bottom_solve.hpp"
#include "solver/plan.hpp"

namespace fvmg {

// With the first `count` of them from new_field().
template <class NewField>
auto krylov_vectors(int count, NewField new_field) {
  KrylovVectors<decltype(new_field())> vectors;
  for (auto* field : {&vectors.r, &vectors.z, &vectors.p, &vectors.v, &vectors.shadow, &vectors.t}) {
    if (count-- > 0) *field = new_field();
  }
  return vectors;
}

template <class T>
struct LevelArrays {
  // Between steps of a cycle the wall ghosts of u are current, unless the level is assembled or the bottom.
  Field<T> u, f;
  Field<T> spare;            // sweeps write here, and then swap it with u
  Field<T> before, between;  // the same for the iterate before u, where Chebyshev's sweeps are fused
  Field<T> l1_divisor;
  KrylovVectors<Field<T>> bottom_vectors;
  LevelView<T> view;

  // new_field() returns a Field, and new_array(pointer, count) sets the pointer.
  template <class NewField, class NewArray>
  void allocate(const Settings& settings, const LevelPlan& plan, const Layout& layout, NewField new_field,
                NewArray new_array) {
    const Method& method = settings.method;
    Operator<T>& matrix = view.matrix;
    for (Field<T>* field : {&u, &spare, &f, &matrix.beta_i, &matrix.beta_j, &matrix.beta_k})
      *field = new_field();
    if (settings.equation.a != 0) matrix.mass = new_field();
    if (method.smoother == Smoother::l1_jacobi) l1_divisor = new_field();
    if (plan.fused && method.smoother == Smoother::chebyshev) {
      before = new_field();
      between = new_field();
    }
    if (plan.bottom) bottom_vectors = krylov_vectors(6, new_field);
    if (plan.bottom || plan.bricks) view.inverse_diagonal = new_field();

    matrix.shell = {regular_cells(layout.domain(), method.order), layout.block()};
    new_array(matrix.wall_weights, matrix.shell.size());
    if (needs_row_end_gains(plan, method.order)) {
      matrix.row_end_slots = {layout.block()};
      new_array(matrix.row_end_gains, matrix.row_end_slots.size());
    }
    if (plan.assembled && !layout.block().empty()) {
      SparseMatrix<T>& rows = view.rows;
      rows = {layout.domain().n, static_cast<int>(layout.block().size()), row_width(method.order)};
      const int entries = rows.count * rows.width;
      new_array(rows.heads, rows.count);
      new_array(rows.weights, entries);
      new_array(rows.addresses, entries);
      new_array(rows.columns, entries);
    }
  }
};

}  // namespace fvmg
