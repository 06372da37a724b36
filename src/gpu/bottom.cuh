// The bottom solve as one kernel, so that its steps are a barrier apart and not a launch.
#pragma once

#include "gpu/held_row.cuh"
#include "gpu/kernels.cuh"
#include "gpu/team.cuh"

namespace fvmg::gpu {

// With a member for each cell, a vector is one register of each, and the matrix is in registers too.
template <class T, int Width, class Team>
struct CellsInRegisters {
  using Vector = T;

  Team& team;
  MemberRow<T, Width> row;
  bool exists;

  template <class Visit>
  __device__ __forceinline__ void for_each(Visit visit) const {
    if (exists)
      visit(
          row.head, [](auto& vector) FVMG_FLAT -> auto& { return vector; });
  }
  __device__ __forceinline__ void apply(T& y, T x) const { y = row.times(x, team.gather(x)); }
};

// On a larger level each member has several cells, and always the same ones.
template <class T, int Width, class Team>
struct CellsInMemory {
  using Vector = Field<T>;

  Team& team;
  const SparseMatrix<T>& rows;

  template <class Visit>
  __device__ __forceinline__ void for_each(Visit visit) const {
    for (int row = team.member(); row < rows.count; row += team.size()) {
      const RowHead<T> head = rows.heads[row];
      visit(head, [&](Field<T> vector) FVMG_FLAT -> T& { return *head.address.in(vector); });
    }
  }
  __device__ __forceinline__ void apply(Field<T> y, Field<T> x) const {
    team.sync();
    for (int index = team.member(); index < rows.count; index += team.size()) {
      const FieldRow<T, Width, 1> row(rows, index, x);
      *row.head.address.in(y) = row.times(*row.head.address.in(x));
    }
    team.sync();
  }
};

// The space that krylov.hpp asks for. for_each() gives each cell's RowHead, and at(vector) for its value.
template <class T, class Cells>
struct TeamSpace : Cells {
  using Vector = typename Cells::Vector;

  const LevelView<T>& level;

  __device__ __forceinline__ void combine(Vector& y, double a, const Vector& x, double b) const {
    this->for_each([&](auto& /*head*/, auto at) FVMG_FLAT {
      at(y) = static_cast<T>(a) * at(x) + (b != 0 ? static_cast<T>(b) * at(y) : 0);
    });
  }
  __device__ __forceinline__ double dot(const Vector& x, const Vector& y) const {
    return reduce<Sum>([&](auto at) FVMG_FLAT { return Sum{static_cast<double>(at(x)) * at(y)}; });
  }
  __device__ __forceinline__ double norm(const Vector& x) const {
    return reduce<Largest>([&](auto at) FVMG_FLAT { return Largest::of(at(x)); });
  }
  __device__ __forceinline__ void project(Vector& x) const {
    if (!level.singular) return;
    const double mean = reduce<Sum>([&](auto at) FVMG_FLAT { return Sum{at(x)}; }) / level.cells;
    this->for_each([&](auto& /*head*/, auto at) FVMG_FLAT { at(x) -= static_cast<T>(mean); });
  }
  __device__ __forceinline__ void residual(Vector& r, const Vector& u, const Vector& f) const {
    this->apply(r, u);
    combine(r, 1, f, -1);
  }
  __device__ __forceinline__ void precondition(Vector& z, const Vector& r) const {
    this->for_each([&](auto& head, auto at) FVMG_FLAT { at(z) = head.inverse_divisor * at(r); });
  }

  template <class Partial, class Term>
  __device__ __forceinline__ double reduce(Term term) const {
    Partial partial;
    this->for_each([&](auto& /*head*/, auto at) FVMG_FLAT { partial.merge(term(at)); });
    return this->team.reduce(partial);
  }
};

template <class T, int Order>
struct BottomInRegisters : BottomSolve<T, Order> {
  template <class Team>
  __device__ __forceinline__ void operator()(Team& team) const {
    const SparseMatrix<T>& rows = this->level.rows;
    const TeamSpace<T, CellsInRegisters<T, row_width(Order), Team>> space{
        {team, {rows, team.member()}, team.member() < rows.count}, this->level};
    T *const cell = space.row.head.address.in(this->u), *const f = space.row.head.address.in(this->f);
    wait_once_prepared();
    T u = space.exists ? *cell : 0;
    solve_bottom(space, u, space.exists ? *f : 0, {});
    if (space.exists) *cell = u;
  }
};

template <class T, int Order>
struct BottomInMemory : BottomSolve<T, Order> {
  template <class Team>
  __device__ __forceinline__ void operator()(Team& team) const {
    const TeamSpace<T, CellsInMemory<T, row_width(Order), Team>> space{{team, this->level.rows}, this->level};
    Field<T> u = this->u;
    wait_once_prepared();
    solve_bottom(space, u, this->f, this->vectors);
  }
};

template <class T, int Order>
void launch_assembled(const BottomSolve<T, Order>& op, Launcher& launcher) {
  const int cells = op.level.rows.count, most = largest_team<BottomInRegisters<T, Order>>();
  if (cells <= most) return launch_team(BottomInRegisters<T, Order>{op}, cells, launcher);
  launch_team(BottomInMemory<T, Order>{op}, most, launcher);
}

}  // namespace fvmg::gpu
