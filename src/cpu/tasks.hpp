// How work is shared among threads, and ordered for the caches.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "grid/parts.hpp"

namespace fvmg::cpu {

// Patches cut into slabs, at least four cells thick so that a slab at a wall holds all that its formula
// reads.
class Tasks {
 public:
  Tasks(const Parts<Patch>& patches, int threads) : patches_(patches) {
    if (patches.count == 0) return;
    const bool alike = 4 * patches[patches.count - 1].cells.size() >= 3 * patches.first.cells.size();
    slabs_ = patches.count >= 8 * threads ? 1 : alike ? threads / std::gcd(threads, patches.count) : threads;
  }

  // Call it from every thread of a parallel region. A task always falls to the same thread, whose caches
  // may still hold it, and no thread waits for another at the end.
  template <class Work>
  void share(Work work) const {
#pragma omp for schedule(static, 1) nowait
    for (int task = 0; task < patches_.count * slabs_; ++task) {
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
    const auto room = [&](int axis, int thinnest) { return std::max(1, cells.extent()[axis] / thinnest); };
    int along_k = std::min(slabs_, room(2, 8));
    while (slabs_ % along_k != 0) --along_k;
    const int along_j = std::min(slabs_ / along_k, room(1, 4));
    if (index >= along_k * along_j) return {};
    return piece(piece(cells, 2, index / along_j, along_k), 1, index % along_j, along_j);
  }

  const Parts<Patch>& patches_;
  int slabs_ = 1;
};

// Calls work(block) for blocks of whole rows, in an order that is increasing in j and in k. A sweep through
// a block keeps about twenty planes of it alive, and these should stay in a core's own cache.
template <class T, class Work>
void for_each_block(Box cells, Work work) {
  constexpr int cached_bytes = 640 << 10, planes = 32;
  constexpr int live_planes = 20, halo_rows = 3;
  const int fit =
      std::max(8, cached_bytes / (live_planes * cells.extent().i * static_cast<int>(sizeof(T))) - halo_rows);
  const int strips = (cells.extent().j + fit - 1) / fit;
  const int rows = (cells.extent().j + 2 * strips - 1) / (2 * strips) * 2;
  for (int k = cells.lo.k; k < cells.hi.k; k += planes) {
    for (int j = cells.lo.j; j < cells.hi.j; j += rows) {
      work(cells.with(1, j, std::min(j + rows, cells.hi.j)).with(2, k, std::min(k + planes, cells.hi.k)));
    }
  }
}

template <class Work>
FVMG_INLINE void for_each_row(Box cells, Work work) {
  for (int k = cells.lo.k; k < cells.hi.k; ++k) {
    for (int j = cells.lo.j; j < cells.hi.j; ++j) work(j, k);
  }
}

}  // namespace fvmg::cpu
