// Everything that the report and the result file say about a run.
#pragma once

#include <string>
#include <vector>

#include "app/benchmark.hpp"
#include "app/options.hpp"
#include "app/placement.hpp"
#include "app/verdict.hpp"

namespace fvmg {

// Known before the first solve.
struct Setup {
  Options options;         // with the size chosen
  bool optimised = true;   // the build
  std::string backend;     // "cpu", "cuda" or "hip"
  std::string why_no_gpu;  // when --backend auto chose the CPU
  bool gpu_aware_mpi = false;
  std::string gpu_aware_reason;
  std::vector<RankPlace> ranks;
  std::vector<LevelPlan> levels;
  Bytes memory;  // over all ranks
  double seconds = 0;

  double per_dof(std::size_t bytes) const {
    return static_cast<double>(bytes) / static_cast<double>(options.settings.domain.n.product());
  }
};

struct Record {
  Setup setup;
  Measurement measurement;
  Verdict verdict;
  std::string why_unofficial;  // empty for an official run
};

}  // namespace fvmg
