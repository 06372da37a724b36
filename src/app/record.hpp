// Everything that the report and the result file say about a run.
#pragma once

#include <algorithm>
#include <optional>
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

struct SkippedSize {
  Index3 n;
  std::string reason;
};

// What --sizes adds to a run.
struct SizeSweep {
  std::optional<double> peak_dof_per_second;
  std::optional<double> half_peak_dof;  // absent if the smallest size is already that fast
  std::vector<SkippedSize> skipped;
};

struct Record {
  Setup setup;  // in a sweep, of the largest size
  Measurement measurement;
  Verdict verdict;
  std::string why_unofficial;  // empty for an official run
  std::optional<SizeSweep> sweep;

  bool valid() const { return verdict.valid() && !measurement.sizes.empty(); }
  // The sizes of a sweep are separate problems, so a fault in one leaves the others their scores.
  bool has_score(std::size_t size) const {
    return sweep ? std::ranges::count(verdict.faults, size, &Fault::size) == 0 : verdict.valid();
  }
};

}  // namespace fvmg
