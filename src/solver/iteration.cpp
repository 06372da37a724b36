#include "solver/iteration.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace fvmg {
namespace {

// Keeps the history of a solve, and says when to stop.
class Monitor {
 public:
  explicit Monitor(const Method& method) : method_(method) {}

  int limit() const { return method_.rtol ? method_.max_iterations : method_.cycles; }
  bool may_go_on() const { return result.iterations + 1 < limit(); }

  bool finished_after(double residual) {
    constexpr double diverged = 1e12;
    result.residual = residual;
    result.history.push_back(residual);
    ++result.iterations;
    if (!std::isfinite(residual) || residual > diverged * result.rhs_norm) return finish(Status::stalled);
    if (!method_.rtol) return result.iterations == limit() && finish(Status::completed);
    if (residual < *method_.rtol * result.rhs_norm || residual == 0) return finish(Status::converged);
    return (result.iterations == limit() || stagnant()) && finish(Status::stalled);
  }
  bool finish(Status status) {
    result.status = status;
    return finished = true;
  }

  Result result;
  bool finished = false;

 private:
  // The last few iterations have not gained a tenth. Krylov residuals rise and fall, so they get longer.
  bool stagnant() const {
    const std::size_t patience = method_.krylov == Krylov::none ? 4 : 12;
    const std::span<const double> history = result.history;
    return history.size() > patience && std::ranges::min(history.last(patience)) >
                                            0.9 * std::ranges::min(history.first(history.size() - patience));
  }

  const Method& method_;
};

// A level's vectors, with one cycle as the preconditioner.
template <class Space>
struct Preconditioned : Space {
  Cycles& cycles;
  int depth;

  // The cycle borrows z and r as the level's u and f. Sweeps swap arrays, so z may come back as another.
  void precondition(Field<double>& z, Field<double> r) const {
    Level<double>& level = this->team;
    const Field<double> u = std::exchange(level.u, z), f = std::exchange(level.f, r);
    level.rhs_changed();
    cycles.from_zero(depth, false);
    z = std::exchange(level.u, u);
    level.f = f;
  }
};

template <class Space>
class Iteration {
 public:
  Iteration(Preconditioned<Space> space, KrylovVectors<Field<double>>& vectors)
      : space_(space),
        cycles_(space.cycles),
        level_(space.team),
        vectors_(vectors),
        monitor_(cycles_.method) {}

  Result stationary() {
    const bool f_cycles = cycles_.method.cycle == Cycle::f;
    cycles_.from_zero(space_.depth, true);
    while (!finished(f_cycles ? vectors_.r : Field<double>{}, !f_cycles && monitor_.may_go_on())) {
      if (f_cycles) {  // an F-cycle always starts from zero, so it solves for the error
        space_.precondition(vectors_.z, vectors_.r);
        space_.combine(level_.u, 1, vectors_.z, 1);
        level_.run(level_.walls(level_.u));
      } else {
        cycles_.improve(space_.depth);
      }
    }
    return monitor_.result;
  }

  Result krylov() {
    level_.run(MaxNorm<double>{{level_.view.boxes}, level_.f, Slot::rhs_norm});
    level_.fill(level_.u, 0);
    space_.combine(vectors_.r, 1, level_.f, 0);
    // The method's own residual drifts below the true one, so convergence is judged on a fresh one.
    const auto done = [&](bool whole_step) {
      if (whole_step) level_.run(level_.walls(level_.u));
      return whole_step && finished({}, false);
    };
    if (cycles_.method.krylov == Krylov::cg) {
      flexible_cg(space_, level_.u, vectors_, done);
    } else {
      bicgstab(space_, level_.u, vectors_, done);
    }
    const bool broke_down = !monitor_.finished && !done(true);
    if (broke_down) monitor_.finish(cycles_.method.rtol ? Status::stalled : Status::completed);
    return monitor_.result;
  }

 private:
  bool finished(Field<double> residual_out, bool to_improve) {
    if (level_.view.singular) {
      space_.project(level_.u);
      level_.run(level_.walls(level_.u));
    }
    cycles_.measure_residual(space_.depth, residual_out, to_improve);
    const double residual = level_.largest(Slot::scratch);
    if (monitor_.result.iterations == 0) monitor_.result.rhs_norm = level_.largest(Slot::rhs_norm);
    return monitor_.finished_after(residual);
  }

  Preconditioned<Space> space_;
  Cycles& cycles_;
  Level<double>& level_;
  KrylovVectors<Field<double>>& vectors_;
  Monitor monitor_;
};

}  // namespace

Result iterate(Cycles& cycles, int depth, KrylovVectors<Field<double>>& vectors) {
  return cycles.full.levels[depth].as_vectors([&]<class Space>(Space space) {
    Iteration<Space> iteration({space, cycles, depth}, vectors);
    return cycles.method.krylov == Krylov::none ? iteration.stationary() : iteration.krylov();
  });
}

}  // namespace fvmg
