// Each test holds on any number of ranks that share one node, and are not bound to cores.
#include "solver/machine.hpp"

#include <gtest/gtest.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "comm/session.hpp"
#include "cpu/host.hpp"
#include "cpu/limits.hpp"
#include "machine/imitation_backends.hpp"
#include "support/world.hpp"

namespace fvmg {
namespace {

bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

class Choice : public testing::Test {
 protected:
  void SetUp() override { imitation::gpus = {BackendKind::cuda, 2, "no driver", {"small", "huge"}}; }

  Machine open() const { return open_machine(execution, world); }
  std::string refusal() const {
    try {
      open();
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  }

  const Communicator world = test_world();
  Execution execution;
};

TEST_F(Choice, AutoTakesAGpuIfThereIsOne) {
  EXPECT_TRUE(open().main_backend().is_gpu());
  imitation::gpus.devices = 0;
  EXPECT_FALSE(open().main_backend().is_gpu());
}

TEST_F(Choice, CpuLeavesTheGpuClosed) {
  execution.backend = BackendKind::cpu;
  EXPECT_EQ(open().device, nullptr);
}

TEST_F(Choice, AnAbsentBackEndIsRefusedWithTheReason) {
  execution.backend = BackendKind::hip;
  EXPECT_EQ(refusal(), "--backend hip: this build does not have that back end");
  execution.backend = BackendKind::cuda;
  if (world.rank() == world.size() - 1) imitation::gpus.devices = 0;
  EXPECT_PRED2(contains, refusal(), "--backend cuda: no GPU");
  EXPECT_PRED2(contains, refusal(), "no driver");
}

TEST_F(Choice, AutoRefusesWhenOnlySomeRanksHaveAGpu) {
  if (world.size() == 1) GTEST_SKIP() << "needs two ranks";
  if (world.rank() == 1) imitation::gpus.devices = 0;
  EXPECT_PRED2(contains, refusal(), "none on rank 1");
}

TEST_F(Choice, RanksSpreadOverTheGpus) {
  EXPECT_EQ(open().device->identity().bus_id, "bus " + std::to_string(world.rank() % 2));
}

TEST_F(Choice, ATileMustBeCompiledAndFitEveryCard) {
  execution.tile = "round";
  EXPECT_EQ(refusal(), "--tile round is not among the compiled shapes: small huge");
  execution.tile = "huge";
  EXPECT_EQ(refusal(), world.size() > 1 ? "the tile does not fit GPU 1" : "");
  execution.backend = BackendKind::cpu;
  EXPECT_EQ(refusal(), "--tile: the run uses no GPU");
}

TEST_F(Choice, GpuAwareMpiIsUsedOnlyWhereTheLibraryHasIt) {
  const DeviceBufferSupport library = device_buffer_support();
  EXPECT_EQ(open().gpu_aware_mpi, library.available);
  EXPECT_EQ(open().gpu_aware_reason, library.reason);
  execution.gpu_aware_mpi = GpuAwareMpi::off;
  EXPECT_FALSE(open().gpu_aware_mpi);
  execution.gpu_aware_mpi = GpuAwareMpi::on;
  EXPECT_EQ(refusal(), library.available ? "" : "--gpu-aware-mpi on: " + library.reason);
  execution.backend = BackendKind::cpu;
  EXPECT_EQ(refusal(), "--gpu-aware-mpi on: the run uses no GPU");
}

TEST_F(Choice, AGpuRunKeepsSmallLevelsOnOneThread) {
  const Machine machine = open();
  EXPECT_EQ(machine.host->identity().name, std::to_string(machine.threads) + " threads above 32768 cells");
}

using Shortfall = Choice;

TEST_F(Shortfall, RanksThatShareAGpuShareItsMemory) {
  const Machine machine = open();
  const std::size_t on_first_gpu = (world.size() + 1) / 2, fits = imitation::free_gpu_bytes / on_first_gpu;
  EXPECT_EQ(memory_shortfall(machine, {.host = 1, .device = fits}), "");
  const std::string text = memory_shortfall(machine, {.host = 1, .device = fits + 1});
  EXPECT_PRED2(contains, text, "needs " + std::to_string((fits + 1) * on_first_gpu) + " bytes");
  EXPECT_PRED2(contains, text, "GPU bus 0");
  EXPECT_PRED2(contains, text, "and 1000 bytes");
}

TEST_F(Shortfall, RanksThatShareANodeShareItsMemory) {
  const std::size_t installed = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  const std::string text = memory_shortfall(open(), {.host = installed / world.size() + 1});
  EXPECT_PRED2(contains, text, "of host memory");
  EXPECT_EQ(world.first_text(text), text);
}

using Threads = Choice;

#ifdef _OPENMP
constexpr bool threaded = true;
#else
constexpr bool threaded = false;
#endif

TEST_F(Threads, FillTheCoresOnceUnlessTheUserSetsThem) {
  const Machine machine = open();
  const double cores = std::min(static_cast<double>(machine.cores.size()), read_limits().cores);
  const char* asked = std::getenv("OMP_NUM_THREADS");
  const int expected = asked ? std::stoi(asked) : std::max(1, static_cast<int>(cores / world.size()));
  EXPECT_EQ(machine.threads, threaded ? expected : 1);
}

// OpenMP does not bind the launcher of the tests, which so has every core that they have.
TEST_F(Threads, BindingHidesNoCore) {
  const std::vector<int> cores = usable_cores();
  cpu_set_t launchers;
  sched_getaffinity(getppid(), sizeof launchers, &launchers);
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    std::ifstream siblings("/sys/devices/system/cpu/cpu" + std::to_string(cpu) +
                           "/topology/thread_siblings_list");
    if (int core = 0; CPU_ISSET(cpu, &launchers) && siblings >> core) {
      EXPECT_EQ(std::ranges::count(cores, core), 1) << "core " << core;
    }
  }
}

TEST_F(Choice, ARankBoundToOneCoreHasOneThread) {
  if (std::getenv("OMP_NUM_THREADS") || std::getenv("OMP_PROC_BIND")) GTEST_SKIP() << "OpenMP decides";
  cpu_set_t before, one;
  sched_getaffinity(0, sizeof before, &before);
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
  const Machine machine = open();
  sched_setaffinity(0, sizeof before, &before);
  EXPECT_EQ(machine.cores.size(), 1U);
  EXPECT_EQ(machine.threads, 1);
}

}  // namespace
}  // namespace fvmg
