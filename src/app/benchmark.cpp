#include "app/benchmark.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ctime>

#include "app/interrupt.hpp"
#include "app/power_meter.hpp"
#include "app/sizes.hpp"
#include "app/stopwatch.hpp"
#include "app/values.hpp"

namespace fvmg {
namespace {

constexpr std::size_t official_sizes = 3;
// A sweep scores only the finest level of each problem, and solves the next two for the verdict.
constexpr RunLength one_solve{.warmup = 0, .solves = 1, .seconds = 0};
constexpr double least_metered_seconds = 1;          // a card's counter of energy moves ten times a second
constexpr std::size_t max_median_samples = 1 << 20;  // a tiny grid is solved 10^5 times a second

// A running account of this rank's costs, from which a span of solves takes the difference.
Cost cost_so_far(const Machine& machine) {
  const Counters counters = machine.main_backend().counters();
  const Traffic traffic = machine.ranks.traffic();
  const auto real = [](auto count) { return static_cast<double>(count); };
  return {.cpu_seconds = real(std::clock()) / CLOCKS_PER_SEC,
          .launches = real(counters.launches),
          .host_device_copies = real(counters.host_device_copies),
          .host_device_bytes = real(counters.host_device_bytes),
          .reductions = real(traffic.reductions),
          .messages_on_node = real(traffic.on_node.messages),
          .bytes_on_node = real(traffic.on_node.bytes),
          .messages_off_node = real(traffic.off_node.messages),
          .bytes_off_node = real(traffic.off_node.bytes)};
}

// Solves the selected level again and again, keeping the accounts of a SizeRun.
class Solves {
 public:
  Solves(Multigrid& solver, const Machine& machine, SizeRun& run)
      : solver_(solver), machine_(machine), run_(run) {}

  // Only solve() is on the clock: the barrier, the vote and the checks are not. The vote gives every rank
  // the slowest rank's time, so they all count the same seconds and stop together.
  void solve_once() {
    const Communicator& ranks = machine_.ranks;
    ranks.barrier();
    const Cost before = cost_so_far(machine_);
    const Stopwatch stopwatch;
    const Result result = solver_.solve();
    const double seconds = stopwatch.seconds();
    add_cost(before, cost_so_far(machine_));
    add_time(ranks.max(seconds));

    if (first_) {
      run_.result = solver_.shared(result);
      run_.fingerprint = solver_.solution_fingerprint();
      first_ = false;
    } else if (result.residual != run_.result.residual) {
      run_.repeatable = false;
    }
  }

  void forget_warmup() {
    run_.timing = {};
    run_.cost = {};
    times_.clear();
  }

  void finish() {
    const Communicator& ranks = machine_.ranks;
    ranks.broadcast_values(&run_.repeatable);
    if (solver_.solution_fingerprint() != run_.fingerprint) run_.repeatable = false;

    std::ranges::sort(times_);
    run_.timing.median = (times_[(times_.size() - 1) / 2] + times_[times_.size() / 2]) / 2;
    const double shares = static_cast<double>(run_.timing.solves) * ranks.size();
    for (const auto part : cost_parts) run_.cost.*part = ranks.sum(run_.cost.*part) / shares;
  }

 private:
  static constexpr double Cost::*cost_parts[] = {
      &Cost::cpu_seconds,       &Cost::launches,          &Cost::host_device_copies,
      &Cost::host_device_bytes, &Cost::reductions,        &Cost::messages_on_node,
      &Cost::bytes_on_node,     &Cost::messages_off_node, &Cost::bytes_off_node};

  void add_cost(const Cost& before, const Cost& after) {
    for (const auto part : cost_parts) run_.cost.*part += after.*part - before.*part;
  }

  void add_time(double seconds) {
    Timing& timing = run_.timing;
    timing.min = timing.solves == 0 ? seconds : std::min(timing.min, seconds);
    timing.max = std::max(timing.max, seconds);
    timing.total += seconds;
    ++timing.solves;
    if (times_.size() < max_median_samples) times_.push_back(seconds);
  }

  Multigrid& solver_;
  const Machine& machine_;
  SizeRun& run_;
  std::vector<double> times_;
  bool first_ = true;
};

// Nothing, if the run is interrupted.
std::optional<SizeRun> time_selected_level(Multigrid& solver, const Machine& machine, Index3 n,
                                           RunLength length, Progress& progress) {
  SizeRun run;
  run.n = n;
  Solves solves(solver, machine, run);
  const Timing& timing = run.timing;
  const auto stalled = [&] { return run.result.status == Status::stalled; };
  const auto solve_until = [&](std::string_view kind, int count, double seconds) {
    while ((timing.solves < count || timing.total < seconds) && !stalled()) {
      if (timing.solves == 0 || progress.due()) {
        progress.show(fmt::format("{}: {} solve {}, after {:.0f} s (at least {} and {} s)", to_text(n), kind,
                                  timing.solves + 1, timing.total, count, seconds));
      }
      if (interrupted(machine.ranks)) return false;
      solves.solve_once();
    }
    return true;
  };

  if (!solve_until("warm-up", length.warmup, 0)) return std::nullopt;
  if (!stalled()) solves.forget_warmup();
  const PowerMeter meter(machine);
  if (!solve_until("timed", length.solves, length.seconds)) return std::nullopt;
  if (timing.total >= least_metered_seconds) run.gpu_watts = meter.watts();
  solves.finish();
  return run;
}

}  // namespace

Measurement measure(Multigrid& solver, const Machine& machine, const Options& options, Progress progress) {
  // --levels counts from the finest level, so a smaller size would be a different method.
  const std::size_t sizes =
      options.settings.method.levels ? 1 : std::min(official_sizes, solver.plan().size());

  Measurement measurement;
  for (std::size_t depth = 0; depth < sizes; ++depth) {
    solver.select_level(static_cast<int>(depth));
    const RunLength length = options.sizes && depth > 0 ? one_solve : options.length;
    const Index3 n = solver.plan()[depth].decomposition.domain().n;
    const std::optional<SizeRun> timed = time_selected_level(solver, machine, n, length, progress);
    measurement.complete = timed.has_value();
    if (!timed) break;
    SizeRun& run = measurement.sizes.emplace_back(*timed);
    if (run.result.status == Status::stalled) break;
    if (options.problem == Problem::exact) run.exact_error = solver.exact_error();
    if (depth > 0) run.richardson_error = solver.richardson_error();
  }
  return measurement;
}

std::optional<double> Measurement::richardson_error() const {
  return sizes.size() > 1 ? sizes[1].richardson_error : std::nullopt;
}

std::optional<double> Measurement::richardson_order() const {
  if (sizes.size() < 3 || !sizes[2].richardson_error) return std::nullopt;
  return std::log2(*sizes[2].richardson_error / *sizes[1].richardson_error);
}

std::string why_unofficial(const Options& options, const Measurement& measurement, bool optimised_build) {
  const auto& [domain, equation, method, execution] = options.settings;
  const Method rules;
  const auto long_enough = [](const SizeRun& run) {
    return run.timing.solves >= official_length.solves && run.timing.total >= official_length.seconds;
  };

  if (!measurement.complete) return std::string(interrupted_run);
  if (!optimised_build) return "the build is not optimised";
  if (options.sizes) return "it is a sweep, and not the benchmark's three sizes";
  if (method.precision != rules.precision) return "it uses mixed precision";
  if (options.problem != Problem::hpgmg || equation.a != Equation{}.a ||
      domain.boundary != Domain{}.boundary) {
    return "the problem is not the benchmark's";
  }
  if (method.order != rules.order || method.smoother != rules.smoother || method.sweeps != rules.sweeps ||
      !is_one_f_cycle(method)) {
    return "the method is not one order-4 F-cycle with 6 GSRB sweeps";
  }
  if (domain.n != uniform(domain.n.i) || !is_official_size(domain.n.i)) {
    return "the grid is not a cube of width C 2^k, with odd C <= 11 and k >= 4";
  }
  if (options.length.warmup == 0 || measurement.sizes.size() < official_sizes ||
      !std::ranges::all_of(measurement.sizes, long_enough)) {
    return "each size needs a warm-up, 10 solves and 60 s, as `fvmg 7 8` gives";
  }
  return "";
}

bool is_one_f_cycle(const Method& method) {
  return method.cycle == Cycle::f && method.cycles == 1 && !method.rtol && !method.levels &&
         method.krylov == Krylov::none;
}

}  // namespace fvmg
