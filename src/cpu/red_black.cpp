// Gauss-Seidel sweeps. A pass of red and black does the next two passes as well, while the cells are in the
// cache. It leaves them only what needs fresh ghosts: a few layers along the faces of each box.
#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "cpu/sweep.hpp"
#include "cpu/tasks.hpp"
#include "cpu/tuned.hpp"
#include "cpu/walls.hpp"
#include "cpu/wavefront.hpp"

namespace fvmg::cpu {
namespace {

constexpr int passes_at_once = 3;

// All the sweeps that a box gets from the first of `passes`. In a small box, the layers that they would leave
// cost more than they save.
Frustum first_sweeps(const Patch& patch, Box edges, int passes) {
  constexpr Index3 least{256, 48, 48};
  Frustum all = Frustum::of_box(patch, edges, 2 * passes);
  for (int axis = 0; axis < 3; ++axis) {
    if (all.step.extent()[axis] != 0 && patch.box.extent()[axis] < least[axis]) all.sweeps = 2;
  }
  return all;
}

// `edges`: where no ghosts are needed from another box.
template <class T, int Order>
Schedule schedule_of(const RedBlack<T, Order>& op, Box edges, int threads) {
  const int before = op.index % passes_at_once;
  const int passes = std::min(passes_at_once, op.count - op.index + before);
  const Box inner = hull(op.earlier);  // what goes ahead while messages are under way

  Phase whole;
  std::array<Phase, 3> remainders;
  for (int index = 0; index < op.walls.boxes.count; ++index) {
    const Patch patch = op.walls.boxes[index];
    Frustum all = first_sweeps(patch, edges, passes);
    if (before > 0 && all.sweeps > 2) {
      all.base = all.at(2 * before);  // where the first pass has done this one
      if (op.last) add_remainder(Frustum::of_box(patch, edges, 2), all, remainders);
      continue;
    }
    const Frustum early = all.over(intersection(patch.box, inner), patch.box);
    if (inner.empty() || !early.sturdy()) {
      if (op.last) whole.push_back(all);
    } else if (op.last) {
      add_remainder(all, early, remainders);
    } else {
      whole.push_back(early);
    }
  }
  Schedule schedule;
  share_out(whole, threads, schedule);
  for (const Phase& phase : remainders) share_out(phase, threads, schedule);
  return schedule;
}

template <class T, int Order>
class RedBlackSweeper final : public Sweeper {
 public:
  // `wraps`: the rows are whole, and periodic.
  RedBlackSweeper(const RedBlack<T, Order>& op, const Frustum& frustum, int threads, bool wraps)
      : wraps_(wraps), ahead_(op, frustum.place, threads, op.out) {
    sweeps_.reserve(frustum.sweeps);
    for (int number = 0; number < frustum.sweeps; ++number)
      sweeps_.emplace_back(op.sweep(frustum.first + number), frustum.place);
  }

  void expect(Box cells, bool stacked, std::int64_t updates) override { ahead_.aim(cells, stacked, updates); }

  // Ghosts follow at once. The old ones of the other colour are overwritten, but only these cells read them.
  void sweep(int number, Box cells) override {
    const Pass<Sweep, T, Order>& pass = sweeps_[number];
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

 private:
  bool wraps_;
  std::vector<Pass<Sweep, T, Order>> sweeps_;
  Lookahead<T> ahead_;
};

}  // namespace

template <class T, int Order>
void run_tuned(const Sweep<T, Order>& op, int threads) {
  for_each_block<T>(op.parts, threads, stencil_planes, [&](const Block& block) {
    const Pass pass(op, block.place);
    Lookahead<T> ahead(op, block.place, threads, op.out);
    for (int k = block.cells.lo.k; k < block.cells.hi.k; ++k) {
      ahead.aim_above(block, k, 1);
      sweep_tile(pass, block.plane(k), ahead);
    }
  });
  // The result shares its other colour with u, whose ghosts must last until now.
  if (op.last) run_tuned(op.walls, threads);
}

template <class T, int Order>
void run_tuned(const RedBlack<T, Order>& op, int threads) {
  const int width = op.walls.n.i;
  const bool wraps = op.walls.inside.lo.i != 0 && op.walls.boxes.first.box.extent().i == width;
  const Schedule schedule =
      schedule_of(op, wraps ? op.walls.inside.with(0, 0, width) : op.walls.inside, threads);
  const Sweepers sweepers{sizeof(T), [&](const Frustum& frustum) {
                            return std::make_unique<RedBlackSweeper<T, Order>>(op, frustum, threads, wraps);
                          }};
  std::vector<Crew> crews(schedule.size(), Crew(threads, cells_in_boxes(op.walls.boxes)));
  in_phases(threads, static_cast<int>(schedule.size()), [&](int phase, int share) {
    const auto sweep = [&, phase](int index) {
      run_wavefront(schedule[phase][index], sweepers, crews[phase]);
    };
    crews[phase].take_share(share, static_cast<int>(schedule[phase].size()), schedule[phase].front().size(),
                            sweep);
  });
}

#define FVMG_INSTANTIATE(T, Order)                      \
  template void run_tuned(const Sweep<T, Order>&, int); \
  template void run_tuned(const RedBlack<T, Order>&, int)
FVMG_INSTANTIATE(double, 4);
FVMG_INSTANTIATE(double, 2);
FVMG_INSTANTIATE(float, 4);
FVMG_INSTANTIATE(float, 2);

}  // namespace fvmg::cpu
