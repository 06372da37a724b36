// The verdict's bounds, tried on measurements that have been tampered with.
#include "app/verdict.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "app/known_values.hpp"
#include "support.hpp"

namespace fvmg {
namespace {

using Tampering = std::function<void(Measurement&)>;

// The verdict's faults, one a line.
std::string faults_of(const std::string& command, const Tampering& tamper) {
  const Options options = options_of(command + " --seconds 0");
  const Machine machine = open_machine(options.settings.execution, Communicator());
  Multigrid solver(options.settings, machine);
  solver.set_problem(options.problem);
  Measurement measurement = measure(solver, machine, options);
  tamper(measurement);
  std::string text;
  for (const Fault& fault : judge(solver, options, measurement).faults) text += fault.text + "\n";
  return text;
}

// What the original measured, with its first residual and its error scaled.
bool meets_expectations(const KnownValues& row, Precision precision, double residual_scale,
                        double error_scale) {
  Options options;
  options.settings = row.settings;
  options.settings.method.precision = precision;
  Measurement measurement;
  for (int depth = 0; depth < 3; ++depth) {
    SizeRun& run = measurement.sizes.emplace_back();
    run.n = uniform(row.settings.domain.n.i >> depth);
    run.result = {Status::completed, 1, 1.0, row.residuals[depth] * (depth == 0 ? residual_scale : 1), {}};
  }
  measurement.sizes[1].richardson_error = row.richardson_error * error_scale;
  measurement.sizes[2].richardson_error = row.richardson_error * std::exp2(row.richardson_order);
  return std::ranges::all_of(expectations(options, measurement, {2.5e-3, 2.5e-3, 2.5e-3}), &Expectation::met);
}

TEST(Verdict, KnownValuesAllowRoundingAndNoMore) {
  int rows = 0;
  for (const KnownValues& row : known_values()) {
    if (row.settings.method.cycle != Cycle::f) continue;
    SCOPED_TRACE("row " + std::to_string(++rows));
    EXPECT_TRUE(meets_expectations(row, Precision::full, 1 + 1e-10, 1 - 1e-10));
    EXPECT_FALSE(meets_expectations(row, Precision::full, 1.001, 1));
    EXPECT_FALSE(meets_expectations(row, Precision::full, 1, 1.0001));
  }
  EXPECT_EQ(rows, 97);
}

// Mixed precision has no known values, so it is held to the envelope.
TEST(Verdict, TheEnvelopeAllowsNearMissesAndNoMore) {
  for (const KnownValues& row : known_values()) {
    if (row.settings.method.cycle != Cycle::f || row.settings.domain.n.i < 64) continue;
    EXPECT_TRUE(meets_expectations(row, Precision::mixed, 1.01, 1.01));
    EXPECT_FALSE(meets_expectations(row, Precision::mixed, 2.1, 1));
    EXPECT_FALSE(meets_expectations(row, Precision::mixed, 0.4, 1));
    if (row.settings.method.smoother != Smoother::gsrb) continue;
    EXPECT_FALSE(meets_expectations(row, Precision::mixed, 1, 2.5));
    EXPECT_FALSE(meets_expectations(row, Precision::mixed, 1, 0.4));
  }
}

TEST(Verdict, AnOfficialSizeWithoutKnownValuesIsStillChecked) {
  EXPECT_EQ(faults_of("--n 80", [](Measurement&) {}), "");
  EXPECT_THAT(faults_of("--n 80", [](Measurement& m) { *m.sizes[1].richardson_error *= 2; }),
              HasSubstr("80x80x80: the Richardson error"));
}

TEST(Verdict, ResultsThatChangeAreWrong) {
  EXPECT_THAT(faults_of("--n 20", [](Measurement& m) { m.sizes[1].repeatable = false; }),
              HasSubstr("10x10x10: the result changes from solve to solve"));
  EXPECT_THAT(faults_of("--n 20", [](Measurement& m) { m.sizes[0].fingerprint *= 1 + 1e-15; }),
              HasSubstr("poisoned"));
}

TEST(Verdict, AFixedCountThatDivergesIsNotValid) {
  const auto was_better_before = [](Measurement& m) {
    m.sizes[0].result.history[0] = m.sizes[0].result.residual / 4;
  };
  EXPECT_THAT(faults_of("--n 20 --cycle v --cycles 2", was_better_before), HasSubstr("the solve diverges"));
}

TEST(Verdict, AFixedCountThatMakesTheResidualGrowIsNotValid) {
  const Outcome outcome =
      run_fvmg("--n 22 --problem jump --order 2 --sweeps 1 --cycle w --cycles 25 --seconds 0");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("the solve ended worse than it began"));
  EXPECT_THAT(outcome.out, Not(HasSubstr("DOF/s")));
}

}  // namespace
}  // namespace fvmg
