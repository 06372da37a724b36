// The protocol of the HPGMG-FV benchmark: three sizes, each warmed up and then timed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/options.hpp"
#include "app/profile.hpp"
#include "app/progress.hpp"
#include "solver/multigrid.hpp"

namespace fvmg {

// Seconds for one solve, on whichever rank was slowest.
struct Timing {
  std::int64_t solves = 0;
  double total = 0, min = 0, median = 0, max = 0;

  double mean() const { return total / static_cast<double>(solves); }
};

// What one solve costs a rank, on average.
struct Cost {
  double cpu_seconds = 0;  // over all its threads
  double launches = 0, host_device_copies = 0, host_device_bytes = 0;
  double reductions = 0;
  double messages_on_node = 0, bytes_on_node = 0, messages_off_node = 0, bytes_off_node = 0;  // sent
};

struct SizeRun {
  Index3 n;
  Result result;           // of the first solve
  double fingerprint = 0;  // of the first solve's solution
  bool repeatable = true;  // every later solve gave the same bits
  Timing timing;
  Cost cost;
  std::optional<double> exact_error;       // for Problem::exact
  std::optional<double> richardson_error;  // against the next larger size
  std::optional<double> gpu_watts;         // of all the GPUs, over the timed solves
  std::optional<Profile> profile;

  std::optional<double> joules() const {
    return gpu_watts ? std::optional(*gpu_watts * timing.mean()) : std::nullopt;
  }
  std::optional<double> dof_per_joule() const {
    return gpu_watts ? std::optional(dof_per_second() / *gpu_watts) : std::nullopt;
  }
  double dof_per_second() const { return static_cast<double>(n.product()) / timing.mean(); }
};

// The sizes, largest first. The list ends early with a size whose solve stalled.
struct Measurement {
  std::vector<SizeRun> sizes;
  bool complete = true;  // false after an interrupt, which drops the size in progress

  std::optional<double> richardson_error() const;
  std::optional<double> richardson_order() const;
};

// Collective, with the same answer on every rank. The solver's problem must be set.
Measurement measure(Multigrid& solver, const Machine& machine, const Options& options,
                    Progress progress = Progress());

constexpr std::string_view interrupted_run = "it was interrupted";

// A rule of the benchmark that the configuration or the run length breaks; empty for an official run.
std::string why_unofficial(const Options& options, const Measurement& measurement, bool optimised_build);

// The benchmark's solve: exactly one F-cycle, over all levels.
bool is_one_f_cycle(const Method& method);

}  // namespace fvmg
