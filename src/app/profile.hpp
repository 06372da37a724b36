// What --profile finds: where the time of one solve goes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/ceilings.hpp"

namespace fvmg {

// One operation on one level, in one solve. Means are over all ranks, so that the rows add up to the solve.
struct ProfileRow {
  Index3 n;
  std::string operation;
  bool on_gpu = false;
  double calls = 0, bytes = 0, flops = 0;  // means
  double min_seconds = 0, mean_seconds = 0, max_seconds = 0;
  // Absent where a row moves nothing; and its share of the stream test, also where it crosses the bus.
  std::optional<double> bytes_per_second{}, stream_share{};
};

struct Profile {
  std::int64_t solves = 0;
  std::vector<ProfileRow> rows;  // finest level first, and in a level the slowest first
  std::optional<Ceilings> host, device;

  double seconds() const {
    double total = 0;
    for (const ProfileRow& row : rows) total += row.mean_seconds;
    return total;
  }
};

}  // namespace fvmg
