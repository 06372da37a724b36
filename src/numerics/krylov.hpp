// Krylov methods over any `space` of vectors: a level spread over ranks, or a bottom level inside one kernel.
//
//   apply(y, x)            y = A x
//   precondition(z, r)     z = an approximation of inverse(A) r
//   combine(y, a, x, b)    y = a x + b y
//   dot(x, y)
//   project(r)             removes the mean, if A is singular
//
// Each starts from x and its residual r, and ends when done(whole_step) says so or the method breaks down.
#pragma once

#include "fvmg/portability.hpp"

namespace fvmg {

template <class Vector>
struct KrylovVectors {
  Vector r, p, v, z;
  Vector shadow, t;  // BiCGStab alone uses these
  bool operator==(const KrylovVectors&) const = default;
};

// False for zero and for NaN.
FVMG_INLINE bool can_divide_by(double value) { return value > 0 || value < 0; }

// BiCGStab, preconditioned on the right, with the first residual as its shadow.
template <class Space, class Vector, class Done>
FVMG_INLINE void bicgstab(Space& space, Vector& x, KrylovVectors<Vector>& vectors, Done done) {
  auto& [r, p, v, z, shadow, t] = vectors;
  space.combine(shadow, 1, r, 0);
  space.combine(p, 1, r, 0);
  for (double rho = space.dot(r, shadow); can_divide_by(rho);) {
    space.precondition(z, p);
    space.apply(v, z);
    const double v_shadow = space.dot(v, shadow);
    if (!can_divide_by(v_shadow)) return;
    const double alpha = rho / v_shadow;
    space.combine(x, alpha, z, 1);
    space.combine(r, -alpha, v, 1);
    space.project(r);
    if (done(false)) return;

    space.precondition(z, r);
    space.apply(t, z);
    const double omega = space.dot(t, r) / space.dot(t, t);
    if (!can_divide_by(omega)) return;
    space.combine(x, omega, z, 1);
    space.combine(r, -omega, t, 1);
    space.project(r);
    if (done(true)) return;

    const double previous_rho = rho;
    rho = space.dot(r, shadow);
    space.combine(p, -omega, v, 1);
    space.combine(p, 1, r, rho / previous_rho * alpha / omega);
  }
}

// Flexible conjugate gradients: each direction is made conjugate to the last one explicitly, as neither
// the matrix nor a multigrid cycle is quite symmetric.
template <class Space, class Vector, class Done>
void flexible_cg(Space& space, Vector x, KrylovVectors<Vector>& vectors, Done done) {
  auto& [r, p, v, z, shadow, t] = vectors;
  for (double p_v = 0;;) {
    space.precondition(z, r);
    space.combine(p, 1, z, p_v == 0 ? 0 : -space.dot(z, v) / p_v);
    space.apply(v, p);
    p_v = space.dot(p, v);
    if (!can_divide_by(p_v)) return;
    const double alpha = space.dot(p, r) / p_v;
    space.combine(x, alpha, p, 1);
    space.combine(r, -alpha, v, 1);
    space.project(r);
    if (done(true)) return;
  }
}

}  // namespace fvmg
