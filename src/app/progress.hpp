// One line on a terminal that says what a run is doing, rewritten in place.
#pragma once

#include <ostream>
#include <string>

#include "app/stopwatch.hpp"

namespace fvmg {

class Progress {
 public:
  // Without a terminal it writes nothing.
  explicit Progress(std::ostream* terminal = nullptr) : terminal_(terminal) {}

  void show(const std::string& text) {
    constexpr const char* erase_line = "\r\033[K";
    if (terminal_ != nullptr) *terminal_ << erase_line + text << std::flush;
    since_shown_ = {};
  }
  void clear() { show(""); }
  // Whether the line is old enough to rewrite: a tiny grid is solved faster than a terminal can draw.
  bool due() const { return terminal_ != nullptr && since_shown_.seconds() > 0.25; }

 private:
  std::ostream* terminal_;
  Stopwatch since_shown_;
};

}  // namespace fvmg
