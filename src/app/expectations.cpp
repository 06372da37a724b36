#include "app/expectations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "app/known_values.hpp"
#include "app/sizes.hpp"

namespace fvmg {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();
constexpr double jump_contrast = 1000;

int narrowest(Index3 n) { return std::min({n.i, n.j, n.k}); }
int widest(Index3 n) { return std::max({n.i, n.j, n.k}); }

// The cell width over the length, about 1/12, in which the smooth problems vary.
double resolution(Index3 n) { return 12.0 / narrowest(n); }

// The problems repeat with period 1, so a side of any other length cuts them off with a kink or a jump.
bool has_whole_periods(Index3 n) {
  const int period = narrowest(n);
  return n.i % period == 0 && n.j % period == 0 && n.k % period == 0;
}

// Whether `row` is this problem with this smoother. The size, the cycle and the precision may differ.
bool same_operator_and_smoother(const KnownValues& row, const Options& options) {
  const auto& [domain, equation, method, execution] = options.settings;
  return options.problem == Problem::hpgmg && domain.n == uniform(domain.n.i) &&
         domain.boundary == row.settings.domain.boundary && equation.a == row.settings.equation.a &&
         method.order == row.settings.method.order && method.smoother == row.settings.method.smoother &&
         method.sweeps == row.settings.method.sweeps;
}

// Collects the expectations of one run.
class Expectations {
 public:
  Expectations(const Options& options, const Measurement& measurement, const std::vector<double>& norms)
      : options_(options), method_(options.settings.method), sizes_(measurement.sizes), norms_(norms) {}

  void from_method(std::size_t size);
  void from_known_f_cycle(const KnownValues& row, const Measurement& measurement);
  void from_known_v_cycles(const KnownValues& row);
  void from_residual_envelope(const std::vector<KnownValues>& rows, std::size_t size);
  void from_error_envelope(const std::vector<KnownValues>& rows);

  std::vector<Expectation> list;

 private:
  void expect_known(std::size_t size, std::string quantity, double value, double known, double tolerance) {
    list.push_back(
        {size, std::move(quantity), value, known - tolerance, known + tolerance, Basis::known_values});
  }
  void expect_below(std::size_t size, std::string quantity, double value, double most) {
    list.push_back({size, std::move(quantity), value, 0, most, Basis::general_bounds});
  }
  double rounding(std::size_t size) const { return residual_rounding(options_, sizes_[size], norms_[size]); }
  bool converges_like_the_textbook() const;
  double discretisation_error(std::size_t size) const;
  double algebraic_error(std::size_t size) const;

  const Options& options_;
  const Method& method_;
  const std::vector<SizeRun>& sizes_;
  const std::vector<double>& norms_;
};

// Smooth coefficients, enough smoothing, and a coarsest level that the bottom solver can finish.
bool Expectations::converges_like_the_textbook() const {
  Index3 bottom = sizes_.front().n;
  while (2 * halved(bottom) == bottom && narrowest(bottom) >= 4) bottom = halved(bottom);
  return options_.problem != Problem::jump && !method_.levels && method_.sweeps >= Method{}.sweeps &&
         widest(bottom) <= 32;
}

// An upper bound, for one of the smooth problems.
double Expectations::discretisation_error(std::size_t size) const {
  const Index3 n = sizes_[size].n;
  return std::pow(resolution(n), has_whole_periods(n) ? method_.order : 1) * norms_[size];
}

// |u - A^-1 f| <= |A^-1| |f - A u|, and |A^-1| is at most about the square of the longest side.
double Expectations::algebraic_error(std::size_t size) const {
  const SizeRun& run = sizes_[size];
  const double length = static_cast<double>(widest(run.n)) / narrowest(run.n);
  return length * length * (run.result.residual + rounding(size));
}

void Expectations::from_method(std::size_t size) {
  const SizeRun& run = sizes_[size];
  const Result& result = run.result;
  const bool f_is_rounding = narrowest(run.n) <= 2;  // its waves can average to nothing over such cells
  if (method_.rtol) {
    expect_below(size, "the residual", result.residual, *method_.rtol * result.rhs_norm + rounding(size));
  } else if (converges_like_the_textbook() && !f_is_rounding) {
    // A first V-cycle gains less and less on finer grids, in the max norm at a Neumann wall, so it is let
    // off. An F-cycle's starts from an interpolated solution, and gains more and more.
    constexpr double slowest_rate = 0.5;  // the known V-cycles gain a factor of about 10 or more
    const bool f_cycles = method_.cycle == Cycle::f && method_.krylov == Krylov::none;
    const double first = f_cycles && has_whole_periods(run.n) ? std::min(1.0, resolution(run.n) / 2) : 1;
    const double reduction = first * std::pow(slowest_rate, result.iterations - 1);
    expect_below(size, "the residual", result.residual, reduction * result.rhs_norm + rounding(size));
  }

  constexpr int resolved_width = 16;  // a coarser grid says nothing about accuracy
  if (options_.problem == Problem::jump || narrowest(run.n) < resolved_width) return;
  if (run.exact_error) {
    expect_below(size, "the true error", *run.exact_error,
                 discretisation_error(size) + algebraic_error(size));
  }
  if (run.richardson_error) {
    expect_below(size - 1, "the Richardson error", *run.richardson_error,
                 discretisation_error(size) + algebraic_error(size) + algebraic_error(size - 1));
  }
}

void Expectations::from_known_f_cycle(const KnownValues& row, const Measurement& measurement) {
  for (std::size_t size = 0; size < sizes_.size(); ++size) {
    const double known = row.residuals[size];
    expect_known(size, "the residual", sizes_[size].result.residual, known,
                 residual_tolerance(row.settings.domain.n.i, known));
  }
  if (const auto error = measurement.richardson_error()) {
    expect_known(0, "the Richardson error", *error, row.richardson_error,
                 error_tolerance(row.richardson_error));
  }
  if (const auto order = measurement.richardson_order()) {
    constexpr double last_printed_digit = 1e-3;
    expect_known(0, "the Richardson order", *order, row.richardson_order, last_printed_digit);
  }
}

void Expectations::from_known_v_cycles(const KnownValues& row) {
  const Result& result = sizes_.front().result;
  for (std::size_t cycle = 0; cycle < std::min(result.history.size(), row.residuals.size()); ++cycle) {
    const double known = row.residuals[cycle];
    expect_known(0, fmt::format("the residual after cycle {}", cycle + 1), result.history[cycle], known,
                 residual_tolerance(row.settings.domain.n.i, known));
  }
  if (method_.rtol == row.settings.method.rtol)
    expect_known(0, "the cycle count", result.iterations, row.cycles, 0);
}

// Scaled by n^order, the residual of an F-cycle changes slowly with n, so it lies near the range of its two
// known neighbours. Beyond the last known size there is only a ceiling, which lets the residual lose 40% of
// its order: it does fall more slowly than the error.
void Expectations::from_residual_envelope(const std::vector<KnownValues>& rows, std::size_t size) {
  constexpr double margin = 2;
  constexpr int asymptotic_width = 32;
  const int n = sizes_[size].n.i;
  if (n < asymptotic_width) return;

  std::map<int, double> scaled_to_n;  // by the known width
  for (const KnownValues& row : rows) {
    for (int depth = 0; depth < 3; ++depth) {
      const int width = row.settings.domain.n.i >> depth;
      scaled_to_n[width] = row.residuals[depth] * std::pow(static_cast<double>(width) / n, method_.order);
    }
  }
  const auto above = scaled_to_n.lower_bound(n);
  const auto [width_below, below] = *std::prev(scaled_to_n.upper_bound(n));
  double least = 0, most = below * std::pow(static_cast<double>(n) / width_below, 0.4 * method_.order);
  if (above != scaled_to_n.end()) std::tie(least, most) = std::minmax(below, above->second);
  list.push_back({size, "the residual", sizes_[size].result.residual, least / margin - rounding(size),
                  most * margin + rounding(size), Basis::envelope});
}

// The Richardson error tends to C h^order from below, with a C that belongs to the discretisation. A
// smoother's own error can cancel part of it, so there is a floor for GSRB alone, whose error is smallest.
void Expectations::from_error_envelope(const std::vector<KnownValues>& rows) {
  constexpr double margin = 1.5;
  constexpr int asymptotic_width = 64;
  const int n = sizes_.front().n.i;
  if (n < asymptotic_width || sizes_.size() < 2) return;

  const auto scaled_to_n = [&](const KnownValues& row) {
    return row.richardson_error * std::pow(static_cast<double>(row.settings.domain.n.i) / n, method_.order);
  };
  double most = 0;
  for (const KnownValues& row : known_values()) {
    if (row.settings.method.order == method_.order) most = std::max(most, scaled_to_n(row));
  }
  double least = method_.smoother == Smoother::gsrb ? most : 0;
  for (const KnownValues& row : rows) {
    if (row.settings.domain.n.i >= asymptotic_width) least = std::min(least, scaled_to_n(row));
  }
  const double noise = error_tolerance(0) + epsilon * n * n * norms_.front();
  list.push_back({0, "the Richardson error", sizes_[1].richardson_error.value(), least / margin - noise,
                  most * margin + noise, Basis::envelope});
}

}  // namespace

// A u is a sum of terms as large as beta |u| / h^2, whose weights at a wall add up to about 100.
double residual_rounding(const Options& options, const SizeRun& run, double solution_norm) {
  const double beta = options.problem == Problem::jump ? jump_contrast : 1;
  const double width = narrowest(run.n);
  return 100 * epsilon * (beta * width * width * solution_norm + run.result.rhs_norm);
}

std::vector<Expectation> expectations(const Options& options, const Measurement& measurement,
                                      const std::vector<double>& solution_norms) {
  const Method& method = options.settings.method;
  const Index3 n = options.settings.domain.n;
  const bool v_cycles = method.cycle == Cycle::v && method.krylov == Krylov::none && !method.levels;
  Expectations expected(options, measurement, solution_norms);

  std::vector<KnownValues> f_cycle_rows;
  for (const KnownValues& row : known_values()) {
    if (!same_operator_and_smoother(row, options)) continue;
    const bool this_run = row.settings.domain.n == n && method.precision == Precision::full;
    if (row.settings.method.cycle == Cycle::v) {
      if (this_run && v_cycles) expected.from_known_v_cycles(row);
    } else if (is_one_f_cycle(method)) {
      if (this_run) expected.from_known_f_cycle(row, measurement);
      f_cycle_rows.push_back(row);
    }
  }
  // A wider coarsest level leaves more to the bottom solver, and the F-cycle is then a different one.
  const bool envelope = !f_cycle_rows.empty() && is_official_size(n.i);
  if (envelope) expected.from_error_envelope(f_cycle_rows);
  for (std::size_t size = 0; size < measurement.sizes.size(); ++size) {
    if (envelope) expected.from_residual_envelope(f_cycle_rows, size);
    expected.from_method(size);
  }
  return expected.list;
}

}  // namespace fvmg
