// --profile, on the CPU and on an imitation of a GPU.
#include <fmt/format.h>

#include <chrono>
#include <set>
#include <thread>
#include <utility>

#include "app/benchmark.hpp"
#include "app/profiler.hpp"
#include "cpu/cpu_backend.hpp"
#include "support.hpp"

namespace fvmg {
namespace {

// Computes at once, on the CPU, but adds a second to its own clock for each sweep. So no reading of the
// host's clock can give its rows.
class ImitationGpu final : public Backend, public Instruments {
 public:
  std::vector<std::string> ranges;  // "outer/inner", for each as it opens
  std::vector<std::string> open_ranges;
  double watts = 0;
  std::chrono::duration<double> next_launch_delay{};

  Identity identity() const override { return {"cuda", "imitation", "bus"}; }
  bool is_gpu() const override { return true; }
  Counters counters() const override { return counters_; }
  std::size_t free_bytes() const override { return 64 << 20; }
  Instruments* instruments() override { return this; }
  Memory allocate(std::size_t bytes) override { return cpu_->allocate(bytes); }
  Memory allocate_pinned(std::size_t bytes) override { return allocate(bytes); }
  bool on_device(const void* /*data*/) const override { return false; }
  void copy(void* to, const void* from, std::size_t bytes) override {
    count_copy(bytes);
    cpu_->copy(to, from, bytes);
  }
  void select(Kernels /*kernels*/) override { cpu_->select(Kernels::plain); }
  void run(const Operation<double>& operation) override {
    std::this_thread::sleep_for(std::exchange(next_launch_delay, {}));
    ++counters_.launches;
    if (std::holds_alternative<Sweep<double, 4>>(operation)) busy_seconds_ += 1;
    cpu_->run(operation);
  }
  void run(const Operation<float>& operation) override { cpu_->run(operation); }
  double reduced(Slot slot) override {
    count_copy(sizeof(double));
    return cpu_->reduced(slot);
  }
  void wait() override {}
  void mark() override {}
  void wait_for_mark() override {}

  CardFacts facts() override { return {}; }
  std::optional<double> joules() override {
    return watts > 0 ? std::optional(watts * age_.seconds()) : std::nullopt;
  }
  void stamp(std::uint64_t* log) override {
    log[++log[0]] = static_cast<std::uint64_t>(1e8 * (busy_seconds_ + age_.seconds()));
  }
  void push_range(const std::string& name) override {
    open_ranges.push_back(name);
    ranges.push_back(fmt::format("{}", fmt::join(open_ranges, "/")));
  }
  void pop_range() override { open_ranges.pop_back(); }
  void add_arrays(double* /*y*/, const double* /*x*/, std::int64_t /*count*/) override {}
  double multiply_add() override { return 1; }

 private:
  void count_copy(std::size_t bytes) {
    ++counters_.host_device_copies;
    counters_.host_device_bytes += static_cast<std::int64_t>(bytes);
  }

  std::unique_ptr<Backend> cpu_ = open_cpu(1);
  Counters counters_;
  Stopwatch age_;
  double busy_seconds_ = 0;
};

class OnImitationGpu : public testing::Test {
 protected:
  OnImitationGpu() {
    machine.host = open_cpu(1);
    machine.device = gpu;
  }

  static Options plain(const std::string& command) { return options_of("--kernels plain --n 16 " + command); }

  Profile profiled(const std::string& command) {
    const Options options = plain(command);
    Profiler profiler(machine, options.settings.execution);
    Multigrid solver(options.settings, machine);
    solver.set_problem(options.problem);
    return profiler.profile(solver, 2).value();
  }

  SizeRun measured(const std::string& command) {
    const Options options = plain("--levels 9 " + command);  // which leaves one size
    Multigrid solver(options.settings, machine);
    solver.set_problem(options.problem);
    return measure(solver, machine, options).sizes.at(0);
  }

  const std::shared_ptr<ImitationGpu> gpu = std::make_shared<ImitationGpu>();
  Machine machine;
};

// An F-cycle smooths the three levels above the bottom 2, 4 and 6 times, with 6 sweeps each.
TEST_F(OnImitationGpu, RowsAreDeviceTimeUnderTheirOwnHeadings) {
  const Profile profile = profiled("");
  EXPECT_NEAR(profile.seconds(), 72, 7.2);
  for (const ProfileRow& row : profile.rows) {
    SCOPED_TRACE(row.operation + " at " + std::to_string(row.n.i));
    const double sweeps = row.operation != "smooth" ? 0 : row.n.i == 16 ? 12 : row.n.i == 8 ? 24 : 36;
    EXPECT_NEAR(row.mean_seconds, sweeps, 0.5 + 0.1 * sweeps);
    EXPECT_TRUE(row.on_gpu);
  }
}

TEST_F(OnImitationGpu, TheHostsLevelsAndTheCopiesToThemHaveRowsOfTheirOwn) {
  const Profile profile = profiled("--cpu-threshold 512");
  std::set<std::string> rows;
  for (const ProfileRow& row : profile.rows) {
    rows.insert(fmt::format("{} {} {}", row.n.i, row.on_gpu ? "gpu" : "cpu", row.operation));
    EXPECT_EQ(row.stream_share.has_value(),
              row.bytes > 0 && row.operation != "host-device copy" && row.mean_seconds > 0);
  }
  EXPECT_THAT(rows, testing::IsSupersetOf({"16 gpu smooth", "8 gpu pack", "8 gpu host-device copy",
                                           "8 gpu wait", "8 cpu unpack", "8 cpu smooth", "2 cpu bottom solve",
                                           "16 gpu reduction"}));
  EXPECT_NEAR(profile.seconds(), 12, 2);
  EXPECT_TRUE(profile.host && profile.device);
}

TEST_F(OnImitationGpu, RangesNestByLevelAndAllClose) {
  profiled("--cycle v --cycles 1");
  std::vector<std::string> smooths;
  for (const std::string& range : gpu->ranges) {
    if (range.find("smooth") != std::string::npos) smooths.push_back(range);
  }
  const std::string fine = "16x16x16/smooth 16x16x16", middle = "16x16x16/8x8x8/smooth 8x8x8",
                    coarse = "16x16x16/8x8x8/4x4x4/smooth 4x4x4";
  EXPECT_THAT(smooths, testing::ElementsAre(fine, middle, coarse, coarse, middle, fine));
  EXPECT_THAT(gpu->open_ranges, testing::IsEmpty());
}

TEST_F(OnImitationGpu, OnlyTwoNormsCrossTheBusInASolve) {
  const SizeRun cold = measured("--warmup 0 --solves 1 --seconds 0");
  const SizeRun warm = measured("--warmup 5 --solves 2 --seconds 0");
  EXPECT_EQ(warm.timing.solves, 2);
  EXPECT_EQ(warm.cost.launches, cold.cost.launches);
  EXPECT_EQ(warm.cost.host_device_copies, 2);
  EXPECT_EQ(warm.cost.host_device_bytes, 2 * sizeof(double));
  EXPECT_GT(measured("--cpu-threshold 512 --seconds 0").cost.host_device_bytes, 512 * sizeof(double));
}

TEST_F(OnImitationGpu, ASlowFirstSolveIsTimedOnlyWithoutAWarmUp) {
  constexpr double delay = 0.1;
  for (const int warmup : {0, 1}) {
    const Options options = plain("--levels 9 --seconds 0 --warmup " + std::to_string(warmup));
    Multigrid solver(options.settings, machine);
    solver.set_problem(options.problem);
    gpu->next_launch_delay = std::chrono::duration<double>(delay);
    const Stopwatch whole;
    const double timed = measure(solver, machine, options).sizes.at(0).timing.total;
    EXPECT_GE(warmup == 0 ? timed : whole.seconds() - timed, delay);
  }
}

TEST_F(OnImitationGpu, EnergyNeedsACounterAndASecondOfSolves) {
  EXPECT_FALSE(measured("--seconds 1").joules());
  gpu->watts = 300;
  EXPECT_FALSE(measured("--seconds 0").joules());
  machine.ranks_on_gpu = 3;  // of which this is one
  const SizeRun run = measured("--seconds 1");
  EXPECT_NEAR(run.gpu_watts.value(), 100, 10);
  EXPECT_DOUBLE_EQ(run.joules().value() * run.dof_per_joule().value(), 16 * 16 * 16);
}

TEST(Timeline, LosesNoTimeHoweverLongTheSolve) {
  Timeline timeline(nullptr);
  const Stopwatch outside;
  timeline.begin(2, false);
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  for (std::size_t stretch = 0; stretch < 200'000; ++stretch) timeline.begin(stretch % 2, false);
  const std::vector<double> seconds = timeline.finish();
  EXPECT_GE(seconds.at(2), 0.02);
  EXPECT_LE(seconds[0] + seconds[1] + seconds[2], outside.seconds());
  EXPECT_THAT(timeline.finish(), testing::IsEmpty());
}

Json finest_row(const Json& profile, const std::string& operation) {
  for (const Json& row : profile.at("rows")) {
    if (row.at("operation") == operation) return row;
  }
  return {};
}

TEST(Profile, CountsTheModelsBytesAndLeavesTheResultsAlone) {
  const std::string command = "--backend cpu --kernels plain --n 32 --box 16 --seconds 0";
  const Json without = result_of(command), with = result_of(command + " --profile");
  EXPECT_TRUE(without.at("results").at(0).at("profile").is_null());
  EXPECT_EQ(with.at("richardson"), without.at("richardson"));

  const Json& profile = with.at("results").at(0).at("profile");
  constexpr int cells = 32 * 32 * 32;
  EXPECT_EQ(finest_row(profile, "smooth").at("calls"), 12);
  EXPECT_EQ(finest_row(profile, "smooth").at("bytes"), 12 * 40 * cells);
  EXPECT_EQ(finest_row(profile, "restrict residual").at("bytes"), 41 * cells);
  EXPECT_EQ(finest_row(profile, "interpolate").at("bytes"), (9 + 17) * cells);
  EXPECT_EQ(finest_row(profile, "ghost copies").at("n").at(0), 32);

  const std::string manual = contents(source_folder / "docs/profiling.md");
  for (const Json& row : profile.at("rows"))
    EXPECT_THAT(manual, HasSubstr(row.at("operation").get<std::string>()));
  for (const Json& object : {profile, profile.at("rows").at(0), profile.at("ceilings").at("cpu")}) {
    for (const auto& entry : object.items()) EXPECT_THAT(manual, HasSubstr("`" + entry.key() + "`"));
  }
}

TEST(Profile, IsPrintedForTheLargestSizeAndKeptForEachOfASweep) {
  const Scratch scratch;
  const Outcome outcome = run_fvmg("--sizes 16:32 --seconds 0 --profile --json " + scratch.path("a.json"));
  EXPECT_THAT(outcome.out, HasSubstr("Profile of one solve at 32x32x32"));
  EXPECT_THAT(outcome.out, testing::ContainsRegex("stream [0-9.]+ GB/s"));
  const Json sizes = Json::parse(contents(scratch.path("a.json"))).at("results");
  for (const Json& size : sizes) EXPECT_EQ(size.at("profile").at("rows").at(0).at("n"), size.at("n"));
  expect_refusal("--profile --dry-run", "--profile has no effect");
}

}  // namespace
}  // namespace fvmg
