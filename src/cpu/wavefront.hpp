// Takes all the sweeps of a frustum through the cache together. Each trails the one before it by a row and a
// plane, and so finds the coefficients still there.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "cpu/frustum.hpp"
#include "cpu/sweep.hpp"
#include "cpu/walls.hpp"

namespace fvmg::cpu {

template <class T, int Order>
class Wavefront {
 public:
  // `wraps`: the rows are whole, and periodic.
  Wavefront(const RedBlack<T, Order>& op, const Frustum& frustum, bool wraps)
      : frustum_(frustum), last_(frustum.sweeps - 1), wraps_(wraps), ahead_(op, frustum.place, op.out) {
    sweeps_.reserve(frustum.sweeps);
    for (int number = 0; number <= last_; ++number)
      sweeps_.emplace_back(op.sweep(frustum.first + number), frustum.place);
  }

  void run() {
    const std::vector<Box> all = tiles();
    for (std::size_t index = 0; index < all.size(); ++index) {
      if (index + 1 < all.size()) aim(all[index], all[index + 1]);
      for (int number = 0; number <= last_; ++number) {
        if (const Box cells = cells_of(all[index], number); !cells.empty()) sweep(sweeps_[number], cells);
      }
    }
  }

 private:
  Box cells_of(Box tile, int number) const {
    return intersection(frustum_.at(number), tile.shifted({0, -number, -number}));
  }

  // Ghosts follow at once. The old ones of the other colour are overwritten, but only these cells read them.
  void sweep(const Pass<Sweep, T, Order>& pass, Box cells) {
    sweep_tile(pass, cells, ahead_);
    const WallFiller<T> walls(pass.op.walls, pass.place);
    if (!wraps_) return walls.all(cells);
    // Each end of a row is the other's ghost.
    T* const out = pass.op.out.of(pass.op.colour);
    const int pairs = cells.extent().i / 2;
    for_each_row(cells, [&](int j, int k) FVMG_FLAT {
      T* const row = out + pass.place.offset({0, j, k});
      row[-1] = row[pairs - 1];
      row[pairs] = row[0];
    });
    walls.rows_beyond(cells.with(0, -2, cells.hi.i + 2));
  }

  // Stacks of thin tiles of whole rows. One at a wall is thick enough to hold what the wall's formula reads,
  // in every sweep.
  std::vector<Box> tiles() const {
    const Box top = frustum_.at(last_).shifted({0, last_, last_});
    const Box all{min(frustum_.base.lo, top.lo), max(frustum_.base.hi, top.hi)};
    constexpr int few_cells = 10000, fields = 6, thin = 2;
    if (last_ == 0 || all.size() < few_cells) return {all};

    const int thick = last_ + wall_taps, rows = all.extent().j;
    const int stacks = std::max(1, std::min(blocks_for<T>(all, fields * (last_ + thin + 2)), rows / thick));
    const int opening = frustum_.step.lo.k == 0 ? thick : thin, closing = frustum_.step.hi.k == 0 ? thick : 1;
    std::vector<Box> tiles;
    for (int stack = 0; stack < stacks; ++stack) {
      const Box block = all.with(1, all.lo.j + rows * stack / stacks, all.lo.j + rows * (stack + 1) / stacks);
      for (int k = all.lo.k, next = k + opening; k < all.hi.k; k = next, next += thin) {
        if (all.hi.k - next < closing) next = all.hi.k;
        tiles.push_back(block.with(2, k, next));
      }
    }
    return tiles;
  }

  // Has the lookahead fetch the next tile during this one.
  void aim(Box now, Box next) {
    Box wanted{next.hi, next.lo - uniform(last_)};
    std::int64_t work = 0;
    int reached = now.lo.k - last_;
    for (int number = 0; number <= last_; ++number) {
      const Box cells = cells_of(next, number), done = cells_of(now, number);
      if (!cells.empty()) wanted = {min(wanted.lo, cells.lo), max(wanted.hi, cells.hi)};
      if (!done.empty()) reached = std::max(reached, done.hi.k);
      work += done.size();
    }
    const bool stacked = next.lo.k == now.hi.k;
    if (stacked) wanted.lo.k = reached;
    ahead_.aim(wanted, stacked, work / 2);
  }

  const Frustum& frustum_;
  int last_;
  bool wraps_;
  std::vector<Pass<Sweep, T, Order>> sweeps_;
  Lookahead<T> ahead_;
};

}  // namespace fvmg::cpu
