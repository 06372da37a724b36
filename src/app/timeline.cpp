#include "app/timeline.hpp"

#include <algorithm>
#include <chrono>
#include <limits>
#include <thread>
#include <tuple>
#include <utility>

namespace fvmg {
namespace {

constexpr std::size_t most_stretches = 1 << 16;  // before they are added up, so that any solve fits

}  // namespace

Timeline::Timeline(Backend* device) : device_(device) {
  if (device == nullptr) return;
  log_ = {*device, std::vector<std::uint64_t>(most_stretches + 2)};
  calibrate();
}

// Of a few tries, the one in which the host was held up least.
Timeline::Reading Timeline::read_both_clocks() {
  Reading best;
  double least_delay = std::numeric_limits<double>::infinity();
  for (int attempt = 0; attempt < 8; ++attempt) {
    const Stopwatch delay;
    stamp();
    const Reading reading{take_log().front(), host_clock_.seconds()};
    if (delay.seconds() < least_delay) std::tie(best, least_delay) = std::pair(reading, delay.seconds());
  }
  return best;
}

// Finds the length of a tick, and the time that a stamp itself takes, which belongs to no row.
void Timeline::calibrate() {
  const Reading first = read_both_clocks();
  std::this_thread::sleep_for(std::chrono::milliseconds(40));
  const Reading last = read_both_clocks();
  tick_seconds_ = (last.seconds - first.seconds) / static_cast<double>(last.ticks - first.ticks);

  constexpr int in_a_row = 1000;
  stamp_seconds_ = std::numeric_limits<double>::infinity();
  for (int attempt = 0; attempt < 3; ++attempt) {
    for (int count = 0; count <= in_a_row; ++count) stamp();
    const std::vector<std::uint64_t> log = take_log();
    stamp_seconds_ =
        std::min(stamp_seconds_, tick_seconds_ * static_cast<double>(log.back() - log.front()) / in_a_row);
  }
}

void Timeline::stamp() {
  device_->instruments()->stamp(log_.data());
  ++stamps_;
}

std::vector<std::uint64_t> Timeline::take_log() {
  std::vector<std::uint64_t> log(std::exchange(stamps_, 0));
  const std::uint64_t empty = 0;
  device_->copy(log.data(), log_.data() + 1, log.size() * sizeof empty);
  device_->copy(log_.data(), &empty, sizeof empty);
  device_->wait();
  return log;
}

void Timeline::begin(std::size_t row, bool on_device) {
  if (stretches_.size() == most_stretches) settle();
  const bool first = stretches_.empty();
  if (!first && stretches_.back().row == row) return;
  const bool stamped = on_device || (!first && stretches_.back().on_device);
  if (stamped) stamp();
  stretches_.push_back({row, on_device, stamped, host_clock_.seconds()});
  seconds_.resize(std::max(seconds_.size(), row + 1));
}

// Backwards, so that a stamped stretch can give up what the host's stretches after it have taken.
void Timeline::settle() {
  double host_end = host_clock_.seconds(), taken = 0;
  std::vector<std::uint64_t> log;
  if (stamps_ > 0) {
    stamp();
    log = take_log();
  }
  for (; !stretches_.empty(); stretches_.pop_back()) {
    const Stretch& stretch = stretches_.back();
    double seconds = std::exchange(host_end, stretch.host_start) - stretch.host_start;
    if (stretch.stamped) {
      const std::uint64_t end = log.back();
      log.pop_back();
      seconds =
          tick_seconds_ * static_cast<double>(end - log.back()) - stamp_seconds_ - std::exchange(taken, 0);
    } else {
      taken += seconds;
    }
    seconds_[stretch.row] += seconds;
  }
}

std::vector<double> Timeline::finish() {
  settle();
  for (double& seconds : seconds_) seconds = std::max(seconds, 0.0);
  return std::exchange(seconds_, {});
}

}  // namespace fvmg
