// Watches a rank's back ends, and sorts what they do into rows by level and operation.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include "app/timeline.hpp"
#include "solver/machine.hpp"

namespace fvmg {

struct RankRow {
  Index3 n;  // of the level
  std::string_view operation;
  bool on_gpu = false;
  double calls = 0, bytes = 0, flops = 0, seconds = 0;
};

constexpr std::string_view host_device_copy = "host-device copy";

class Recorder {
 public:
  // Puts itself in front of the machine's back ends. Outside the calls below, it only passes work on.
  explicit Recorder(Machine& machine);

  // Adds the time and the work of one solve() to the rows.
  void record(const std::function<void()>& solve);
  // Runs solve() with a range for each level and, inside those, for each operation. Needs a GPU.
  void show_ranges(const std::function<void()>& solve);
  std::vector<RankRow> take_rows();
  // Call it before recording another solver, whose tables may lie where the last one's did.
  void forget_tables() { cells_.clear(); }

 private:
  class Watched;
  enum class Mode { off, rows, ranges };

  // `waiting`: the time is the host's, even on a level of the GPU.
  void begin(RankRow work, bool waiting);
  void move_ranges(std::string_view operation);

  Instruments* instruments_;
  Timeline timeline_;
  Mode mode_ = Mode::off;
  Index3 level_;
  std::vector<RankRow> rows_;
  std::map<const void*, double> cells_;  // of each table of parts
  std::vector<Index3> level_ranges_;
  std::string_view operation_range_;
};

}  // namespace fvmg
