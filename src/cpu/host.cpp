#include "cpu/host.hpp"

#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#ifdef _OPENMP
#include <omp.h>
#endif

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <set>
#include <system_error>

#include "cpu/limits.hpp"

namespace fvmg {
namespace {

// The hardware threads that this process may run on.
std::vector<int> usable_cpus() {
  std::vector<int> cpus;
#ifdef _OPENMP
  // When OpenMP binds threads, it has already narrowed this thread's mask to the first of its places.
  if (omp_get_proc_bind() != omp_proc_bind_false) {
    for (int place = 0; place < omp_get_num_places(); ++place) {
      const std::size_t known = cpus.size();
      cpus.resize(known + omp_get_place_num_procs(place));
      omp_get_place_proc_ids(place, cpus.data() + known);
    }
  }
  if (!cpus.empty()) return cpus;
#endif
  std::array<cpu_set_t, 8> mask{};  // one set holds only 1024
  if (sched_getaffinity(0, sizeof mask, mask.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "sched_getaffinity");
  }
  for (int cpu = 0; cpu < static_cast<int>(mask.size()) * CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) cpus.push_back(cpu);
  }
  return cpus;
}

std::string folder_of(int cpu) { return "/sys/devices/system/cpu/cpu" + std::to_string(cpu); }

// A core goes by the number of its first hardware thread.
int core_of(int cpu) {
  std::ifstream siblings(folder_of(cpu) + "/topology/thread_siblings_list");
  int first = 0;
  return siblings >> first ? first : cpu;
}

}  // namespace

std::string processor_name() {
  std::ifstream lines("/proc/cpuinfo");
  for (std::string line; std::getline(lines, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  utsname system{};  // Arm processors give no model name
  uname(&system);
  return system.machine;
}

std::vector<int> usable_cores() {
  std::set<int> cores;
  for (const int cpu : usable_cpus()) cores.insert(core_of(cpu));
  return {cores.begin(), cores.end()};
}

std::vector<int> numa_domains_of(const std::vector<int>& cores) {
  constexpr std::string_view link = "node";  // followed by the domain's number
  std::set<int> domains;
  for (const int core : cores) {
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(folder_of(core), absent)) {
      const std::string name = entry.path().filename();
      if (name.starts_with(link)) domains.insert(std::stoi(name.substr(link.size())));
    }
  }
  return {domains.begin(), domains.end()};
}

bool spans_numa_domains() {
  static const bool several = numa_domains_of(usable_cores()).size() > 1;
  return several;
}

int core_cache_bytes() {
  static const auto bytes = static_cast<int>(std::clamp(sysconf(_SC_LEVEL2_CACHE_SIZE), 1L << 20, 4L << 20));
  return bytes;
}

std::size_t free_host_bytes() { return read_limits().free_bytes; }

void copy_in_parallel(std::byte* to, const std::byte* from, std::size_t bytes, int threads) {
#pragma omp parallel for num_threads(threads)
  for (int share = 0; share < threads; ++share) {
    const std::size_t begin = bytes * share / threads, end = bytes * (share + 1) / threads;
    std::copy(from + begin, from + end, to + begin);
  }
}

}  // namespace fvmg
