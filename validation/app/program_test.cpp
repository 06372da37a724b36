// Whole runs, seen through the exit status and the result file.
#include "app/program.hpp"

#include <sys/resource.h>

#include <csignal>
#include <set>
#include <sstream>

#include "app/build_info.hpp"
#include "gpu/gpu_backend.hpp"
#include "support.hpp"

namespace fvmg {
namespace {

TEST(ResultFile, DescribesThreeSizesLargestFirst) {
  const Json json = result_of("--n 32 --solves 3 --seconds 0");
  EXPECT_EQ(json.at("schema"), 1);
  EXPECT_EQ(json.at("valid"), true);
  EXPECT_EQ(json.at("official"), false);
  EXPECT_EQ(json.at("verdict").at("basis"), "known values");
  EXPECT_EQ(json.at("build").at("version"), build::version);
  EXPECT_EQ(json.at("options").at("n"), Json::array({32, 32, 32}));
  EXPECT_NE(json.at("options").at("backend"), "auto");
  EXPECT_EQ(json.at("ranks").size(), 1u);
  EXPECT_EQ(json.at("levels").size(), 5u);
  EXPECT_GT(json.at("setup").at("bytes_per_dof"), 5 * sizeof(double));
  EXPECT_NEAR(json.at("richardson").at("error"), 2.741524561805046e-05, 1e-13);
  EXPECT_NEAR(json.at("richardson").at("order"), 1.966, 1e-3);

  ASSERT_EQ(json.at("results").size(), 3u);
  int n = 32;
  for (const Json& size : json.at("results")) {
    const Json& seconds = size.at("seconds");
    EXPECT_EQ(size.at("n"), Json::array({n, n, n}));
    EXPECT_EQ(size.at("dof"), n * n * n);
    EXPECT_EQ(size.at("solves"), 3);
    EXPECT_EQ(size.at("iterations"), 1);
    EXPECT_EQ(size.at("status"), "completed");
    EXPECT_LE(seconds.at("min"), seconds.at("median"));
    EXPECT_LE(seconds.at("median"), seconds.at("max"));
    EXPECT_DOUBLE_EQ(size.at("dof_per_s"), n * n * n / seconds.at("mean").get<double>());
    n /= 2;
  }
}

TEST(ResultFile, AndTheManualHaveEveryOptionThatHelpLists) {
  const Json options = result_of("--n 16 --seconds 0").at("options");
  const std::string manual = contents(source_folder / "docs/options.md");
  std::set<std::string> listed;
  std::istringstream help(run_fvmg("--help").out);
  for (std::string line; std::getline(help, line);) {
    const std::size_t dashes = line.find_first_not_of(' ');
    if (dashes > 10 || line.compare(dashes, 2, "--") != 0) continue;
    listed.insert(line.substr(dashes + 2, line.find(' ', dashes) - dashes - 2));
  }
  EXPECT_GE(listed.size(), 27u);
  for (const std::string& name : listed) {
    EXPECT_THAT(manual, HasSubstr("`--" + name + "`"));
    EXPECT_TRUE(options.contains(name) || name == "version" || name == "help") << name;
  }
}

TEST(ResultFile, HasEveryKeyInTheManual) {
  const std::string manual = contents(source_folder / "docs/results.md");
  const Json json = result_of("--n 16 --seconds 0");
  for (const Json& object : {json, json.at("verdict"), json.at("build"), json.at("setup"),
                             json.at("ranks").at(0), json.at("levels").at(0), json.at("results").at(0)}) {
    for (const auto& entry : object.items()) EXPECT_THAT(manual, HasSubstr("`" + entry.key() + "`"));
  }
}

TEST(ResultFile, AnUnwritablePathIsRefusedBeforeTheRun) {
  const Scratch scratch;
  expect_refusal("--n 16 --json " + scratch.path("absent/result.json"), "--json");
  expect_refusal("--n 16 --json " + scratch.path(""), "--json");
}

// `flag` names a file that cannot be written to its end.
void expect_earlier_file_survives(const std::string& flag, const std::string& name) {
  const Scratch scratch;
  const std::string path = scratch.write(name, "earlier");
  // A limit on the size of files makes a write fail part of the way, as a full disk does.
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{100, usual.rlim_max};
  const auto usual_handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  EXPECT_THROW(run_fvmg("--backend cpu --n 16 --seconds 0 " + flag + " " + path), std::system_error);
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, usual_handler);

  EXPECT_EQ(contents(path), "earlier");
  EXPECT_EQ(scratch.file_count(), 1);
}

TEST(ResultFile, AFullDiskLeavesTheEarlierFileWhole) {
  expect_earlier_file_survives("--json", "result.json");
}

TEST(FieldFile, AFullDiskLeavesTheEarlierFileWhole) {
  expect_earlier_file_survives("--output", "fields.vti");
}

TEST(FieldFile, BadPathsAndCombinationsAreRefusedBeforeTheRun) {
  const Scratch scratch;
  const std::string output = "--output " + scratch.path("fields.vti");
  expect_refusal("--output " + scratch.path("absent/fields.vti"), "--output: cannot write");
  expect_refusal("--output " + scratch.path("fields.h5"), "ends in .vti");
  expect_refusal(output + " --json " + scratch.path("fields.vti"), "the same file");
  expect_refusal(output + " --sizes 16:32", "--sizes has many");
  expect_refusal(output + " --dry-run", "--dry-run");
  EXPECT_EQ(scratch.file_count(), 0);
}

TEST(Protocol, TheTimedSolvesThemselvesAddUpToTheSecondsAskedFor) {
  const Json json = result_of("--n 16 --warmup 3 --solves 2 --seconds 0.05");
  for (const Json& size : json.at("results")) {
    const double span = size.at("solves").get<double>() * size.at("seconds").at("mean").get<double>();
    EXPECT_GE(span * (1 + 1e-12), 0.05);
    EXPECT_GE(size.at("solves"), 2);
  }
  EXPECT_GT(json.at("results").at(0).at("cpu_seconds"), 0);
}

TEST(Protocol, ShallowHierarchiesHaveFewerSizes) {
  EXPECT_EQ(result_of("--n 10 --seconds 0").at("results").size(), 2u);
  const Json smoother_alone = result_of("--n 16 --levels 1 --seconds 0");
  EXPECT_EQ(smoother_alone.at("results").size(), 1u);
  EXPECT_TRUE(smoother_alone.at("richardson").at("error").is_null());
}

TEST(Protocol, AnUnreachableToleranceStopsSoonAndSaysHowFarItGot) {
  const std::string command = "--n 32 --cycle v --rtol 1e-30 --max-iterations 1000 --seconds 100";
  const Json json = result_of(command, exit_failed);
  ASSERT_EQ(json.at("results").size(), 1u);
  const Json& size = json.at("results").at(0);
  EXPECT_EQ(json.at("valid"), false);
  EXPECT_EQ(size.at("status"), "stalled");
  EXPECT_EQ(size.at("solves"), 1);
  EXPECT_LT(size.at("iterations"), 30);
  EXPECT_LT(size.at("residual"), 1e-12);
  EXPECT_TRUE(size.at("dof_per_s").is_null());

  const Outcome outcome = run_fvmg(command);
  EXPECT_THAT(outcome.err, HasSubstr("stalled at a relative residual of"));
  EXPECT_THAT(outcome.out, Not(HasSubstr("DOF/s")));
}

TEST(Protocol, TheExactProblemReportsItsTrueError) {
  const Json sizes =
      result_of("--n 64 --problem exact --order 2 --cycle v --rtol 1e-7 --seconds 0").at("results");
  EXPECT_EQ(sizes.at(0).at("status"), "converged");
  EXPECT_EQ(sizes.at(0).at("history").size(), sizes.at(0).at("iterations"));
  EXPECT_NEAR(sizes.at(1).at("true_error").get<double>() / sizes.at(0).at("true_error").get<double>(), 4,
              0.5);
}

TEST(Program, EveryMathematicalOptionChangesTheResidual) {
  std::set<double> residuals;
  for (const std::string option : {"",
                                   "--problem exact",
                                   "--problem constant",
                                   "--order 2",
                                   "--equation helmholtz",
                                   "--boundary periodic",
                                   "--boundary neumann",
                                   "--smoother chebyshev",
                                   "--smoother jacobi",
                                   "--smoother l1-jacobi",
                                   "--sweeps 4",
                                   "--levels 2",
                                   "--cycles 2",
                                   "--rtol 1e-8",
                                   "--precision mixed",
                                   "--cycle v --cycles 2",
                                   "--cycle w --cycles 2",
                                   "--krylov cg --cycles 2",
                                   "--krylov bicgstab --cycles 2",
                                   "--krylov cg --cycle w --cycles 2"}) {
    const Json json = result_of("--n 16 --seconds 0 " + option);
    EXPECT_TRUE(residuals.insert(json.at("results").at(0).at("residual").get<double>()).second) << option;
  }
}

TEST(Program, ASizeThatCannotCoarsenIsRefusedWithItsNeighbours) {
  expect_refusal("--n 430", "432");
  expect_refusal("--n 430 --dry-run", "432");
}

TEST(Program, AProblemTooLargeForMemoryIsRefused) { expect_refusal("--n 32768", "are free"); }

TEST(Program, AnAbsentBackEndIsRefused) {
  expect_refusal(gpu_support().kind == BackendKind::hip ? "--backend cuda" : "--backend hip", "--backend");
}

TEST(Program, VersionPrintsAndDoesNotRun) {
  const Outcome outcome = run_fvmg("--version");
  EXPECT_EQ(outcome.status, exit_valid);
  EXPECT_THAT(outcome.out, testing::StartsWith("fvmg " + std::string(build::version)));
}

TEST(Program, EveryExampleInputRuns) {
  int examples = 0;
  for (const auto& entry : std::filesystem::directory_iterator(source_folder / "inputs")) {
    const Outcome outcome =
        run_fvmg("--n 32 --warmup 0 --solves 1 --seconds 0 --input " + entry.path().string());
    EXPECT_EQ(outcome.status, exit_valid) << entry.path() << "\n" << outcome.err;
    ++examples;
  }
  EXPECT_GE(examples, 6);
}

}  // namespace
}  // namespace fvmg
