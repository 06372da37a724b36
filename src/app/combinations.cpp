// How options bear on each other. An option that would do nothing is refused, never ignored.
#include <fmt/format.h>

#include "app/options.hpp"

namespace fvmg {
namespace {

// Two ways to say the same thing: the size, and when to stop.
constexpr std::pair<const char*, const char*> alternatives[] = {
    {"n", "log2-box"},           {"n", "boxes-per-rank"},     {"n", "sizes"},
    {"sizes", "log2-box"},       {"sizes", "boxes-per-rank"}, {"cycles", "rtol"},
    {"cycles", "max-iterations"}};

void refuse(const Options& options, const std::string& name, std::string_view why) {
  if (options.given(name)) throw InputError(fmt::format("{} {}", options.origin.at(name), why));
}

void resolve_method(Options& options) {
  Method& method = options.settings.method;
  if (method.krylov != Krylov::none && !options.given("cycle")) method.cycle = Cycle::v;
  const bool iterative = method.cycle != Cycle::f || method.krylov != Krylov::none;
  if (iterative && !method.rtol && !options.given("cycles")) method.rtol = default_rtol;

  if (!method.rtol) refuse(options, "max-iterations", "has no effect without a tolerance; add --rtol");
  if (method.cycle == Cycle::w && method.levels && *method.levels <= 2) {
    refuse(options, "cycle", "w is the same as v with fewer than 3 --levels; use v");
  }
}

void resolve_length(Options& options) {
  if (!options.boxes_per_rank) refuse(options, "log2-box", "needs boxes-per-rank too, as in `fvmg 7 8`");
  if (!options.log2_box) refuse(options, "boxes-per-rank", "needs log2-box too, as in `fvmg 7 8`");
  if (!options.log2_box) return;
  if (!options.given("warmup")) options.length.warmup = official_length.warmup;
  if (!options.given("solves")) options.length.solves = official_length.solves;
  if (!options.given("seconds")) options.length.seconds = official_length.seconds;
}

void check_output(const Options& options) {
  if (options.dry_run) refuse(options, "output", "has no effect with --dry-run, which has no fields");
  if (options.sizes) refuse(options, "output", "writes one problem, and --sizes has many; use --n");
  if (options.output == options.json) refuse(options, "output", "and --json name the same file");
  if (!options.output.ends_with(".vti")) {
    refuse(options, "output", "needs a name that ends in .vti, by which viewers know VTK image data");
  }
}

}  // namespace

void resolve_combinations(Options& options) {
  for (const auto& [one, other] : alternatives) {
    if (!options.given(other)) continue;
    refuse(options, one, fmt::format("and {} exclude each other", options.origin.at(other)));
  }
  resolve_method(options);
  resolve_length(options);
  check_output(options);

  if (options.settings.execution.kernels == Kernels::plain) {
    refuse(options, "tile", "has no effect with --kernels plain, which uses no tiles");
  }
  if (options.dry_run) refuse(options, "json", "has no effect with --dry-run, which has no results");
  if (options.dry_run && options.profile)
    refuse(options, "profile", "has no effect with --dry-run, which solves nothing");
  if (options.dry_run) refuse(options, "sizes", "cannot go with --dry-run, which plans one size; use --n");
  if (!options.dry_run)
    refuse(options, "ranks", "is for --dry-run; start a real run with `mpirun -n P fvmg`");
  if (options.settings.execution.backend == BackendKind::cpu) refuse_gpu_options(options);
}

void refuse_gpu_options(const Options& options) {
  constexpr std::string_view why = "has no effect in a run without a GPU";
  const Execution& asked = options.settings.execution;
  const Execution defaults;
  if (asked.tile != defaults.tile) refuse(options, "tile", why);
  if (asked.cpu_threshold != defaults.cpu_threshold) refuse(options, "cpu-threshold", why);
  if (asked.gpu_aware_mpi != defaults.gpu_aware_mpi) refuse(options, "gpu-aware-mpi", why);
}

bool displaces(const Options& command_line, const std::string& name) {
  for (const auto& [one, other] : alternatives) {
    if (name == one && command_line.given(other)) return true;
    if (name == other && command_line.given(one)) return true;
  }
  return false;
}

}  // namespace fvmg
