#include "cpu/limits.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

namespace fvmg {
namespace {

namespace fs = std::filesystem;

// The number that opens `file`, or that follows the word `key` in it. Absent files, "max" and -1 all mean
// that there is no limit.
std::optional<std::size_t> read_number(const fs::path& file, const std::string& key = "") {
  std::ifstream words(file);
  for (std::string word; word != key && words >> word;) {
  }
  long long number = 0;
  if (words >> number && number >= 0) return number;
  return std::nullopt;
}

// This process's control group for `controller`, and the groups that enclose it. Version 2 of control
// groups has one tree for all controllers, whose name is empty.
std::vector<fs::path> control_groups(const fs::path& root, const std::string& controller) {
  std::vector<fs::path> groups;
  std::ifstream lines(root / "proc/self/cgroup");
  for (std::string id, controllers, path;
       std::getline(lines, id, ':') && std::getline(lines, controllers, ':') && std::getline(lines, path);) {
    if (("," + controllers + ",").find("," + controller + ",") == std::string::npos) continue;
    groups.push_back(root / "sys/fs/cgroup" / controller);
    for (const fs::path& step : fs::path(path).relative_path()) groups.push_back(groups.back() / step);
  }
  return groups;
}

// A group's use includes cached files, which the kernel drops to make room.
void limit_memory(Limits& limits, const fs::path& group, const char* limit_file, const char* used_file,
                  const std::string& prefix) {
  const auto limit = read_number(group / limit_file);
  if (!limit) return;
  const std::size_t used = read_number(group / used_file).value_or(0);
  const std::size_t cached = read_number(group / "memory.stat", prefix + "inactive_file").value_or(0) +
                             read_number(group / "memory.stat", prefix + "active_file").value_or(0);
  const std::size_t held = used - std::min(cached, used);
  limits.free_bytes = std::min(limits.free_bytes, *limit - std::min(held, *limit));
}

void limit_cores(Limits& limits, std::optional<std::size_t> quota, std::optional<std::size_t> period) {
  if (!quota || !period) return;
  limits.cores = std::min(limits.cores, static_cast<double>(*quota) / static_cast<double>(*period));
}

}  // namespace

Limits read_limits(const fs::path& root) {
  Limits limits;
  if (const auto kilobytes = read_number(root / "proc/meminfo", "MemAvailable:")) {
    limits.free_bytes = *kilobytes * 1024;
  }
  for (const fs::path& group : control_groups(root, "")) {
    limit_memory(limits, group, "memory.max", "memory.current", "");
    if (const auto quota = read_number(group / "cpu.max")) {  // which holds the quota and then the period
      limit_cores(limits, quota, read_number(group / "cpu.max", std::to_string(*quota)));
    }
  }
  for (const fs::path& group : control_groups(root, "memory")) {
    limit_memory(limits, group, "memory.limit_in_bytes", "memory.usage_in_bytes", "total_");
  }
  for (const fs::path& group : control_groups(root, "cpu")) {
    limit_cores(limits, read_number(group / "cpu.cfs_quota_us"), read_number(group / "cpu.cfs_period_us"));
  }
  return limits;
}

int threads_for([[maybe_unused]] int cores) {
#ifdef _OPENMP
  const int allowed = std::min(omp_get_max_threads(), omp_get_thread_limit());
  const char* asked = std::getenv("OMP_NUM_THREADS");
  return asked != nullptr && *asked != '\0' ? allowed : std::min(cores, allowed);
#else
  return 1;
#endif
}

}  // namespace fvmg
