#include "app/dry_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/report.hpp"
#include "app/sizes.hpp"
#include "app/values.hpp"
#include "gpu/gpu_backend.hpp"
#include "solver/plan.hpp"

namespace fvmg {
namespace {

BackendKind backend_to_plan_for(BackendKind asked) {
  if (asked != BackendKind::automatic) return asked;
  const GpuSupport support = gpu_support();
  return support.devices > 0 ? support.kind : BackendKind::cpu;
}

std::string describe_backend(const Execution& execution, BackendKind backend) {
  std::string text = fmt::format("Back end  {}, {} kernels", name_of(backend), name_of(execution.kernels));
  if (!execution.tile.empty()) text += ", tile " + execution.tile;
  if (backend != BackendKind::cpu)
    text += fmt::format(", GPU-aware MPI {}", name_of(execution.gpu_aware_mpi));
  return text + "\n";
}

std::string level_table(const Settings& settings, const std::vector<LevelPlan>& levels, BackendKind backend) {
  std::string text = fmt::format("\n{:>5}{:>19}{:>17}{:>6}{:>11}{:>9}{:>9}{:>10}{:>15}\n", "level", "n",
                                 "cells", "on", "boxes", "ranks", "balance", "messages", "bytes");
  for (std::size_t depth = 0; depth < levels.size(); ++depth) {
    const LevelSummary level = summarise(settings, levels[depth]);
    text +=
        fmt::format("{:>5} {:>18} {:>16} {:>5} {:>10} {:>8} {:>8.3f} {:>9} {:>14}\n", depth, to_text(level.n),
                    level.n.product(), name_of(level.on_gpu ? backend : BackendKind::cpu), level.boxes,
                    level.active_ranks, level.imbalance, level.messages, level.message_bytes);
  }
  return text +
         "\nBalance is the busiest rank's cells over the mean. Messages and bytes are those of one ghost\n"
         "exchange, over all ranks.\n\n";
}

// Rank 0 holds every gathered level, and the rank with the largest block the most of the finest.
std::string memory_per_rank(const Settings& settings, const std::vector<LevelPlan>& levels) {
  const Decomposition& finest = levels.front().decomposition;
  int busiest = 0;
  for (int rank = 1; rank < finest.ranks(); ++rank) {
    if (finest.block(rank).size() > finest.block(busiest).size()) busiest = rank;
  }
  const auto amount = [](std::size_t bytes) {
    return fmt::format("{} bytes ({})", bytes, readable_bytes(static_cast<double>(bytes)));
  };
  const Bytes first = memory_needed(settings, levels, 0);
  const Bytes largest = memory_needed(settings, levels, busiest);
  return fmt::format("Memory    per rank: {} on the host, {} on the device\n",
                     amount(std::max(first.host, largest.host)),
                     amount(std::max(first.device, largest.device)));
}

}  // namespace

std::string dry_run(Options options, int ranks) {
  Settings& settings = options.settings;
  const BackendKind backend = backend_to_plan_for(settings.execution.backend);
  const bool gpu = backend != BackendKind::cpu;
  if (!gpu) refuse_gpu_options(options);
  // The plan is for another machine, so this one's memory is no limit.
  settings.domain.n = choose_size(options, ranks, gpu, [](Index3) { return true; });

  const std::vector<LevelPlan> levels = plan_levels(settings, ranks, gpu);
  return fmt::format("Dry run for {} rank{}: nothing is allocated or solved\n\n", ranks,
                     ranks == 1 ? "" : "s") +
         report_options(options) + describe_backend(settings.execution, backend) +
         level_table(settings, levels, backend) + memory_per_rank(settings, levels);
}

}  // namespace fvmg
