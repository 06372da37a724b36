// Gauss-Seidel sweeps. Red and black in one pass are a wavefront in which black trails red by one plane, so
// that it finds its coefficients still in the cache.
#include "cpu/sweep.hpp"
#include "cpu/tasks.hpp"
#include "cpu/tuned.hpp"
#include "cpu/walls.hpp"
#include "grid/layout.hpp"

namespace fvmg::cpu {
namespace {

template <class T, int Order>
class Wavefront {
 public:
  Wavefront(const RedBlack<T, Order>& op, const Patch& task)
      : red_(op.red_sweep(), task.place, op.out),
        black_(op.black_sweep(), task.place, op.out, {0, 1, 1}),
        halfway_walls_(op.walls.on(op.halfway()), task.place),
        final_walls_(op.walls, task.place),
        task_(task),
        reds_(task.cells),
        core_(task.cells),
        settled_(op.walls.inside.grown(-wall_taps).with(0, task.cells.lo.i, task.cells.hi.i)) {
    for (int axis = 0; axis < 3; ++axis) {
      const auto [low_rim, low_wait] =
          at_face(axis, task.cells.lo[axis], task.box.lo[axis], op.walls.inside.lo[axis]);
      const auto [high_rim, high_wait] =
          at_face(axis, task.cells.hi[axis], task.box.hi[axis], op.walls.inside.hi[axis]);
      reds_ = reds_.with(axis, reds_.lo[axis] - low_rim, reds_.hi[axis] + high_rim);
      core_ = core_.with(axis, core_.lo[axis] + low_wait, core_.hi[axis] - high_wait);
    }
  }

  // All red cells, and the black ones that need nothing from another thread or from a j or k wall.
  void advance() {
    for_each_plane<T>(reds_, [&](Box block, int k) {
      const Box rows = block.with(2, k, k + 1);
      sweep_plane<red>(red_, rows, k + 1 < block.hi.k);
      // Only a row's own red reads the black ghosts that this overwrites.
      halfway_walls_.row_ends(rows);
      black_rows(intersection(core_, rows.shifted({0, -1, -1})), k + 1 < block.hi.k);
    });
    halfway_walls_.rows_beyond(reds_);
  }

  // The other black cells, once every task has advanced.
  void finish() {
    for_each_slab(task_.cells, core_, [&](Box slab) { black_rows(slab); });
    for_each_slab(task_.cells, settled_, [&](Box slab) { final_walls_.row_ends(slab); });
    final_walls_.rows_beyond(task_.cells);
  }

 private:
  // How far red goes beyond a face of the task, and how many layers of black must wait inside it.
  static std::pair<int, int> at_face(int axis, int face, int box_face, int wall) {
    if (face == wall) return {0, axis == 0 ? 0 : Order / 2};
    if (face == box_face) return {1, 0};
    return {0, axis == 0 ? 2 * SimdLanes<T>::count : 1};
  }

  // `more`: the rows above these come next.
  void black_rows(Box cells, bool more = false) {
    if (cells.empty()) return;
    for (int k = cells.lo.k; k < cells.hi.k; ++k)
      sweep_plane<black>(black_, cells.with(2, k, k + 1), more || k + 2 < cells.hi.k);
    // Rows near a j or k wall keep their halfway ghosts until those walls have been filled from them.
    final_walls_.row_ends(intersection(cells, settled_));
  }

  Pass<Sweep, T, Order> red_, black_;
  WallFiller<T> halfway_walls_, final_walls_;
  Patch task_;
  Box reds_;     // the task, and the rim where it meets another box
  Box core_;     // the black cells of the wavefront
  Box settled_;  // the rows that no j or k wall formula reads
};

}  // namespace

template <class T, int Order>
void run_tuned(const Sweep<T, Order>& op, int threads) {
  const auto sweep = op.colour == red ? sweep_plane<red, T, Order> : sweep_plane<black, T, Order>;
  for_each_task(op.parts, threads, [&](const Patch& task) {
    Pass pass(op, task.place, op.out);
    for_each_plane<T>(task.cells,
                      [&](Box block, int k) { sweep(pass, block.with(2, k, k + 1), k + 1 < block.hi.k); });
  });
  // The result shares its other colour with u, whose ghosts must last until now.
  if (op.last) run_tuned(op.walls, threads);
}

template <class T, int Order>
void run_tuned(const RedBlack<T, Order>& op, int threads) {
  const Tasks tasks(op.parts, threads), earlier(op.earlier, threads);
  const auto advance = [&](int share) {
    tasks.take(share, [&](const Patch& task) {
      Wavefront<T, Order> wavefront(op, task);
      wavefront.advance();
      // A whole box waits for nobody, so it is finished while it is in the cache.
      if (task.cells == task.box) wavefront.finish();
    });
  };
  const auto finish = [&](int share) {
    for (const Tasks* some : {&tasks, &earlier}) {
      some->take(share, [&](const Patch& task) {
        if (task.cells != task.box) Wavefront<T, Order>(op, task).finish();
      });
    }
  };
  op.last ? in_parallel(threads, advance, finish) : in_parallel(threads, advance);
}

#define FVMG_INSTANTIATE(T, Order)                      \
  template void run_tuned(const Sweep<T, Order>&, int); \
  template void run_tuned(const RedBlack<T, Order>&, int)
FVMG_INSTANTIATE(double, 4);
FVMG_INSTANTIATE(double, 2);
FVMG_INSTANTIATE(float, 4);
FVMG_INSTANTIATE(float, 2);

}  // namespace fvmg::cpu
