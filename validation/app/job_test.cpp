// A whole job on any number of ranks: its counts, its progress, and what a signal leaves of it.
#include <algorithm>
#include <csignal>
#include <filesystem>
#include <map>
#include <sstream>

#include "comm/group.hpp"
#include "support.hpp"
#include "support/world.hpp"

namespace fvmg {
namespace {

// A terminal whose user sends a signal on reading `cue`. Only rank 0 writes to it, so only rank 0 gets one.
class Terminal : public std::stringbuf {
 public:
  Terminal(std::string cue, int signal) : cue_(std::move(cue)), signal_(signal) {}

 private:
  int sync() override {
    if (!cue_.empty() && str().ends_with(cue_)) std::raise(signal_);
    return 0;
  }

  std::string cue_;
  int signal_;
};

class Job : public testing::Test {
 protected:
  // Fills `out`, `err` and `json` on rank 0.
  int run(const std::string& command, const std::string& cue = "", int signal = 0, bool terminal = true) {
    const Scratch scratch;
    const std::string path = scratch.path("result.json");
    Terminal screen(cue, signal);
    std::ostream err_stream(&screen);
    std::ostringstream out_stream;
    const int status = run_program(words(command + " --backend cpu --json " + path), world, out_stream,
                                   err_stream, terminal);
    out = out_stream.str();
    err = screen.str();
    if (world.rank() == 0) json = Json::parse(contents(path));
    return status;
  }

  void expect_incomplete_with(const std::vector<int>& widths) {
    if (world.rank() > 0) return;
    EXPECT_EQ(json.at("complete"), false);
    EXPECT_EQ(json.at("official"), false);
    EXPECT_EQ(json.at("verdict").at("why_unofficial"), "it was interrupted");
    EXPECT_EQ(json.at("valid"), !widths.empty());
    EXPECT_THAT(err, HasSubstr("fvmg: interrupted"));
    std::vector<int> scored;
    for (const Json& size : json.at("results")) {
      EXPECT_GT(size.at("dof_per_s").get<double>(), 0);
      scored.push_back(size.at("n").at(0));
    }
    EXPECT_EQ(scored, widths);
  }

  const Communicator world = test_world();
  std::string out, err;
  Json json;
};

std::string first_solve_at(const std::string& size) {
  return size + ": warm-up solve 1, after 0 s (at least 1 and 0 s)";
}

TEST_F(Job, ASignalKeepsTheFinishedSizesOfASweep) {
  EXPECT_EQ(run("--sizes 16:64 --seconds 0", first_solve_at("48x48x48"), SIGTERM), exit_failed);
  expect_incomplete_with({32, 16});
}

TEST_F(Job, ASignalBetweenSizesSetsUpNoMore) {
  EXPECT_EQ(run("--sizes 16:64 --seconds 0", "16x16x16: checking", SIGINT), exit_failed);
  expect_incomplete_with({16});
  EXPECT_THAT(err, Not(HasSubstr("32x32x32")));
}

TEST_F(Job, ASignalKeepsTheFinishedSizesOfTheBenchmark) {
  EXPECT_EQ(run("--n 64 --seconds 0", first_solve_at("32x32x32"), SIGINT), exit_failed);
  expect_incomplete_with({64});
  if (world.rank() > 0) return;
  EXPECT_EQ(json.at("verdict").at("basis"), "known values");
}

TEST_F(Job, ASignalEndsATimedSpanOfADay) {
  for (const std::string size : {"--n 16", "--sizes 16:32"}) {
    EXPECT_EQ(run(size + " --seconds 86400", "and 86400 s)", SIGTERM), exit_failed);
    expect_incomplete_with({});
  }
}

TEST_F(Job, ATerminalShowsProgressAndIsLeftClean) {
  EXPECT_EQ(run("--n 16 --seconds 0"), exit_valid);
  EXPECT_THAT(out, Not(HasSubstr("\r")));
  if (world.rank() > 0) return;
  EXPECT_THAT(err, HasSubstr("8x8x8: timed solve 1"));
  EXPECT_THAT(err, testing::EndsWith("\r\033[K"));
  EXPECT_EQ(json.at("complete"), true);
}

TEST_F(Job, CountsTheTrafficOfOneSolveAndNothingAroundIt) {
  EXPECT_EQ(run("--n 32 --seconds 0"), exit_valid);
  const Json one_solve = json;
  EXPECT_EQ(run("--n 32 --warmup 2 --solves 3 --seconds 0"), exit_valid);
  if (world.rank() > 0) return;
  const Json& finest = json.at("results").at(0);
  EXPECT_EQ(finest.at("reductions"), 2);  // the norms of f and of the residual
  for (const char* key : {"messages_on_node", "bytes_on_node"}) {
    EXPECT_EQ(finest.at(key) > 0, world.size() > 1);
    EXPECT_EQ(finest.at(key), one_solve.at("results").at(0).at(key));
  }
  EXPECT_EQ(finest.at("messages_off_node"), 0);
  EXPECT_EQ(out.find(": 2 reductions, ") != std::string::npos, world.size() > 1);
}

TEST_F(Job, AProfileSpansTheRanksAndHasRowsForTheirMessages) {
  EXPECT_EQ(run("--n 32 --seconds 0 --profile"), exit_valid);
  if (world.rank() > 0) return;
  const Json& profile = json.at("results").at(0).at("profile");
  std::map<std::string, Json> finest;
  double total = 0;
  for (const Json& row : profile.at("rows")) {
    const Json& seconds = row.at("seconds");
    EXPECT_LE(seconds.at("min"), seconds.at("mean").get<double>() * (1 + 1e-12));
    EXPECT_GE(seconds.at("max"), seconds.at("mean").get<double>() * (1 - 1e-12));
    total += seconds.at("mean").get<double>();
    if (row.at("n").at(0) == 32) finest[row.at("operation")] = row;
    if (row.at("operation") == "bottom solve") {
      EXPECT_EQ(seconds.at("min") == 0, world.size() > 1);  // only rank 0 has that level
    }
  }
  EXPECT_DOUBLE_EQ(profile.at("seconds"), total);
  EXPECT_NEAR(finest.at("residual").at("bytes").get<double>() * world.size(), 40 * 32 * 32 * 32, 1e-6);
  EXPECT_EQ(finest.at("reduction").at("calls"), 2);
  for (const char* operation : {"pack", "wait", "unpack"})
    EXPECT_EQ(finest.contains(operation), world.size() > 1);
}

TEST_F(Job, ASignalDuringAProfileKeepsTheScores) {
  EXPECT_EQ(run("--n 16 --seconds 0 --profile", "16x16x16: profiling", SIGTERM), exit_failed);
  expect_incomplete_with({16, 8, 4});
}

// Rank 0 of a job with one rank on each node.
struct AloneOnItsNode : Group {
  void start(std::span<const Message> /*receives*/, std::span<const Message> /*sends*/) override {}
};

TEST(Traffic, TellsMessagesOffTheNodeFromThoseOnIt) {
  const Communicator ranks = Communicator(std::make_shared<AloneOnItsNode>()).metered();
  const Message sends[] = {{0, nullptr, 8}, {1, nullptr, 16}, {2, nullptr, 32}};
  ranks.start({}, sends);
  const Traffic traffic = ranks.traffic();
  EXPECT_EQ(traffic.on_node.messages, 1);
  EXPECT_EQ(traffic.on_node.bytes, 8);
  EXPECT_EQ(traffic.off_node.messages, 2);
  EXPECT_EQ(traffic.off_node.bytes, 48);
}

TEST_F(Job, NamesTheNumaDomainsThatHoldEachRanksCores) {
  EXPECT_EQ(run("--n 16 --seconds 0"), exit_valid);
  if (world.rank() > 0) return;
  const std::filesystem::path domains = "/sys/devices/system/node";
  for (const Json& rank : json.at("ranks")) {
    for (const Json& core : rank.at("cores")) {
      const auto holds_core = [&](const Json& domain) {
        return exists(domains / ("node" + domain.dump()) / ("cpu" + core.dump()));
      };
      EXPECT_EQ(std::ranges::any_of(rank.at("numa_domains"), holds_core), exists(domains));
    }
  }
}

TEST_F(Job, ALogFileShowsNoProgress) {
  EXPECT_EQ(run("--n 16 --seconds 0", "", 0, false), exit_valid);
  EXPECT_EQ(err, "");
}

}  // namespace
}  // namespace fvmg
