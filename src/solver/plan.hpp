// Which levels a solver has, and where each one lives. Plain data: planning allocates no field.
#pragma once

#include <cstdint>
#include <vector>

#include "fvmg/settings.hpp"
#include "grid/copy_plan.hpp"
#include "grid/layout.hpp"
#include "solver/machine.hpp"

namespace fvmg {

constexpr int max_width = 1 << 15;                // cells along one axis
constexpr std::int64_t max_bottom_cells = 32768;  // on the coarsest level
constexpr int min_box = 8;                        // the smallest Execution::box
constexpr int max_sweeps = 1000;

struct LevelPlan {
  Decomposition decomposition;
  bool on_gpu = false;
  bool bottom = false;  // solved by BiCGStab, and not smoothed
  bool tiled = false;   // on a GPU, and large enough for tiles
  bool fused = false;   // two sweeps share one pass, and one deeper exchange
  bool assembled =
      false;            // one small box on a GPU, with a SparseMatrix in place of the stencil and its ghosts
  bool bricks = false;  // on a GPU, and between those two
  bool hands_over = false;  // its kernels fill the ghosts at the ends of other boxes' rows
  RowPadding padding;       // the same on every level
};

// Throws InputError, naming the cause, if no solver can be built for `settings`.
void check_settings(const Settings& settings);

// Finest first. Checks the settings.
std::vector<LevelPlan> plan_levels(const Settings& settings, int ranks, bool gpu);

// The fields that an outer iteration keeps beside a level's own.
int outer_vector_count(const Method& method);
// The ghosts that an exchange fills, for one sweep or for a fused pair.
Route ghost_route(const LevelPlan& level, int order, bool fused);
inline bool needs_row_end_gains(const LevelPlan& level, int order) {
  return order == 4 && level.on_gpu && level.fused && !level.decomposition.domain().periodic(0);
}
bool has_dirichlet_wall(const Domain& domain);

// What a Multigrid allocates on `rank`.
Bytes memory_needed(const Settings& settings, const std::vector<LevelPlan>& levels, int rank);

struct LevelSummary {
  Index3 n;
  bool on_gpu = false;
  std::int64_t boxes = 0;
  int active_ranks = 0;
  double imbalance = 1;       // the busiest rank's cells over the active ranks' mean
  std::int64_t messages = 0;  // in one ghost exchange of the smoother, over all ranks
  std::int64_t message_bytes = 0;
};

// Visits every rank's neighbours, so it takes time in proportion to the rank count.
LevelSummary summarise(const Settings& settings, const LevelPlan& level);

}  // namespace fvmg
