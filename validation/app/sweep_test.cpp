// --sizes
#include "app/sweep.hpp"

#include <cmath>
#include <map>

#include "app/report.hpp"
#include "app/result_file.hpp"
#include "app/sizes.hpp"
#include "support.hpp"

namespace fvmg {
namespace {

// A made-up problem that is solved at `rate` DOF/s.
Record problem_at(Index3 n, double rate) {
  Record record;
  record.setup.backend = "cpu";
  record.setup.ranks.emplace_back();
  SizeRun& run = record.measurement.sizes.emplace_back();
  run.n = n;
  run.timing = {.solves = 1, .total = static_cast<double>(n.product()) / rate};
  return record;
}

TEST(Sweep, TakesTheOfficialSizesBetweenPowersOfTwo) {
  EXPECT_THAT(official_sizes_in({100, 256}), testing::ElementsAre(112, 128, 144, 160, 176, 192, 224, 256));
}

TEST(Sweep, EachSizeIsItsOwnProblemLargestFirst) {
  const Json json = result_of("--sizes 16:48 --solves 2 --seconds 0");
  EXPECT_EQ(json.at("options").at("sizes"), Json::array({16, 48}));
  EXPECT_EQ(json.at("valid"), true);
  EXPECT_EQ(json.at("sweep").at("skipped"), Json::array());
  ASSERT_EQ(json.at("results").size(), 3u);
  int n = 48;
  double peak = 0;
  for (const Json& size : json.at("results")) {
    const Json alone = result_of("--seconds 0 --n " + std::to_string(n));
    EXPECT_EQ(size.at("residual"), alone.at("results").at(0).at("residual"));
    EXPECT_EQ(size.at("solves"), 2);
    EXPECT_TRUE(alone.at("sweep").is_null() && alone.at("options").at("sizes").is_null());
    peak = std::max(peak, size.at("dof_per_s").get<double>());
    n -= 16;
  }
  EXPECT_EQ(json.at("sweep").at("peak_dof_per_s"), peak);
}

TEST(Sweep, HalfThePeakIsInterpolatedAndNeverExtrapolated) {
  const std::map<int, double> rates{{16, 20}, {32, 80}, {48, 100}, {64, 90}};
  const auto run_size = [&](Index3 n) { return problem_at(n, rates.at(n.i)); };
  const SizeSweep sweep = *run_sweep({16, 64}, run_size).sweep;
  EXPECT_DOUBLE_EQ(*sweep.peak_dof_per_second, 100);
  EXPECT_NEAR(*sweep.half_peak_dof, std::pow(16 * 32, 1.5), 1e-6);
  EXPECT_FALSE(run_sweep({32, 64}, run_size).sweep->half_peak_dof);
}

TEST(Sweep, SizesThatDoNotFitAreSkippedWithALine) {
  const Record record = run_sweep({16, 48}, [](Index3 n) {
    if (n.i > 32) throw InputError("no room");
    return problem_at(n, 1);
  });
  EXPECT_EQ(record.measurement.sizes.size(), 2u);
  EXPECT_THAT(report_results(record), HasSubstr("Skipped   48x48x48: no room\n"));
  EXPECT_EQ(Json::parse(result_json(record)).at("sweep").at("skipped"),
            Json::parse(R"([{"n": [48, 48, 48], "reason": "no room"}])"));
  expect_refusal("--sizes 16384:32768", "no size can run; at 16384x16384x16384, the problem needs");
}

TEST(Sweep, AFaultCostsOnlyItsOwnSizeTheScore) {
  const Record record = run_sweep({16, 32}, [](Index3 n) {
    Record problem = problem_at(n, n.i);
    if (n.i == 32) problem.verdict.faults.push_back({1, false, "16x16x16: wrong"});
    return problem;
  });
  EXPECT_FALSE(record.verdict.valid());
  EXPECT_EQ(record.verdict.faults.at(0).text, "32x32x32, at its level 16x16x16: wrong");
  EXPECT_DOUBLE_EQ(*record.sweep->peak_dof_per_second, 16);
  EXPECT_THAT(report_results(record), HasSubstr("DOF/s=1.600e+01"));
  EXPECT_THAT(report_results(record), Not(HasSubstr("DOF/s=3.200e+01")));
}

TEST(Sweep, GoesOnPastAStall) {
  const Json json = result_of("--sizes 16:32 --rtol 1e-30", exit_failed);
  EXPECT_EQ(json.at("results").at(0).at("status"), "stalled");
  EXPECT_EQ(json.at("results").at(1).at("status"), "stalled");
  EXPECT_TRUE(json.at("sweep").at("peak_dof_per_s").is_null());
}

TEST(Sweep, BadRangesAndCombinationsAreRefused) {
  for (const std::string rest : {"32", "32:", ":32", "64:32", "0:32", "16:32:48", "a:b", "16:99999",
                                 "16:32 --n 16", "16:32 4 1", "16:32 --dry-run"}) {
    expect_refusal("--sizes " + rest, "--sizes");
  }
  expect_refusal("--sizes 33:47", "the next is 48");
}

}  // namespace
}  // namespace fvmg
