#include "solver/cycles.hpp"

namespace fvmg {
namespace {

template <class T>
void bottom_solve(Level<T>& level) {
  if (level.layout.domain().n.product() <= max_bottom_cells) {
    with_order(level.order, [&](auto Order) {
      level.run(BottomSolve<T, Order()>{level.view, level.u, level.f, level.bottom_vectors, level.walls({}),
                                        level.periodic_copies()});
    });
  } else {  // a hierarchy cut short, whose last level is still spread over boxes and ranks
    level.as_vectors([&](auto space) { solve_bottom(space, level.u, level.f, level.bottom_vectors); });
  }
}

// The V-cycle, or with two visits to each coarser level the W-cycle.
template <class T>
void v_cycle(Hierarchy<T>& grids, int depth, const Method& method) {
  Level<T>& level = grids.levels[depth];
  if (level.plan.bottom) return bottom_solve(level);

  smooth(level, method);
  if (depth < grids.coarsest()) {
    grids.transfers[depth].pose_coarse_problem();
    v_cycle(grids, depth + 1, method);
    if (method.cycle == Cycle::w && !grids.levels[depth + 1].plan.bottom) v_cycle(grids, depth + 1, method);
    grids.transfers[depth].add_correction();
  }
  smooth(level, method);
}

}  // namespace

// Full multigrid: each level starts from the solution of the one below, and needs only one V-cycle.
void Cycles::f_cycle(int depth, bool measure_rhs) {
  Level<double>& level = full.levels[depth];
  Level<double>& coarse = full.levels[depth + 1];
  full.transfers[depth].restrict(level.f, coarse.f, measure_rhs ? Slot::rhs_norm : Slot::unused);
  coarse.rhs_changed();
  from_zero(depth + 1, false);
  full.transfers[depth].interpolate_solution();
  if (rounded) measure_residual(depth, {}, true);
  improve(depth);
}

void Cycles::from_zero(int depth, bool measure_rhs) {
  if (method.cycle == Cycle::f && depth < full.coarsest()) return f_cycle(depth, measure_rhs);

  Level<double>& level = full.levels[depth];
  if (measure_rhs) level.run(MaxNorm<double>{{level.view.boxes}, level.f, Slot::rhs_norm});
  if (rounded && !level.plan.bottom) {
    Level<float>& low = rounded->levels[depth];
    low.run(Combine<float, double>{{low.view.boxes}, low.f, 1, level.f});
    correct_in_float(depth, false);
  } else {
    level.fill(level.u, 0);
    v_cycle(full, depth, method);
  }
}

void Cycles::measure_residual(int depth, Field<double> out, bool to_improve) {
  Level<double>& level = full.levels[depth];
  const Field<float> rounded_out = rounded && to_improve ? rounded->levels[depth].f : Field<float>{};
  if (level.plan.bottom || level.plan.assembled) level.run(level.walls(level.u));
  level.exchange(level.u);
  with_order(level.order, [&](auto Order) {
    level.run(
        Residual<double, Order()>{{level.view.boxes}, level.view.matrix, level.u, level.f, out, rounded_out});
  });
}

void Cycles::improve(int depth) {
  if (rounded) return correct_in_float(depth, true);
  v_cycle(full, depth, method);
}

// Solves for the error in float, whose right-hand side is the residual. Rounding then only slows the
// convergence a little: it does not limit the accuracy.
void Cycles::correct_in_float(int depth, bool add) {
  Level<double>& level = full.levels[depth];
  Level<float>& low = rounded->levels[depth];
  low.rhs_changed();
  low.fill(low.u, 0);
  v_cycle(*rounded, depth, method);
  level.run(Combine<double, float>{{level.view.boxes}, level.u, 1, low.u, add ? 1.0 : 0.0});
  level.run(level.walls(level.u));
}

}  // namespace fvmg
