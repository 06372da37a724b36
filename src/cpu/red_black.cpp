// Red and black in one pass: a wavefront in which black trails red by one plane, so that it
// finds its coefficients still in the cache.
#include "cpu/tuned.hpp"
#include "cpu/walls.hpp"
#include "grid/layout.hpp"

namespace fvmg::cpu {
namespace {

template <class T, int Order>
class Wavefront {
 public:
  Wavefront(const RedBlack<T, Order>& op, const Patch& task)
      : red_(op.red_sweep()),
        black_(op.black_sweep()),
        stencils_{{op.matrix, red_.u}, {op.matrix, black_.u}},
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
  void advance() const {
    for_each_block<T>(reds_, [&](Box block) {
      for (int k = block.lo.k; k < block.hi.k; ++k) {
        const Box rows = block.with(2, k, k + 1);
        for (int j = rows.lo.j; j < rows.hi.j; ++j) red_row(j, k);
        // Only a row's own red reads the black ghosts that this overwrites.
        halfway_walls_.row_ends(rows);
        black_rows(intersection(core_, rows.shifted({0, -1, -1})));
      }
    });
    halfway_walls_.rows_beyond(reds_);
  }

  // The other black cells, once every task has advanced.
  void finish() const {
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

  // One copy of this long code serves both colours, and so stays in the processor's instruction cache.
  [[gnu::noinline]] void sweep(Run run) const {
    const Sweep<T, Order>& op = run.colour == red ? red_ : black_;
    const Placement& place = task_.place;
    // Black trails, and fetches its colour for the row that red is on.
    const std::ptrdiff_t ahead = run.colour == black ? place.row + place.plane : 0;
    const bool large = outgrows_cache(op.parts);
    for_each_vector<T, Order>(stencils_[run.colour], place, run, [&](const auto& row, int lanes) FVMG_FLAT {
      if (large) prefetch_next_plane<Order>(row, ahead, op.f, op.out);
      SimdLanes<T>::store(op.update(row), row.site.in(op.out), lanes);
    });
  }

  void red_row(int j, int k) const {
    const int odd = (j + k) & 1;
    Run run{task_.cells.lo.i / 2, task_.cells.hi.i / 2, j, k, red};
    if (odd == 0 && reds_.hi.i > task_.cells.hi.i) ++run.end;
    if (odd == 1 && reds_.lo.i < task_.cells.lo.i) sweep({run.begin - 1, run.begin, j, k, red});
    sweep(run);
  }

  void black_rows(Box cells) const {
    if (cells.empty()) return;
    for_each_row(cells, [&](int j, int k) { sweep({cells.lo.i / 2, cells.hi.i / 2, j, k, black}); });
    // Rows near a j or k wall keep their halfway ghosts until those walls have been filled from them.
    final_walls_.row_ends(intersection(cells, settled_));
  }

  Sweep<T, Order> red_, black_;
  Stencils<T> stencils_[2];  // of each colour's sweep
  WallFiller<T> halfway_walls_, final_walls_;
  Patch task_;
  Box reds_;     // the task, and the rim where it meets another box
  Box core_;     // the black cells of the wavefront
  Box settled_;  // the rows that no j or k wall formula reads
};

}  // namespace

template <class T, int Order>
void run_tuned(const RedBlack<T, Order>& op, int threads) {
  const Tasks tasks(op.parts, threads), earlier(op.earlier, threads);
  const auto finish = [&](const Patch& task) { Wavefront<T, Order>(op, task).finish(); };
#pragma omp parallel num_threads(threads)
  {
    // A whole box waits for nobody, so it is finished while it is in the cache.
    tasks.share([&](const Patch& task) {
      Wavefront<T, Order>(op, task).advance();
      if (task.cells == task.box) finish(task);
    });
    if (op.last) {
#pragma omp barrier
      for (const Tasks* some : {&tasks, &earlier}) {
        some->share([&](const Patch& task) {
          if (task.cells != task.box) finish(task);
        });
      }
    }
  }
}

template void run_tuned(const RedBlack<double, 4>&, int);
template void run_tuned(const RedBlack<double, 2>&, int);
template void run_tuned(const RedBlack<float, 4>&, int);
template void run_tuned(const RedBlack<float, 2>&, int);

}  // namespace fvmg::cpu
