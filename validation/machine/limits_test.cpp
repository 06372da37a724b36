// Containers' limits, read from imitations of /proc and /sys.
#include "cpu/limits.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <fstream>

namespace fvmg {
namespace {

namespace fs = std::filesystem;

class Container : public testing::Test {
 protected:
  void SetUp() override {
    write("proc/meminfo", "MemTotal: 4000 kB\nMemFree: 10 kB\nMemAvailable: 1000 kB\n");
  }
  void TearDown() override { fs::remove_all(root); }

  void write(const fs::path& file, const std::string& text) const {
    fs::create_directories((root / file).parent_path());
    std::ofstream(root / file) << text;
  }

  const fs::path root = fs::path(testing::TempDir()) / ("fvmg-limits-" + std::to_string(getpid()));
};

TEST_F(Container, WithoutLimitsTheNodeDecides) {
  write("proc/self/cgroup", "0::/\n");
  write("sys/fs/cgroup/memory.max", "max\n");
  write("sys/fs/cgroup/cpu.max", "max 100000\n");
  EXPECT_EQ(read_limits(root).free_bytes, 1024000U);
  EXPECT_TRUE(std::isinf(read_limits(root).cores));
}

TEST_F(Container, AnEnclosingGroupsLimitCountsAndCachedFilesDoNot) {
  write("proc/self/cgroup", "0::/job/step\n");
  write("sys/fs/cgroup/job/memory.max", "5000\n");
  write("sys/fs/cgroup/job/memory.current", "3000\n");
  write("sys/fs/cgroup/job/memory.stat", "anon 2000\ninactive_file 700\nactive_file 300\n");
  write("sys/fs/cgroup/job/cpu.max", "250000 100000\n");
  write("sys/fs/cgroup/job/step/memory.max", "max\n");
  write("sys/fs/cgroup/job/step/cpu.max", "400000 100000\n");
  EXPECT_EQ(read_limits(root).free_bytes, 3000U);
  EXPECT_EQ(read_limits(root).cores, 2.5);
}

TEST_F(Container, AGroupOverItsLimitHasNothingFree) {
  write("proc/self/cgroup", "0::/\n");
  write("sys/fs/cgroup/memory.max", "5000\n");
  write("sys/fs/cgroup/memory.current", "6000\n");
  EXPECT_EQ(read_limits(root).free_bytes, 0U);
}

// Docker names the group as its host does, but mounts it at the top of the tree.
TEST_F(Container, VersionOneGroupsAreRead) {
  write("proc/self/cgroup", "5:cpuset:/other\n4:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n");
  write("sys/fs/cgroup/memory/memory.usage_in_bytes", "1500\n");
  write("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 500\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "300000\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(read_limits(root).free_bytes, 4000U);
  EXPECT_EQ(read_limits(root).cores, 3);

  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_TRUE(std::isinf(read_limits(root).cores));
}

}  // namespace
}  // namespace fvmg
