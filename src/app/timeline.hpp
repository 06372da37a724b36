// Divides a rank's time among rows, leaving none out: each stretch lasts until the next begins.
#pragma once

#include <cstdint>
#include <vector>

#include "app/stopwatch.hpp"
#include "backend/backend.hpp"

namespace fvmg {

// The GPU's work is timed by its own clock. Where the host takes over, it first waits for the GPU, and that
// wait counts only from when the GPU falls idle.
class Timeline {
 public:
  // `device` is null in a CPU run.
  explicit Timeline(Backend* device);

  // From here on, time goes to `row`.
  void begin(std::size_t row, bool on_device);
  // Ends the last stretch, and returns each row's seconds since the last call.
  std::vector<double> finish();

 private:
  struct Stretch {
    std::size_t row;
    bool on_device;
    bool stamped;  // its start is in the device's log
    double host_start;
  };

  struct Reading {
    std::uint64_t ticks = 0;  // of the device
    double seconds = 0;       // of the host
  };

  Reading read_both_clocks();
  void calibrate();
  void stamp();
  std::vector<std::uint64_t> take_log();
  void settle();

  Backend* device_;
  Array<std::uint64_t> log_;
  std::size_t stamps_ = 0;
  double tick_seconds_ = 0, stamp_seconds_ = 0;
  Stopwatch host_clock_;
  std::vector<Stretch> stretches_;
  std::vector<double> seconds_;
};

}  // namespace fvmg
