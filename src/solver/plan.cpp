#include "solver/plan.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "grid/tile_shape.hpp"
#include "solver/level_arrays.hpp"

namespace fvmg {
namespace {

// With less than this for each rank, a level is quicker on fewer ranks.
constexpr std::int64_t least_cpu_share = 8192, least_gpu_share = 65536;
// A smaller level has too few tiles to keep a GPU busy.
constexpr std::int64_t least_tiled_share = 3 << 18;
// On a larger level, loading assembled rows takes longer than applying the stencil does.
constexpr std::int64_t most_assembled_cells = 49152;
// Tiles need rows whose two walls have no cell in common.
constexpr int narrowest_tiled_level = 2 * wall_taps;

bool can_halve(Index3 n, int narrowest) {
  return 2 * halved(n) == n && min(halved(n), uniform(narrowest)) == uniform(narrowest);
}

// The width of each level, finest first, with no limit on their number.
std::vector<Index3> level_widths(const Settings& settings, Index3 n) {
  const int narrowest = settings.method.order == 2 && has_dirichlet_wall(settings.domain) ? 1 : 2;
  std::vector<Index3> widths{n};
  while (can_halve(widths.back(), narrowest)) widths.push_back(halved(widths.back()));
  return widths;
}

std::string to_text(Index3 n) {
  if (n == uniform(n.i)) return std::to_string(n.i);
  return std::to_string(n.i) + "x" + std::to_string(n.j) + "x" + std::to_string(n.k);
}

bool coarsens(const Settings& settings, Index3 n) {
  return level_widths(settings, n).back().product() <= max_bottom_cells;
}

// Rounds to ever larger powers of two, down or up, until the size coarsens far enough.
std::string nearest_sizes(const Settings& settings) {
  std::string sizes;
  for (const bool up : {false, true}) {
    for (int multiple = 2; multiple <= max_width; multiple *= 2) {
      Index3 n;
      for (int axis = 0; axis < 3; ++axis) {
        n = n.with(axis,
                   std::max(2, (settings.domain.n[axis] + (up ? multiple - 1 : 0)) / multiple) * multiple);
      }
      if (!coarsens(settings, n)) continue;
      if (sizes != to_text(n)) sizes += (sizes.empty() ? "" : " and ") + to_text(n);
      break;
    }
  }
  return sizes;
}

void require(bool condition, const std::string& otherwise) {
  if (!condition) throw InputError(otherwise);
}

void check_domain(const Settings& settings) {
  const Domain& domain = settings.domain;
  for (int axis = 0; axis < 3; ++axis) {
    require(
        2 <= domain.n[axis] && domain.n[axis] <= max_width,
        "n must be from 2 to " + std::to_string(max_width) + " along each axis, not " + to_text(domain.n));
    require(domain.periodic(axis) == (domain.boundary[axis][1] == Boundary::periodic),
            "a periodic boundary must be periodic on both faces of its axis");
  }
  if (coarsens(settings, domain.n)) return;
  throw InputError("n = " + to_text(domain.n) + " only coarsens to " +
                   to_text(level_widths(settings, domain.n).back()) +
                   ", and the coarsest level may have at most " + std::to_string(max_bottom_cells) +
                   " cells; the nearest sizes that work are " + nearest_sizes(settings));
}

void check_method(const Method& method) {
  require(method.order == 2 || method.order == 4, "order must be 2 or 4");
  require(1 <= method.sweeps && method.sweeps <= max_sweeps,
          "sweeps must be from 1 to " + std::to_string(max_sweeps));
  require(method.levels.value_or(1) >= 1, "levels must be at least 1");
  require(method.cycles >= 1, "cycles must be at least 1");
  require(method.max_iterations >= 1, "max-iterations must be at least 1");
  require(!method.rtol || (0 < *method.rtol && *method.rtol < 1), "rtol must be between 0 and 1");
}

// Float levels are padded like the double ones, so that one offset serves both.
RowPadding row_padding(const Settings& settings, bool gpu) {
  const int widening = settings.method.precision == Precision::mixed ? 2 : 1;
  // A GPU moves memory in lines of 128 bytes and sectors of 32, and a CPU in lines of 64.
  constexpr int sector = halo_bytes / sizeof(double);
  if (gpu) return {(sector + 2) * widening, sector * widening, 4 * sector * widening, sector};
  return {4 * widening, 8 * widening, 8 * widening};
}

// A level keeps the blocks of the one above while they are of a useful shape and size.
Decomposition decompose(const Settings& settings, const Domain& domain, const LevelPlan& finer) {
  const std::int64_t worthwhile = domain.n.product() / (finer.on_gpu ? least_gpu_share : least_cpu_share);
  const int ranks = static_cast<int>(std::clamp<std::int64_t>(worthwhile, 1, finer.decomposition.ranks()));
  const Decomposition kept = finer.decomposition.coarsened(settings.execution.box);
  return kept.ranks() == ranks && kept.well_shaped() ? kept
                                                     : Decomposition(domain, ranks, settings.execution.box);
}

// Bricks need boxes whose opposite walls have no cell in common. A rank's first box is its smallest.
bool suits_bricks(const Decomposition& blocks) {
  for (int rank = 0; rank < blocks.ranks(); ++rank) {
    if (!Box{{}, blocks.boxes(rank)[0].extent()}.contains(uniform(2 * wall_taps - 1))) return false;
  }
  return true;
}

template <class T>
std::size_t level_bytes(const Settings& settings, const LevelPlan& level, const Layout& layout,
                        int more_fields) {
  const std::size_t field_bytes = 2 * layout.colour_size() * sizeof(T);
  std::size_t bytes = more_fields * field_bytes;
  const auto count_field = [&] {
    bytes += field_bytes;
    return Field<T>{};
  };
  const auto count_array = [&]<class U>(U* /*array*/, std::size_t count) { bytes += count * sizeof(U); };
  LevelArrays<T>().allocate(settings, level, layout, count_field, count_array);
  return bytes;
}

}  // namespace

bool has_dirichlet_wall(const Domain& domain) {
  return std::ranges::any_of(domain.boundary, [](const auto& faces) {
    return faces[0] == Boundary::dirichlet || faces[1] == Boundary::dirichlet;
  });
}

void check_settings(const Settings& settings) {
  check_method(settings.method);
  check_domain(settings);
  const auto [a, b] = settings.equation;
  require(std::isfinite(a) && a >= 0 && std::isfinite(b) && b > 0,
          "the equation needs a finite a >= 0 and b > 0");
  require(settings.execution.box.value_or(min_box) >= min_box,
          "box must be at least " + std::to_string(min_box));
  require(settings.execution.cpu_threshold >= 0, "cpu-threshold must not be negative");
}

std::vector<LevelPlan> plan_levels(const Settings& settings, int ranks, bool gpu) {
  check_settings(settings);
  const Method& method = settings.method;
  const Execution& execution = settings.execution;
  const std::vector<Index3> widths = level_widths(settings, settings.domain.n);
  const std::size_t count = std::min<std::size_t>(widths.size(), method.levels.value_or(max_width));
  const bool smoother_alone = count == 1 && widths.size() > 1;

  const RowPadding padding = row_padding(settings, gpu);

  std::int64_t tiled_from = least_tiled_share;
  std::vector<LevelPlan> levels;
  for (std::size_t depth = 0; depth < count; ++depth) {
    const Domain domain{widths[depth], settings.domain.boundary};
    const bool bottom = depth + 1 == count && !smoother_alone;
    const bool solved_in_one_box = bottom && domain.n.product() <= max_bottom_cells;
    const Decomposition decomposition = solved_in_one_box ? Decomposition(domain, 1, {})
                                        : depth == 0      ? Decomposition(domain, ranks, execution.box)
                                                          : decompose(settings, domain, levels.back());
    const std::int64_t share = domain.n.product() / decomposition.ranks();
    gpu = gpu && share > execution.cpu_threshold;
    // A tile that was asked for by name is used even on a grid too small for it to pay.
    if (depth == 0 && share < least_tiled_share && !execution.tile.empty()) tiled_from = 0;
    const bool tiled = gpu && !bottom && share >= tiled_from && domain.n.i >= narrowest_tiled_level;
    const bool gsrb = method.smoother == Smoother::gsrb;
    const bool tuned = execution.kernels == Kernels::tuned;
    const bool fused = tuned && (gpu ? tiled && (gsrb || method.order == 2) : gsrb && !bottom);
    const bool small_box =
        share <= most_assembled_cells && decomposition.ranks() == 1 && decomposition.boxes(0).count() == 1;
    const bool assembled = gpu && (bottom ? solved_in_one_box : tuned && small_box && !tiled);
    const bool bricks = gpu && tuned && !bottom && !tiled && !assembled && suits_bricks(decomposition);
    const bool hands_over = gpu && fused && method.order == 4 && execution.box;
    levels.push_back({decomposition, gpu, bottom, tiled, fused, assembled, bricks, hands_over, padding});
  }
  return levels;
}

int outer_vector_count(const Method& method) {
  if (method.krylov != Krylov::none) return method.krylov == Krylov::cg ? 4 : 6;
  return method.cycle == Cycle::f && (method.rtol || method.cycles > 1) ? 2 : 0;
}

Route ghost_route(const LevelPlan& level, int order, bool fused) {
  return {level.decomposition, level.decomposition, order / 2 + (fused ? 1 : 0), order / 2, level.hands_over};
}

Bytes memory_needed(const Settings& settings, const std::vector<LevelPlan>& levels, int rank) {
  const Method& method = settings.method;
  const bool mixed = method.precision == Precision::mixed;
  const std::size_t value_bytes = sizeof(double) + (mixed ? sizeof(float) : 0);
  Bytes bytes;
  for (std::size_t depth = 0; depth < levels.size(); ++depth) {
    const LevelPlan& level = levels[depth];
    const Layout layout(level.decomposition, rank, level.padding);
    std::size_t total = level_bytes<double>(settings, level, layout, outer_vector_count(method));
    if (mixed) total += level_bytes<float>(settings, level, layout, 0);
    // The rest are upper estimates: small tables, those of copies, a staged coarse level, and message
    // buffers.
    total += layout.boxes().count() * 96 * sizeof(Copy) * value_bytes / sizeof(double);
    const bool alone = level.decomposition.ranks() == 1;
    const bool staged = depth + 1 < levels.size() &&
                        (!alone || settings.execution.box || level.on_gpu != levels[depth + 1].on_gpu);
    const std::size_t surface = alone ? 0 : layout.block().grown(ghost_depth).size() - layout.block().size();
    const std::size_t buffers = (4 * surface + (staged ? layout.block().size() / 2 : 0)) * value_bytes;
    (level.on_gpu ? bytes.device : bytes.host) += total + buffers;
    if (level.on_gpu) bytes.host += buffers;
  }
  return bytes;
}

LevelSummary summarise(const Settings& settings, const LevelPlan& level) {
  const Decomposition& blocks = level.decomposition;
  const Route route = ghost_route(level, settings.method.order, level.fused);
  const std::int64_t value_bytes =
      settings.method.precision == Precision::mixed ? sizeof(float) : sizeof(double);
  LevelSummary summary{blocks.domain().n, level.on_gpu, 0, blocks.ranks(), blocks.imbalance()};
  for (int rank = 0; rank < blocks.ranks(); ++rank) {
    summary.boxes += blocks.boxes(rank).count();
    for (const Parcel& parcel : incoming_parcels(route, rank)) {
      ++summary.messages;
      summary.message_bytes += parcel.size * value_bytes;
    }
  }
  return summary;
}

}  // namespace fvmg
