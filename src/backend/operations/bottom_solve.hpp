// The solve on the coarsest level.
#pragma once

#include "backend/operations/ghosts.hpp"
#include "backend/operations/residuals.hpp"
#include "numerics/krylov.hpp"
#include "numerics/sparse_matrix.hpp"

namespace fvmg {

// What Krylov methods need to know of a level.
template <class T>
struct LevelView {
  Parts<Patch> boxes;
  Operator<T> matrix;
  SparseMatrix<T> rows;       // the same matrix, on a level that is assembled
  Field<T> inverse_diagonal;  // on the bottom level, and where a GPU sweeps bricks
  double cells = 0;           // on all ranks
  bool singular = false;      // constants are in the null space
  bool operator==(const LevelView&) const = default;
};

// A level's fields as a space of vectors. The `team` does the work: it can run(operation),
// reduce(operation) over the whole level, and refresh(field) the ghosts.
template <class T, int Order, class Team>
struct VectorSpace {
  const LevelView<T>& level;
  Team& team;

  FVMG_INLINE void combine(Field<T> y, double a, Field<T> x, double b, double c = 0) const {
    team.run(Combine<T>{{level.boxes}, y, static_cast<T>(a), x, static_cast<T>(b), static_cast<T>(c)});
  }
  FVMG_INLINE double dot(Field<T> x, Field<T> y) const { return team.reduce(Dot<T>{{level.boxes}, x, y}); }
  FVMG_INLINE double norm(Field<T> x) const { return team.reduce(MaxNorm<T>{{level.boxes}, x}); }
  FVMG_INLINE void project(Field<T> x) const {
    if (level.singular) combine(x, 0, {}, 1, -dot(x, {}) / level.cells);
  }
  FVMG_INLINE void residual(Field<T> r, Field<T> u, Field<T> f) const {
    team.refresh(u);
    team.run(Residual<T, Order>{{level.boxes}, level.matrix, u, f, r, {}});
  }
  FVMG_INLINE void apply(Field<T> y, Field<T> x) const { residual(y, x, {}); }
  FVMG_INLINE void precondition(Field<T> z, Field<T> r) const {
    team.run(Multiply<T>{{level.boxes}, z, level.inverse_diagonal, r});
  }
};

// Improves u until the residual has fallen a thousandfold.
template <class Space, class Vector>
FVMG_INLINE void solve_bottom(const Space& space, Vector& u, Vector f, KrylovVectors<Vector> vectors) {
  constexpr int max_iterations = 200;
  space.residual(vectors.r, u, f);
  space.project(vectors.r);
  const double goal = 1e-3 * space.norm(vectors.r);
  int iterations = 0;
  bicgstab(space, u, vectors, [&](bool whole_step) FVMG_FLAT {
    return !(space.norm(vectors.r) >= goal) || (whole_step && ++iterations == max_iterations);
  });
}

// solve_bottom on a level of one box, as one operation: a GPU runs it on the assembled rows, without a word
// from the host.
template <class T, int Order>
struct BottomSolve {
  LevelView<T> level;
  Field<T> u, f;
  KrylovVectors<Field<T>> vectors;
  FillWalls<T> walls;
  Parts<Copy> periodic_copies;

  // On the stencil. The `workers` can run(operation) and reduce(operation).
  template <class Workers>
  void run_on(Workers& workers) const {
    Team<Workers> team{workers, *this};
    Field<T> solution = u;
    solve_bottom(VectorSpace<T, Order, Team<Workers>>{level, team}, solution, f, vectors);
  }

  template <class Workers>
  struct Team : Workers {
    const BottomSolve& solve;

    void refresh(Field<T> x) {
      this->run(solve.walls.on(x));
      this->run(CopyCells<T>{solve.periodic_copies, x, x});
    }
  };
  bool operator==(const BottomSolve&) const = default;
};

}  // namespace fvmg
