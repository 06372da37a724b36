#include "app/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/build_info.hpp"
#include "app/values.hpp"
#include "comm/session.hpp"

namespace fvmg {
namespace {

constexpr std::size_t max_listed = 8;  // ranks, or runs of ranks

std::string line(std::string_view label, std::string_view text) {
  return fmt::format("{:<10}{}\n", label, text);
}

std::string count_of(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

// "0-3,8", of numbers in rising order.
std::string ranges(const std::vector<int>& numbers) {
  std::vector<std::string> runs;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    runs.push_back(first == last ? fmt::to_string(numbers[first])
                                 : fmt::format("{}-{}", numbers[first], numbers[last]));
  }
  if (runs.size() > max_listed) {
    runs.resize(max_listed);
    runs.emplace_back("...");
  }
  return fmt::format("{}", fmt::join(runs, ","));
}

std::string warning(const std::vector<RankPlace>& ranks, bool RankPlace::*affected, std::string_view what) {
  std::vector<int> numbers;
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
    if (ranks[rank].*affected) numbers.push_back(static_cast<int>(rank));
  }
  if (numbers.empty()) return "";
  return line("WARNING",
              fmt::format("{} on {} of {} ranks: {}", what, numbers.size(), ranks.size(), ranges(numbers)));
}

std::string describe_iteration(const Method& method) {
  std::string text = fmt::format("{}-cycle", "FVW"[static_cast<int>(method.cycle)]);
  if (method.levels) text += " on at most " + count_of(*method.levels, "level");
  if (method.krylov != Krylov::none) text = fmt::format("{} with a {}", name_of(method.krylov), text);
  if (!method.rtol) return fmt::format("{}, {}", text, count_of(method.cycles, "iteration"));
  return fmt::format("{}, to {} within {}", text, *method.rtol, count_of(method.max_iterations, "iteration"));
}

std::string describe_backend(const Setup& setup) {
  const Execution& execution = setup.options.settings.execution;
  const RankPlace& first = setup.ranks.front();
  std::string text = fmt::format("{} on {}, {} kernels", setup.backend,
                                 first.gpu.empty() ? first.cpu : first.gpu, name_of(execution.kernels));
  if (!execution.tile.empty()) text += ", tile " + execution.tile;
  if (execution.backend == BackendKind::automatic) text += "; chosen by auto";
  if (!setup.why_no_gpu.empty()) text += fmt::format(" ({})", setup.why_no_gpu);
  return text;
}

std::string describe_card(const CardFacts& card) {
  std::string text = card.runtime;
  if (!card.driver.empty()) text += ", driver " + card.driver;
  text += fmt::format("; up to {} MHz, memory {} MHz", card.clock_mhz, card.memory_clock_mhz);
  if (card.power_cap_watts > 0) text += fmt::format(", capped at {} W", card.power_cap_watts);
  return text;
}

std::string describe_messages(const Setup& setup) {
  if (setup.backend == "cpu") return "in host memory, as the run has no GPU";
  return fmt::format("{} ({})",
                     setup.gpu_aware_mpi ? "straight from device memory" : "through pinned host buffers",
                     setup.gpu_aware_reason);
}

// Neighbouring levels that run in the same place share a line.
std::string report_levels(const Setup& setup) {
  const auto place = [&](const LevelPlan& level) {
    return fmt::format("{}, {}", level.on_gpu ? setup.backend : "cpu",
                       count_of(level.decomposition.ranks(), "rank"));
  };
  const auto size = [](const LevelPlan& level) { return to_text(level.decomposition.domain().n); };
  const std::vector<LevelPlan>& levels = setup.levels;
  std::string text;
  for (std::size_t first = 0, last = 0; first < levels.size(); first = ++last) {
    while (last + 1 < levels.size() && place(levels[last + 1]) == place(levels[first])) ++last;
    const std::string span = size(levels[first]) + (first == last ? "" : " to " + size(levels[last]));
    text += line(first == 0 ? "Levels" : "", fmt::format("{} on {}", span, place(levels[first])));
  }
  return text;
}

std::string describe_memory(const Setup& setup) {
  const auto amount = [&](std::size_t bytes, std::string_view where) {
    return fmt::format("{} of {} memory ({:.1f} bytes a cell)", readable_bytes(static_cast<double>(bytes)),
                       where, setup.per_dof(bytes));
  };
  if (setup.memory.device == 0) return amount(setup.memory.host, "host");
  return amount(setup.memory.device, "device") + ", " + amount(setup.memory.host, "host");
}

// A solve's costs appear only with its score.
std::string report_sizes(const Record& record) {
  const bool costs = record.sweep || record.verdict.valid();
  const bool gpu = record.setup.backend != "cpu";
  std::string text = fmt::format("\n{:>17}{:>11}{:>12}", "cells", "iterations", "residual");
  if (record.setup.options.problem == Problem::exact) text += fmt::format("{:>12}", "true error");
  if (costs) text += fmt::format("{:>8}{:>11}{:>11}{:>11}", "solves", "min s", "max s", "CPU s");
  if (costs && gpu) text += fmt::format("{:>10}  {}", "launches", "host-device copies");
  text += "\n";
  for (std::size_t size = 0; size < record.measurement.sizes.size(); ++size) {
    const SizeRun& run = record.measurement.sizes[size];
    const auto& [timing, cost] = std::tie(run.timing, run.cost);
    text += fmt::format("{:>17}{:>11}{:>12.3e}", to_text(run.n), run.result.iterations, run.result.residual);
    if (run.exact_error) text += fmt::format("{:>12.3e}", *run.exact_error);
    if (record.has_score(size)) {
      text += fmt::format("{:>8}{:>11.3e}{:>11.3e}{:>11.3e}", timing.solves, timing.min, timing.max,
                          cost.cpu_seconds);
    }
    if (record.has_score(size) && gpu) {
      text += fmt::format("{:>10.6g}  {:.6g} ({})", cost.launches, cost.host_device_copies,
                          readable_bytes(cost.host_device_bytes));
    }
    text += "\n";
  }
  return text;
}

std::string report_traffic(const Record& record) {
  if (record.setup.ranks.size() == 1 || !record.has_score(0)) return "";
  const SizeRun& run = record.measurement.sizes.front();
  const Cost& cost = run.cost;
  return fmt::format(
      "\nA rank's solve at {}: {:.6g} reductions, {:.6g} messages ({}) on its node, and {:.6g} ({}) off it\n",
      to_text(run.n), cost.reductions, cost.messages_on_node, readable_bytes(cost.bytes_on_node),
      cost.messages_off_node, readable_bytes(cost.bytes_off_node));
}

std::string report_energy(const Record& record) {
  std::string text;
  for (std::size_t size = 0; size < record.measurement.sizes.size(); ++size) {
    const SizeRun& run = record.measurement.sizes[size];
    if (!run.gpu_watts || !record.has_score(size)) continue;
    text += line(text.empty() ? "Energy" : "",
                 fmt::format("{}: {:.3g} J a solve and {:.3e} DOF/J, at {:.0f} W on the GPUs", to_text(run.n),
                             *run.joules(), *run.dof_per_joule(), *run.gpu_watts));
  }
  return text;
}

std::string report_history(const SizeRun& run) {
  constexpr std::size_t per_line = 8, max_lines = 5;
  const std::vector<double>& history = run.result.history;
  if (history.size() < 2) return "";
  std::string text =
      fmt::format("\nRelative residual after each iteration at {} (convergence factor {:.3g})\n",
                  to_text(run.n), convergence_factor(run.result));
  const std::size_t lines = (history.size() + per_line - 1) / per_line;
  for (std::size_t row = 0; row < lines; ++row) {
    if (row == max_lines - 1 && lines > max_lines) {
      text += "   ...\n";
      row = lines - 1;
    }
    text += fmt::format("{:>6}:", row * per_line + 1);
    for (std::size_t step = row * per_line; step < std::min(history.size(), (row + 1) * per_line); ++step) {
      text += fmt::format("  {:.2e}", history[step] / run.result.rhs_norm);
    }
    text += "\n";
  }
  return text;
}

// The lines of hpgmg-fv, character for character: existing harnesses parse them.
std::string report_scores(const Record& record) {
  const auto spacing = [](Index3 n) { return 1.0 / std::min({n.i, n.j, n.k}); };
  const Measurement& measurement = record.measurement;
  const std::vector<RankPlace>& ranks = record.setup.ranks;
  std::string text = "\n";
  for (std::size_t size = 0; size < measurement.sizes.size(); ++size) {
    if (!record.has_score(size)) continue;
    const SizeRun& run = measurement.sizes[size];
    text +=
        fmt::format("  h={:.15e}  DOF={:.15e}  time={:.6f}  DOF/s={:.3e}  MPI={}  OMP={}{}\n", spacing(run.n),
                    static_cast<double>(run.n.product()), run.timing.mean(), run.dof_per_second(),
                    ranks.size(), ranks.front().threads, record.setup.backend == "cpu" ? "" : "  ACC=1");
  }
  if (const auto error = measurement.richardson_error()) {
    text += fmt::format("\n  h={:.15e}  ||error||={:.15e}\n", spacing(measurement.sizes.front().n), *error);
  }
  if (const auto order = measurement.richardson_order()) text += fmt::format("  order={:.3f}\n", *order);
  return text;
}

std::string report_sweep(const SizeSweep& sweep) {
  std::string text;
  for (const auto& [n, reason] : sweep.skipped) text += line("Skipped", to_text(n) + ": " + reason);
  if (!sweep.peak_dof_per_second) return text;
  const std::string half = sweep.half_peak_dof
                               ? fmt::format("half of it at {:.3e} DOF, a cube of width {:.0f}",
                                             *sweep.half_peak_dof, std::cbrt(*sweep.half_peak_dof))
                               : "the smallest size already reaches half of it";
  return text + line("Peak", fmt::format("{:.3e} DOF/s; {}", *sweep.peak_dof_per_second, half));
}

std::string report_verdict(const Record& record) {
  constexpr const char* by_basis[] = {"within the method's bounds", "in line with HPGMG-FV's at other sizes",
                                      "equal to HPGMG-FV's"};
  if (!record.verdict.valid()) {
    return line("Verdict", record.sweep ? "INVALID, so the sizes that failed have no score"
                                        : "INVALID, so there is no score");
  }
  return line("Verdict", fmt::format("valid: the results are finite, repeatable and {}",
                                     by_basis[static_cast<int>(record.verdict.basis)])) +
         line("Official", record.why_unofficial.empty() ? "yes" : "no: " + record.why_unofficial);
}

}  // namespace

std::string readable_bytes(double bytes) {
  constexpr std::string_view units[] = {"B", "kB", "MB", "GB", "TB", "PB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < std::size(units); ++unit) bytes /= 1000;
  return fmt::format("{:.3g} {}", bytes, units[unit]);
}

double convergence_factor(const Result& result) {
  return std::pow(result.residual / result.rhs_norm, 1.0 / result.iterations);
}

std::string report_options(const Options& options) {
  const auto& [domain, equation, method, execution] = options.settings;
  const RunLength& length = options.length;
  const std::string cells =
      options.sizes ? fmt::format("cubes of width {} to {}", options.sizes->least, options.sizes->most)
                    : fmt::format("{} = {} cells", to_text(domain.n), domain.n.product());
  return line("Problem", fmt::format("{}, {}, {}, {}", name_of(options.problem), name_of(equation),
                                     to_text(domain.boundary), cells)) +
         line("Method", fmt::format("order {}, {} of {}, {}, {} precision", method.order,
                                    count_of(method.sweeps, "sweep"), name_of(method.smoother),
                                    describe_iteration(method), name_of(method.precision))) +
         line("Timing", fmt::format("at each size, {} and then at least {} and {} s",
                                    count_of(length.warmup, "warm-up solve"),
                                    count_of(length.solves, "solve"), length.seconds));
}

std::string report_ranks(const std::vector<RankPlace>& ranks) {
  std::string text;
  for (std::size_t rank = 0; rank < std::min(ranks.size(), max_listed); ++rank) {
    const RankPlace& place = ranks[rank];
    const std::string numa = place.numa_domains.empty() ? "" : ", NUMA " + ranges(place.numa_domains);
    text += line(fmt::format("Rank {}", rank),
                 fmt::format("{}, {} on cores {}{}{}", place.host, count_of(place.threads, "thread"),
                             ranges(place.cores), numa, place.bus_id.empty() ? "" : ", GPU " + place.bus_id));
  }
  if (ranks.size() > max_listed) {
    text += line("", fmt::format("and {} more, which the result file lists", ranks.size() - max_listed));
  }
  return text + warning(ranks, &RankPlace::shares_gpu, "the GPU is shared") +
         warning(ranks, &RankPlace::oversubscribed, "cores are oversubscribed");
}

std::string report_setup(const Setup& setup) {
  const Execution& execution = setup.options.settings.execution;
  std::string text =
      fmt::format("HPGMG-FV Benchmark, as implemented by fvmg {} ({})\n\n", build::version, build::commit);
  text += line("Build", fmt::format("{}, {}", build::type, build::compiler));
  if (!setup.optimised) text += line("WARNING", "this build is not optimised, so its timings mean nothing");
  text += report_options(setup.options);
  text += line("Back end", describe_backend(setup));
  if (setup.backend != "cpu") text += line("GPU", describe_card(setup.ranks.front().card));
  text += line("MPI", fmt::format("{}; {}", mpi_library(), count_of(std::ssize(setup.ranks), "rank")));
  if (setup.ranks.size() > 1 || execution.gpu_aware_mpi != GpuAwareMpi::automatic) {
    text += line("Messages", describe_messages(setup));
  }
  text += report_ranks(setup.ranks);
  if (execution.box) text += line("Boxes", fmt::format("at most {} cells wide", *execution.box));
  if (setup.options.sizes) return text;  // the rest differs from size to size
  return text + report_levels(setup) +
         line("Set-up", fmt::format("{:.3f} s, {}", setup.seconds, describe_memory(setup)));
}

std::string report_results(const Record& record) {
  const std::vector<SizeRun>& sizes = record.measurement.sizes;
  if (sizes.empty())
    return fmt::format("\n{}", line("Verdict", "none: the run was interrupted before a size had finished"));
  const SizeRun& of_interest = sizes.back().result.status == Status::stalled ? sizes.back() : sizes.front();
  const std::string scores = record.sweep || record.verdict.valid() ? report_scores(record) : "";
  return fmt::format("{}{}{}\n{}{}", report_sizes(record) + report_traffic(record),
                     report_history(of_interest) + report_profile(sizes.front(), record.setup), scores,
                     record.sweep ? report_sweep(*record.sweep) : "",
                     report_energy(record) + report_verdict(record));
}

}  // namespace fvmg
