#include "app/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/values.hpp"

namespace fvmg {
namespace {

constexpr double max_ghost_error = 1e-10;  // rounding gives about 1e-14, and a wrong formula about 1

// Why the solve did not get where it was asked to; empty if it did.
std::string why_stalled(const Method& method, const Result& result, double rounding) {
  // A red sweep can double the residual of the black cells, so growth up to there is not divergence.
  constexpr double harmless_growth = 3;
  const double relative = result.residual / result.rhs_norm;
  const std::string progress =
      fmt::format("at a relative residual of {:.2e}, after iteration {}", relative, result.iterations);

  if (result.status == Status::converged) return "";
  if (!std::isfinite(result.residual)) return "the residual is not finite";
  const auto grew_from = [&](double earlier) {
    return result.residual > harmless_growth * earlier + rounding;
  };
  // The max norm of a Krylov method's residual rises and falls on its way down.
  if (method.krylov == Krylov::none && grew_from(std::ranges::min(result.history))) {
    return "the solve diverges, and ended " + progress;
  }
  if (grew_from(result.rhs_norm)) return "the solve ended worse than it began, " + progress;
  if (result.status == Status::completed) return "";
  if (!method.rtol) return "the solve broke down " + progress;
  if (result.iterations >= method.max_iterations) {
    return fmt::format("the solve met --max-iterations {}, short of --rtol {}", progress, *method.rtol);
  }
  return fmt::format("the solve stalled {}, short of --rtol {}{}", progress, *method.rtol,
                     result.residual <= rounding ? "; rounding allows no better" : "");
}

class Judge {
 public:
  Judge(Multigrid& solver, const Options& options, const Measurement& measurement)
      : solver_(solver), options_(options), measurement_(measurement) {}

  Verdict verdict() {
    for (std::size_t size = 0; size < measurement_.sizes.size(); ++size) solve_again(size);
    // Comparing the numbers of a solve that has already failed would only repeat the news.
    if (verdict_.valid()) compare_with_expectations();
    check_ghosts();
    return verdict_;
  }

 private:
  void solve_again(std::size_t size) {
    const SizeRun& run = measurement_.sizes[size];
    solver_.select_level(static_cast<int>(size));
    // NaN in every work array: whatever a solve reads before writing it now reaches the result.
    solver_.poison();
    const Result again = solver_.shared(solver_.solve());
    const double fingerprint = solver_.solution_fingerprint();
    solution_norms_.push_back(solver_.solution_norm());
    const double rounding = residual_rounding(options_, run, solution_norms_.back());

    const std::string stall = why_stalled(options_.settings.method, run.result, rounding);
    if (!stall.empty()) return add_fault(size, stall, true);
    if (!std::isfinite(run.fingerprint) || !std::isfinite(run.result.rhs_norm)) {
      return add_fault(size, "the solution or the right-hand side is not finite");
    }
    if (!run.repeatable) return add_fault(size, "the result changes from solve to solve");
    if (again.residual != run.result.residual || fingerprint != run.fingerprint) {
      return add_fault(size, "the result changes when the work arrays are poisoned");
    }
    const double plain = solver_.plain_residual();
    if (!(std::abs(plain - again.residual) <= rounding)) {
      add_fault(size, fmt::format("the residual is {:.9e}, but {:.9e} by the plain kernels", again.residual,
                                  plain));
    }
  }

  void compare_with_expectations() {
    for (const Expectation& expected : expectations(options_, measurement_, solution_norms_)) {
      verdict_.basis = std::max(verdict_.basis, expected.basis);
      const auto of_this_size = [&](const Fault& fault) { return fault.size == expected.size; };
      if (expected.met() || std::ranges::any_of(verdict_.faults, of_this_size)) continue;
      add_fault(
          expected.size,
          expected.basis == Basis::known_values
              ? fmt::format("{} is {:.13g}, where HPGMG-FV gives {:.13g}", expected.quantity, expected.value,
                            (expected.least + expected.most) / 2)
              : fmt::format("{} is {:.3e}, outside the range {:.3e} to {:.3e} of a correct solver",
                            expected.quantity, expected.value, std::max(expected.least, 0.0), expected.most));
    }
  }

  // A wrong wall formula is still a consistent linear system, which every check of the residual accepts.
  void check_ghosts() {
    solver_.select_level(0);
    const double error = solver_.ghost_error();
    if (!(error <= max_ghost_error)) {
      add_fault(0, fmt::format("the ghost cells of a polynomial are off by {:.2e}", error));
    }
  }

  void add_fault(std::size_t size, const std::string& text, bool stall = false) {
    verdict_.faults.push_back(
        {size, stall, fmt::format("{}: {}", to_text(measurement_.sizes[size].n), text)});
  }

  Multigrid& solver_;
  const Options& options_;
  const Measurement& measurement_;
  std::vector<double> solution_norms_;
  Verdict verdict_;
};

}  // namespace

Verdict judge(Multigrid& solver, const Options& options, const Measurement& measurement) {
  if (measurement.sizes.empty()) return {};
  return Judge(solver, options, measurement).verdict();
}

}  // namespace fvmg
