// Where to cut a box among threads. Rows stay whole.
#pragma once

#include <algorithm>
#include <numeric>
#include <utility>

#include "cpu/host.hpp"
#include "fvmg/box.hpp"

namespace fvmg::cpu {

// Into how many pieces to cut `n` cells along j and k: at most `most`, and at most `pieces` in all. Cells
// along a cut are read by two threads, so the cuts are as small as they can be, with a leaning towards whole
// planes. But a large level goes in blocks of rows anyway. There a cut along j counts only `j_cost_if_large`,
// unless it would take threads away from their NUMA domain's planes.
inline Index3 best_cuts(Index3 n, Index3 most, int pieces, double j_cost_if_large) {
  const bool large = n.product() > 1 << 22 && pieces >= 4 && !spans_numa_domains();
  const double j_cost = large ? j_cost_if_large : 1.5;
  const auto worth = [&](Index3 cuts) {
    return std::pair(cuts.product(), -(1.0 * cuts.k * n.j + j_cost * cuts.j * n.k));
  };
  Index3 best = uniform(1);
  for (int along_k = 1; along_k <= std::min(most.k, pieces); ++along_k) {
    const Index3 cuts{1, std::min(most.j, pieces / along_k), along_k};
    if (worth(cuts) > worth(best)) best = cuts;
  }
  return best;
}

// With this many for each thread, one more or less does not matter.
constexpr int many_boxes = 8;

// Into how many pieces to cut each of some like boxes, so that all threads get as many.
inline int pieces_of_each(int boxes, int threads) {
  return boxes >= many_boxes * threads ? 1 : threads / std::gcd(threads, boxes);
}

// One of the pieces that `cuts` make along j and k. No cut parts the children of a coarse cell.
inline Box piece_of(Box cells, Index3 cuts, int index) {
  for (const int axis : {1, 2}) {
    const auto cut = [&](int at) {
      return at == cuts[axis] ? cells.hi[axis]
                              : cells.lo[axis] + 2 * (cells.extent()[axis] / 2 * at / cuts[axis]);
    };
    const int place = axis == 1 ? index % cuts.j : index / cuts.j;
    cells = cells.with(axis, cut(place), cut(place + 1));
  }
  return cells;
}

}  // namespace fvmg::cpu
