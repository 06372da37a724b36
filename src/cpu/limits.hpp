// The limits that a container, a batch system or OpenMP sets on this process.
#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>

namespace fvmg {

struct Limits {
  double cores = std::numeric_limits<double>::infinity();  // seconds of CPU time a second
  std::size_t free_bytes = std::numeric_limits<std::size_t>::max();
};

// The tightest limits of the node and of this process's control groups, from /proc and /sys under `root`.
Limits read_limits(const std::filesystem::path& root = "/");

// What OMP_NUM_THREADS asks for, and otherwise one thread a core. It is 1 in a build without OpenMP.
int threads_for(int cores);

}  // namespace fvmg
