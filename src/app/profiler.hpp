// The solves of --profile, which follow the timed ones and the verdict.
#pragma once

#include "app/profile.hpp"
#include "app/recorder.hpp"
#include "solver/multigrid.hpp"

namespace fvmg {

// Every call is collective.
class Profiler {
 public:
  // Measures the ceilings while memory is still free. Solvers must be built on `machine` after this.
  Profiler(Machine& machine, const Execution& execution);

  // The mean of `solves` on the finest level. Only rank 0 gets the rows. Nothing, if the run is interrupted.
  std::optional<Profile> profile(Multigrid& solver, std::int64_t solves);

 private:
  const Machine& machine_;
  Recorder recorder_;
  std::optional<Ceilings> host_, device_;
};

}  // namespace fvmg
