// The printed report.
#include "app/report.hpp"

#include <algorithm>

#include "app/values.hpp"
#include "support.hpp"

namespace fvmg {
namespace {

using testing::ContainsRegex;
using testing::MatchesRegex;

std::vector<std::string> lines_with(const std::string& text, const std::string& word) {
  std::vector<std::string> lines = split(text, '\n');
  std::erase_if(lines, [&](const std::string& line) { return line.find(word) == std::string::npos; });
  return lines;
}

RankPlace place(const std::string& host, int threads, std::vector<int> cores,
                const std::string& bus_id = "") {
  return {host, "a processor", bus_id.empty() ? "" : "a card", bus_id, threads, std::move(cores)};
}

std::string report_of(std::vector<RankPlace> places) {
  mark_conflicts(places);
  return report_ranks(places);
}

// A made-up run that follows every rule.
Record official_record() {
  Record record;
  record.setup.options = options_of("--n 256");
  record.setup.backend = "cpu";
  record.setup.ranks = {place("node", 1, {0})};
  for (const int n : {256, 128, 64}) {
    SizeRun& run = record.measurement.sizes.emplace_back();
    run.n = uniform(n);
    run.timing = {.solves = 120, .total = 60};
  }
  return record;
}

TEST(Report, HasTheLinesThatHarnessesParse) {
  const std::string report = run_fvmg("--backend cpu --n 32 --seconds 0").out;
  EXPECT_THAT(report, testing::StartsWith("HPGMG-FV Benchmark"));
  const std::string rest = "  time=[0-9]+\\.[0-9]{6}  DOF/s=[1-9]\\.[0-9]{3}e\\+[0-9]{2}  MPI=1  OMP=[0-9]+";
  EXPECT_THAT(lines_with(report, "DOF/s="),
              testing::ElementsAre(
                  MatchesRegex("  h=3\\.125000000000000e-02  DOF=3\\.276800000000000e\\+04" + rest),
                  MatchesRegex("  h=6\\.250000000000000e-02  DOF=4\\.096000000000000e\\+03" + rest),
                  MatchesRegex("  h=1\\.250000000000000e-01  DOF=5\\.120000000000000e\\+02" + rest)));
  EXPECT_THAT(report,
              ContainsRegex("\n  h=3\\.125000000000000e-02  \\|\\|error\\|\\|=2\\.7415245[0-9]{8}e-05\n"));
  EXPECT_THAT(report, HasSubstr("\n  order=1.966\n"));
  EXPECT_THAT(report, HasSubstr("32x32x32 to 2x2x2 on cpu"));
  EXPECT_LT(std::ranges::count(report, '\n'), 32);
}

TEST(Report, AGpuRunMarksItsScoresAndCountsItsCopies) {
  Record record = official_record();
  record.setup.backend = "cuda";
  record.measurement.sizes[0].cost = {.launches = 250, .host_device_copies = 2, .host_device_bytes = 8000};
  const std::string report = report_results(record);
  EXPECT_THAT(report, HasSubstr("time=0.500000  DOF/s=3.355e+07  MPI=1  OMP=1  ACC=1\n"));
  EXPECT_THAT(report, HasSubstr("250  2 (8 kB)"));
}

TEST(Report, AnInvalidRunHasNoScore) {
  Record record = official_record();
  record.verdict.faults.push_back({2, false, "something is wrong"});
  EXPECT_THAT(report_results(record), HasSubstr("INVALID"));
  EXPECT_THAT(report_results(record), Not(HasSubstr("DOF/s")));
}

TEST(Report, ShowsTheHistoryAndStaysShortWhenItIsLong) {
  const std::string report = run_fvmg("--n 16 --levels 1 --cycle v --cycles 500 --seconds 0").out;
  EXPECT_THAT(report, HasSubstr("convergence factor 0."));
  EXPECT_THAT(report, HasSubstr("\n   497:"));
  EXPECT_LT(std::ranges::count(report, '\n'), 32);
  EXPECT_DOUBLE_EQ(convergence_factor({Status::converged, 3, 2.0, 0.002, {}}), 0.1);
}

TEST(Report, SaysHowMessagesTravelAndWhy) {
  auto setup = official_record().setup;
  setup.backend = "cuda";
  setup.ranks.push_back(setup.ranks.front());
  setup.gpu_aware_reason = "the library says no";
  EXPECT_THAT(report_setup(setup), HasSubstr("through pinned host buffers (the library says no)"));
}

TEST(Report, PointsOutOversubscribedCores) {
  const std::string bound = report_of({place("a", 16, {0, 1}), place("a", 2, {2, 3})});
  EXPECT_THAT(bound, HasSubstr("a, 16 threads on cores 0-1"));
  EXPECT_THAT(bound, HasSubstr("oversubscribed on 1 of 2 ranks: 0\n"));
  EXPECT_THAT(report_of({place("a", 2, {0, 1}), place("a", 2, {0, 1})}),
              HasSubstr("oversubscribed on 2 of 2"));
  EXPECT_THAT(report_of({place("a", 1, {0, 1}), place("a", 1, {0, 1}), place("b", 2, {0, 1})}),
              Not(HasSubstr("WARNING")));
}

TEST(Report, PointsOutSharedGpus) {
  const std::string report =
      report_of({place("a", 1, {0}, "0000:1b:00.0"), place("b", 1, {0}, "0000:1b:00.0"),
                 place("a", 1, {1}, "0000:1b:00.0"), place("a", 1, {2}, "0000:2c:00.0")});
  EXPECT_THAT(report, HasSubstr("GPU 0000:2c:00.0"));
  EXPECT_THAT(report, HasSubstr("the GPU is shared on 2 of 4 ranks: 0,2\n"));
}

TEST(Report, StaysShortAtTenThousandRanks) {
  std::vector<RankPlace> places;
  for (int rank = 0; rank < 10000; ++rank) {
    places.push_back(place("node" + std::to_string(rank / 4), 1 + rank % 2, {rank % 4}, "0000:1b:00.0"));
  }
  const std::string report = report_of(places);
  EXPECT_THAT(report, HasSubstr("oversubscribed on 5000 of 10000 ranks"));
  EXPECT_LT(report.size(), 1000u);
}

TEST(Official, NeedsAnOptimisedBuild) {
  Record record = official_record();
  EXPECT_EQ(why_unofficial(record.setup.options, record.measurement, true), "");
  EXPECT_THAT(why_unofficial(record.setup.options, record.measurement, false), HasSubstr("not optimised"));
  EXPECT_THAT(report_setup(record.setup), Not(HasSubstr("not optimised")));
  record.setup.optimised = false;
  EXPECT_THAT(report_setup(record.setup), HasSubstr("not optimised"));
}

TEST(Official, NeedsTheBenchmarksMathematicsButNotOneLayout) {
  const Measurement measurement = official_record().measurement;
  for (const std::string option :
       {"--precision mixed", "--order 2", "--sweeps 4", "--smoother chebyshev", "--cycles 2", "--cycle v",
        "--rtol 1e-3", "--levels 4", "--problem constant", "--equation helmholtz", "--boundary periodic",
        "--warmup 0"}) {
    EXPECT_NE(why_unofficial(options_of("--n 256 " + option), measurement, true), "") << option;
  }
  for (const char* size : {"--n 208", "--n 88", "--n 256x256x512"}) {
    EXPECT_NE(why_unofficial(options_of(size), measurement, true), "") << size;
  }
  EXPECT_EQ(why_unofficial(options_of("--n 352 --box 32 --kernels plain"), measurement, true), "");
}

TEST(Official, NeedsTenSolvesAndAMinuteAtEachSize) {
  for (const Timing timing : {Timing{.solves = 9, .total = 90}, Timing{.solves = 1000, .total = 59.9}}) {
    Record record = official_record();
    record.measurement.sizes[2].timing = timing;
    EXPECT_THAT(why_unofficial(record.setup.options, record.measurement, true),
                HasSubstr("10 solves and 60 s"));
  }
}

}  // namespace
}  // namespace fvmg
