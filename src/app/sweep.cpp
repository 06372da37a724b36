#include "app/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/sizes.hpp"
#include "app/values.hpp"

namespace fvmg {
namespace {

// Adds a problem smaller than those already in `whole`.
void append(Record& whole, const Record& problem) {
  const SizeRun& finest = problem.measurement.sizes.front();
  for (const Fault& fault : problem.verdict.faults) {
    const std::string owner = fault.size == 0 ? "" : to_text(finest.n) + ", at its level ";
    whole.verdict.faults.push_back({whole.measurement.sizes.size(), fault.stall, owner + fault.text});
  }
  whole.verdict.basis = std::min(whole.verdict.basis, problem.verdict.basis);
  whole.measurement.sizes.push_back(finest);
}

// Where the rate first rises through `rate`, on a straight line against log(DOF). Smallest size first.
std::optional<double> dof_at_rate(const std::vector<SizeRun>& sizes, double rate) {
  const auto above =
      std::ranges::find_if(sizes, [&](const SizeRun& run) { return run.dof_per_second() >= rate; });
  if (above == sizes.begin()) return std::nullopt;
  const auto below = std::prev(above);
  const auto log_dof = [](const SizeRun& run) { return std::log(static_cast<double>(run.n.product())); };
  const double share = (rate - below->dof_per_second()) / (above->dof_per_second() - below->dof_per_second());
  return std::exp(std::lerp(log_dof(*below), log_dof(*above), share));
}

void find_peak(const std::vector<Record>& problems, SizeSweep& sweep) {
  std::vector<SizeRun> scored;
  for (const Record& problem : problems) {
    if (problem.has_score(0)) scored.push_back(problem.measurement.sizes.front());
  }
  if (scored.empty()) return;
  const double peak = std::ranges::max(scored, {}, &SizeRun::dof_per_second).dof_per_second();
  sweep.peak_dof_per_second = peak;
  sweep.half_peak_dof = dof_at_rate(scored, peak / 2);
}

// `problems` is smallest first. An interrupt may have left the last one without a result.
Record joined(std::vector<Record> problems, SizeSweep sweep) {
  const bool complete = problems.back().measurement.complete;
  Record whole = problems.front();
  std::erase_if(problems, [](const Record& problem) { return problem.measurement.sizes.empty(); });
  if (!problems.empty()) whole = problems.back();
  whole.measurement = {{}, complete};
  whole.verdict.faults.clear();
  if (!complete) whole.why_unofficial = interrupted_run;
  for (auto problem = problems.rbegin(); problem != problems.rend(); ++problem) append(whole, *problem);
  find_peak(problems, sweep);
  whole.sweep = std::move(sweep);
  return whole;
}

}  // namespace

Record run_sweep(SizeRange range, const std::function<Record(Index3)>& run_size) {
  std::vector<Record> problems;
  SizeSweep sweep;
  for (const int width : official_sizes_in(range)) {
    try {
      problems.push_back(run_size(uniform(width)));
      if (!problems.back().measurement.complete) break;
    } catch (const InputError& error) {
      sweep.skipped.push_back({uniform(width), error.what()});
    }
  }
  if (problems.empty()) {
    const SkippedSize& smallest = sweep.skipped.front();
    throw InputError(
        fmt::format("--sizes: no size can run; at {}, {}", to_text(smallest.n), smallest.reason));
  }
  return joined(std::move(problems), std::move(sweep));
}

}  // namespace fvmg
