// A hierarchy of levels, set up once and solved many times. Every call is collective.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "fvmg/settings.hpp"
#include "numerics/problem.hpp"
#include "solver/machine.hpp"
#include "solver/plan.hpp"

namespace fvmg {

class Multigrid {
 public:
  // Throws InputError, before allocating, if the settings are bad or the problem does not fit.
  Multigrid(const Settings& settings, const Machine& machine);
  ~Multigrid();

  const std::vector<LevelPlan>& plan() const;
  // This rank's share of the finest level; empty on an idle rank.
  Box local_cells() const;

  // Dense arrays over local_cells(), i fastest, in host or device memory. beta[d] has one more entry
  // along axis d. Unusable coefficients throw InputError.
  void set_coefficients(std::array<const double*, 3> beta, const double* alpha);
  void set_rhs(const double* f);
  void get_solution(double* u);
  void get_rhs(double* f);
  // f - A u, after a solve of the finest level. Overwrites the solution.
  void get_residual(double* residual);
  // Sets the coefficients and the right-hand side.
  void set_problem(Problem problem);

  // Makes level `depth`, with the restricted beta and f, the one that solve() solves. The solutions of
  // finer levels stay as they are. Setting a right-hand side selects level 0.
  void select_level(int depth);
  // Solves from zero, and returns once the residual norm is on the host. A rank with no cells on the
  // selected level returns an empty Result at once; rank 0 always has cells.
  Result solve();
  // Rank 0's result, on the idle ranks too.
  Result shared(Result result) const;

  // The checks below return the same value on every rank, and are about the selected level.

  // Fills everything that a solve must write before it reads with NaN, the solution included.
  void poison();
  // max|f - A u|, by the plain kernels, from ghosts that are poisoned and then refreshed.
  double plain_residual();
  double solution_norm();
  // The sum of u^2, which is the same to the last bit when the solution is.
  double solution_fingerprint();
  // The largest relative error in the ghosts of a polynomial that the wall formulas reproduce exactly:
  // rounding, unless a formula or an exchange is wrong. Covers this level and every coarser one, and
  // overwrites their solutions.
  double ghost_error();
  // max|u - the solution of Problem::exact|
  double exact_error();
  // max|u - restrict(u of the next finer level)|, once both levels have been solved.
  double richardson_error();

 private:
  void accept_rhs();

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fvmg
