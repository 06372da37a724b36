#include "on_backend.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>

#include "app/values.hpp"
#include "cpu/cpu_backend.hpp"
#include "gpu/gpu_backend.hpp"

namespace fvmg {

Texts combinations(const std::vector<Texts>& lists) {
  Texts joined{""};
  for (const Texts& list : lists) {
    Texts longer;
    for (const std::string& start : joined) {
      for (const std::string& text : list) longer.push_back(start + text);
    }
    joined = longer;
  }
  return joined;
}

Texts words_of(const std::string& command) {
  std::istringstream stream(command);
  return {std::istream_iterator<std::string>(stream), {}};
}

Options options_of(const std::string& command) {
  Options options = read_options(words_of(command));
  options.length = {.warmup = 0, .solves = 1, .seconds = 0};
  return options;
}

void expect_known_values(const KnownValues& row, const Execution& execution, const Machine& machine) {
  Options options = options_of("");
  options.settings = row.settings;
  options.settings.execution = execution;
  const Method& method = row.settings.method;
  const int n = row.settings.domain.n.i;
  SCOPED_TRACE(fmt::format("--n {} --cycle {} --order {} --smoother {} --equation {} --boundary {}", n,
                           name_of(method.cycle), method.order, name_of(method.smoother),
                           name_of(row.settings.equation), to_text(row.settings.domain.boundary)));
  Multigrid solver(options.settings, machine);
  solver.set_problem(Problem::hpgmg);

  Values residuals;
  if (method.cycle == Cycle::f) {
    const Measurement measurement = measure(solver, machine, options);
    ASSERT_EQ(measurement.sizes.size(), 3U);
    for (const SizeRun& run : measurement.sizes) residuals.push_back(run.result.residual);
    EXPECT_NEAR(*measurement.richardson_error(), row.richardson_error, error_tolerance(row.richardson_error));
    EXPECT_NEAR(*measurement.richardson_order(), row.richardson_order, 1e-3);  // its last printed digit
  } else {
    const Result result = solver.shared(solver.solve());
    EXPECT_EQ(result.status, Status::converged);
    ASSERT_EQ(result.iterations, row.cycles);
    residuals = result.history;
  }
  for (std::size_t at = 0; at < row.residuals.size(); ++at) {
    EXPECT_NEAR(residuals[at], row.residuals[at], residual_tolerance(n, row.residuals[at]))
        << "residual " << at;
  }
}

const KnownValues& known_row(int n, int order, Smoother smoother) {
  for (const KnownValues& row : known_values()) {
    const auto& [domain, equation, method, execution] = row.settings;
    const bool benchmark = equation.a == 0 && !domain.periodic(0) && method.cycle == Cycle::f;
    if (benchmark && domain.n.i == n && method.order == order && method.smoother == smoother) return row;
  }
  throw std::out_of_range("there is no such row of known values");
}

Solution plain_solution(Settings settings, const Arrays& arrays) {
  settings.execution = {};
  settings.execution.kernels = Kernels::plain;
  Machine one_core;
  one_core.host = open_cpu(1);
  Multigrid solver(settings, one_core);
  return solve_arrays(solver, arrays);
}

Settings comparable_settings(const std::string& command) {
  Settings settings = options_of(command).settings;
  const LevelPlan last = plan_levels(settings, 1, false).back();
  const Index3 n = last.decomposition.domain().n;
  const int narrowest = std::min({n.i, n.j, n.k});
  if (last.bottom && n.product() > 12) settings.equation.a = 8.0 * narrowest * narrowest;
  return settings;
}

double rounding_allowance(const Settings& settings) {
  return settings.method.precision == Precision::mixed ? 1e-4 : 1e-11;
}

std::string refusal_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

testing::AssertionResult mentions(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "'" << text << "' does not mention '" << part << "'";
}

void OnBackend::SetUp() {
  if (on_gpu() && ranks.max(gpu_support().devices) == 0) GTEST_SKIP() << "no GPU to test on";
}

BackendKind OnBackend::kind() const { return on_gpu() ? gpu_support().kind : BackendKind::cpu; }

const Machine& OnBackend::machine(const Execution& execution) {
  if (!machines_.contains(execution.tile)) {
    Execution here = execution;
    here.backend = kind();
    machines_.emplace(execution.tile, open_machine(here, ranks));
  }
  return machines_.at(execution.tile);
}

Texts OnBackend::tiles() {
  if (!on_gpu()) return {""};
  Texts fitting;
  for (const std::string& tile : gpu_support().tiles) {
    Execution execution;
    execution.tile = tile;
    if (refusal_of([&] { machine(execution); }).empty())
      fitting.push_back(" --cpu-threshold 0 --tile " + tile);
  }
  EXPECT_FALSE(fitting.empty());
  return fitting;
}

Texts OnBackend::thresholds() const {
  return on_gpu() ? combinations({{" --cpu-threshold "}, {"0", "512", "4096", "1000000000"}}) : Texts{""};
}

Texts OnBackend::tiles_and_thresholds() {
  Texts variants = tiles();
  if (on_gpu()) std::ranges::copy(thresholds(), std::back_inserter(variants));
  return variants;
}

std::string OnBackend::next_variant() {
  const Texts variants = tiles_and_thresholds();
  return variants[turns_++ % variants.size()];
}

Measurement OnBackend::measured(const std::string& command) {
  const Options options = options_of(command);
  const Machine& chosen = machine(options.settings.execution);
  Multigrid solver(options.settings, chosen);
  solver.set_problem(options.problem);
  return measure(solver, chosen, options);
}

Result OnBackend::solved(const std::string& command) {
  const Options options = options_of(command);
  Multigrid solver(options.settings, machine(options.settings.execution));
  solver.set_problem(options.problem);
  return solver.shared(solver.solve());
}

void OnBackend::expect_plain_solution(const std::string& command, const Texts& variants, unsigned seed) {
  const Settings common = comparable_settings(command);
  const Domain& domain = common.domain;
  const Arrays arrays = random_arrays(domain, domain.cells(), seed);
  const Solution expected = plain_solution(common, arrays);
  EXPECT_EQ(expected.result.status, Status::completed) << command;

  for (const std::string& variant : variants) {
    SCOPED_TRACE(fmt::format("{}{}, with a = {} and seed {}", command, variant, common.equation.a, seed));
    const Settings settings = comparable_settings(command + variant);
    Multigrid solver(settings, machine(settings.execution));
    const Solution found = solve_arrays(solver, arrays);
    const double allowance = rounding_allowance(settings);
    EXPECT_LT(relative_difference(found.u, expected.u), allowance);
    EXPECT_NEAR(found.result.residual, expected.result.residual, allowance * expected.result.rhs_norm);
    EXPECT_NEAR(found.result.rhs_norm, expected.result.rhs_norm, 1e-14);
  }
}

}  // namespace fvmg
