// The cells that several sweeps in a row can update without waiting for another thread or box.
//
// A sweep reads the one before it one cell away, and the one before that two cells away. So each sweep must
// stay one cell further from any cell that is not up to date, and a thread's work is a peak: a box that
// shrinks. Between two peaks lies a valley: a box that grows, and can be swept once they have been.
//
//   sweep 2     pppp vvvv pppp
//   sweep 1     ppppp vv ppppp
//   sweep 0     pppppp  pppppp
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "grid/parts.hpp"

namespace fvmg::cpu {

struct Frustum {
  Placement place;
  Box base;        // the cells of its first sweep
  Box step;        // how far each face moves from one sweep to the next
  int sweeps = 0;  // how many it has
  int first = 0;   // how many of the operation's come before them

  // A whole box. A face that is one of `edges` stays. Any other starts on the rim, and moves in.
  static Frustum of_box(const Patch& patch, Box edges, int sweeps);

  Box at(int sweep) const { return {base.lo + sweep * step.lo, base.hi + sweep * step.hi}; }
  // The cells that all of its sweeps have.
  Box core() const { return intersection(base, at(sweeps - 1)); }
  // About how many cells a sweep has.
  std::int64_t size() const { return at(sweeps / 2).size(); }
  // The peak over some of the cells of this frustum's box.
  Frustum over(Box cells, Box box) const;
  // Whether it keeps all the cells that a wall's formula reads.
  bool sturdy() const;
};

// The two peaks and the valley that a cut at a plane along k makes.
struct Split {
  Frustum lower, valley, upper;
};
Split split(const Frustum& frustum, int k);

// Frusta that can be swept at the same time, and phases that must follow each other.
using Phase = std::vector<Frustum>;
using Schedule = std::vector<Phase>;

// Adds what `whole` has outside `done`. What lies beyond it along i comes first, and then j, and then k.
void add_remainder(Frustum whole, const Frustum& done, std::array<Phase, 3>& phases);

// Appends phases that together are `phase`, cut up so that each has work for all threads.
void share_out(const Phase& phase, int threads, Schedule& schedule);

}  // namespace fvmg::cpu
