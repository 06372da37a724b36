// One problem: set up, timed and judged.
#pragma once

#include "app/record.hpp"
#include "app/stopwatch.hpp"

namespace fvmg {

// Every call but the accessors is collective.
class Trial {
 public:
  // Throws InputError, before allocating, if a problem of `n` cells does not fit.
  Trial(const Options& options, Index3 n, const Machine& machine);

  const Setup& setup() const { return setup_; }
  Multigrid& solver() { return solver_; }
  Record run(Progress& progress);

 private:
  const Machine& machine_;
  const Options options_;
  const Stopwatch since_start_;  // before the solver, so that it times the allocation too
  Multigrid solver_;
  Setup setup_;
};

}  // namespace fvmg
