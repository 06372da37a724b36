// The levels of one precision, finest first, and the transfers between them.
#pragma once

#include <deque>
#include <vector>

#include "solver/level.hpp"
#include "solver/transfer.hpp"

namespace fvmg {

template <class T>
struct Hierarchy {
  Hierarchy(const Settings& settings, const std::vector<LevelPlan>& plan, const Machine& machine) {
    Communicator active = machine.ranks;
    int active_count = active.size();
    for (const LevelPlan& level : plan) {
      if (level.decomposition.ranks() != active_count) {
        active_count = level.decomposition.ranks();
        active = machine.ranks.first(active_count);
      }
      levels.emplace_back(settings, level, machine, active);
    }
    for (int depth = 0; depth < coarsest(); ++depth) transfers.emplace_back(levels[depth], levels[depth + 1]);
  }

  int coarsest() const { return static_cast<int>(levels.size()) - 1; }

  std::deque<Level<T>> levels;
  std::deque<Transfer<T>> transfers;  // [depth] is between levels depth and depth + 1
};

}  // namespace fvmg
