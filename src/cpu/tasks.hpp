// How work is shared among threads.
#pragma once

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "backend/operations/reduction.hpp"
#include "cpu/host.hpp"
#include "grid/parts.hpp"

namespace fvmg::cpu {

// Calls work(phase, share) for each of `threads` shares, with a barrier between one phase and the next. A
// share always falls to the same thread, whose caches may still hold its data.
template <class Work>
void in_phases(int threads, int phases, Work work) {
  if (threads == 1 || phases == 0) {  // even a team of one costs as much as a small level
    for (int phase = 0; phase < phases; ++phase) work(phase, 0);
    return;
  }
#pragma omp parallel num_threads(threads)
  for (int phase = 0; phase < phases; ++phase) {
    if (phase > 0) {
#pragma omp barrier
    }
#pragma omp for schedule(static, 1) nowait
    for (int share = 0; share < threads; ++share) work(phase, share);
  }
}

template <class Work>
void in_parallel(int threads, Work work) {
  in_phases(threads, 1, [&](int /*phase*/, int share) { work(share); });
}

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

// Patches cut into slabs, at least four cells thick so that a slab at a wall holds all that its formula
// reads.
class Tasks {
 public:
  Tasks(const Parts<Patch>& patches, int threads) : patches_(patches), threads_(threads) {
    if (patches.count == 0) return;
    const bool alike = 4 * patches[patches.count - 1].cells.size() >= 3 * patches.first.cells.size();
    slabs_ = patches.count >= 8 * threads ? 1 : alike ? threads / std::gcd(threads, patches.count) : threads;
  }

  // Calls work(task) for the tasks of one share.
  template <class Work>
  void take(int share, Work work) const {
    for (int task = share; task < patches_.count * slabs_; task += threads_) {
      Patch patch = patches_[task / slabs_];
      patch.cells = slab(patch.cells, task % slabs_);
      if (!patch.cells.empty()) work(patch);
    }
  }

 private:
  static Box piece(Box cells, int axis, int index, int pieces) {
    const auto cut = [&](int at) {
      return at == pieces ? cells.hi[axis] : cells.lo[axis] + 2 * (cells.extent()[axis] / 2 * at / pieces);
    };
    return cells.with(axis, cut(index), cut(index + 1));
  }

  Box slab(Box cells, int index) const {
    const Index3 n = cells.extent();
    const Index3 best = best_cuts(n, max(uniform(1), {1, n.j / thinnest, n.k / thinnest}), slabs_, 0.4);
    if (index >= best.product()) return {};
    return piece(piece(cells, 2, index / best.j, best.k), 1, index % best.j, best.j);
  }

  static constexpr int thinnest = 4;

  const Parts<Patch>& patches_;
  int threads_, slabs_ = 1;
};

template <class Work>
void for_each_task(const Parts<Patch>& patches, int threads, Work work) {
  const Tasks tasks(patches, threads);
  in_parallel(threads, [&](int share) { tasks.take(share, work); });
}

// The largest of what work(task) returns.
template <class Work>
double largest_of_tasks(const Parts<Patch>& patches, int threads, Work work) {
  const Tasks tasks(patches, threads);
  std::vector<Largest> shares(threads);
  in_parallel(threads, [&](int share) {
    tasks.take(share, [&](const Patch& task) { shares[share].merge(work(task)); });
  });
  return std::ranges::max(shares, {}, &Largest::bits).value();
}

}  // namespace fvmg::cpu
