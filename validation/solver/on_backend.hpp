// The fixture that runs a test on the CPU, and again on a GPU if there is one. A case is written as fvmg's
// own options, so the trace of a failure can be pasted after `fvmg`.
#pragma once

#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "app/benchmark.hpp"
#include "app/known_values.hpp"
#include "arrays.hpp"

// Declares a suite whose tests are named Suite.Test/cpu and Suite.Test/gpu.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define FVMG_ON_EACH_BACKEND(Suite, Fixture)                                                 \
  using Suite = Fixture;                                                                     \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(std::string("cpu"), std::string("gpu")), \
                           [](const auto& test) { return test.param; })
// NOLINTEND(bugprone-macro-parentheses)

namespace fvmg {

using Texts = std::vector<std::string>;

inline const Texts smoothers{" --smoother gsrb", " --smoother chebyshev", " --smoother jacobi",
                             " --smoother l1-jacobi"};
inline const Texts orders{" --order 2", " --order 4"};

// Each way to join one text of each list.
Texts combinations(const std::vector<Texts>& lists);
// `command` holds the arguments, between spaces.
Texts words_of(const std::string& command);
// For one solve at each size.
Options options_of(const std::string& command);

// Holds an F-cycle's three sizes, or V-cycles' history, to the values that the original prints.
void expect_known_values(const KnownValues& row, const Execution& execution, const Machine& machine);
// Of one F-cycle on the benchmark's problem.
const KnownValues& known_row(int n, int order, Smoother smoother);

// One-box plain kernels on one core: what every other way to run is compared with.
Solution plain_solution(Settings settings, const Arrays& arrays);
// The options' settings. With a wide coarsest level they get a mass term that rules that level, since many
// steps of BiCGStab would magnify rounding until no two ways to run agreed.
Settings comparable_settings(const std::string& command);
// The largest relative difference between two such ways that rounding explains.
double rounding_allowance(const Settings& settings);

// The text of the InputError that `work` throws; empty if it throws none.
std::string refusal_of(const std::function<void()>& work);
testing::AssertionResult mentions(const std::string& text, const std::string& part);

class OnBackend : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;

  bool on_gpu() const { return GetParam() == "gpu"; }
  BackendKind kind() const;
  const Machine& machine(const Execution& execution = {});

  // The options for each tile shape that fits the GPU, which then serves small levels too. On a CPU, these
  // lists hold one empty text.
  Texts tiles();
  // From no level on the CPU to all of them.
  Texts thresholds() const;
  Texts tiles_and_thresholds();
  // The next of tiles_and_thresholds(), for loops that would take too long with all of them.
  std::string next_variant();

  // These solve the built-in problem that `command` names: at its three sizes, and at the largest.
  Measurement measured(const std::string& command);
  Result solved(const std::string& command);
  // On one rank. Solves seeded random data with each of `variants` added to `command`. The whole solution
  // must be plain_solution()'s.
  void expect_plain_solution(const std::string& command, const Texts& variants, unsigned seed);

  Communicator ranks;

 private:
  std::map<std::string, Machine> machines_;  // by tile
  std::size_t turns_ = 0;
};

}  // namespace fvmg
