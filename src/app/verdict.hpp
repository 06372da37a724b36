// Whether a run's numbers are right. A score means nothing without this.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "app/benchmark.hpp"
#include "app/expectations.hpp"

namespace fvmg {

struct Fault {
  std::size_t size;  // which of Measurement::sizes
  bool stall;        // the method failed on this problem, which says nothing against the code
  std::string text;
};

struct Verdict {
  std::vector<Fault> faults;
  Basis basis = Basis::general_bounds;  // the strongest that the results were held to

  bool valid() const { return faults.empty(); }
};

// Collective, with the same answer on every rank. `solver` is the one that was measured: this solves each
// size once more, outside any timing, and overwrites the solutions.
Verdict judge(Multigrid& solver, const Options& options, const Measurement& measurement);

}  // namespace fvmg
