// How the cells of an operation are shared among threads.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "backend/operations/reduction.hpp"
#include "cpu/blocks.hpp"
#include "cpu/crew.hpp"
#include "cpu/cuts.hpp"
#include "grid/parts.hpp"
#include "numerics/walls.hpp"

namespace fvmg::cpu {

// Patches cut into slabs, thick enough that a slab at a wall holds all that its formula reads.
class Tasks {
 public:
  Tasks(const Parts<Patch>& patches, int threads) : patches_(patches) {
    if (patches.count == 0) return;
    const bool few_and_unequal = patches.count < many_boxes * threads &&
                                 4 * patches[patches.count - 1].cells.size() < 3 * patches.first.cells.size();
    slabs_ = few_and_unequal ? threads : pieces_of_each(patches.count, threads);
  }

  int count() const { return patches_.count * slabs_; }
  std::int64_t cells_each() const { return patches_.first.cells.size() / slabs_; }

  // Its cells are empty if the patch is too thin for that many slabs.
  Patch operator[](int index) const {
    constexpr double j_cost_if_large = 0.4;
    Patch patch = patches_[index / slabs_];
    const Index3 n = patch.cells.extent(), most = max(uniform(1), {1, n.j / wall_taps, n.k / wall_taps});
    const Index3 cuts = best_cuts(n, most, slabs_, j_cost_if_large);
    patch.cells = index % slabs_ < cuts.product() ? piece_of(patch.cells, cuts, index % slabs_) : Box{};
    return patch;
  }

 private:
  const Parts<Patch>& patches_;
  int slabs_ = 1;
};

template <class Work>
void for_each_task(const Parts<Patch>& patches, int threads, Work work) {
  const Tasks tasks(patches, threads);
  in_parallel(threads, [&](int share) {
    for (int index = share; index < tasks.count(); index += threads) {
      if (const Patch task = tasks[index]; !task.cells.empty()) work(task);
    }
  });
}

// Calls work(block) for blocks of the tasks, whose part of some `planes` of fields fits a core's cache. The
// blocks do not depend on who helps whom, so neither does the rounding.
template <class T, class Work>
void for_each_block(const Parts<Patch>& patches, int threads, int planes, Work work) {
  const Tasks tasks(patches, threads);
  Crew crew(threads, patches.first.cells.size() * patches.count);
  constexpr int enough_to_share = 16;
  const int wanted = crew.helps() ? enough_to_share * threads / tasks.count() : 1;
  const auto walk = [&](int index) {
    const Patch task = tasks[index];
    if (task.cells.empty()) return;
    const Index3 cuts = cuts_into_blocks<T>(task.cells, planes, wanted);
    const int blocks = cuts.j * cuts.k;
    crew.work_through(0, blocks, task.cells.size() / blocks, [task, cuts, &work](int number) {
      Block block{task};
      block.cells = piece_of(task.cells, cuts, number);
      block.top = (cuts.j == 1 ? task : block).cells.hi.k;
      work(block);
    });
  };
  in_parallel(threads, [&](int share) { crew.take_share(share, tasks.count(), tasks.cells_each(), walk); });
}

// The largest of what work(block) returns.
template <class T, class Work>
double largest_of_blocks(const Parts<Patch>& patches, int threads, int planes, Work work) {
  std::vector<Largest> largest(threads);
  for_each_block<T>(patches, threads, planes,
                    [&](const Block& block) { largest[thread_number(threads)].merge(work(block)); });
  return std::ranges::max(largest, {}, &Largest::bits).value();
}

}  // namespace fvmg::cpu
