// Restriction, interpolation, ghost copies and wall ghosts, row by row.
#include <vector>

#include "cpu/coarse_rows.hpp"
#include "cpu/tasks.hpp"
#include "cpu/tuned.hpp"
#include "cpu/walls.hpp"

namespace fvmg::cpu {
namespace {

// Splits a tile of one coarse plane along k, then j, then i, through buffers whose rows are in plain order.
template <class T, int Degree>
class TileInterpolator {
 public:
  static constexpr int width = 128, height = 8, reach = Degree / 2;

  TileInterpolator(const Interpolate<T, Degree>& op, const Patch& task) : op_(op), task_(task) {}

  void operator()(Box tile) {
    const int cells = tile.extent().i;
    for (int j = -reach; j < tile.extent().j + reach; ++j)
      split_along_k(tile.lo + Index3{-reach, j, 0}, j + reach, cells + 2 * reach);
    for (int half = 0; half < 2; ++half) {
      for (int j = 0; j < tile.extent().j; ++j) {
#pragma omp simd
        for (int i = 0; i < cells + 2 * reach; ++i) {
          const auto halves =
              split_cell<Degree, T>([&](int dj) FVMG_FLAT { return planes_[half][j + reach + dj][i]; });
          rows_[0][i] = halves.low;
          rows_[1][i] = halves.high;
        }
        for (int row = 0; row < 2; ++row)
          split_along_i(rows_[row] + reach, 2 * tile.lo + Index3{0, 2 * j + row, half}, cells);
      }
    }
  }

 private:
  void split_along_k(Index3 first, int row, int cells) {
    const Site even = Site::at(task_.coarse, first), odd = even.moved(along(0));
    const T* from[2][Degree + 1];
    for (int dk = -reach; dk <= reach; ++dk) {
      from[0][dk + reach] = even.moved(along(2, dk)).in(op_.coarse);
      from[1][dk + reach] = odd.moved(along(2, dk)).in(op_.coarse);
    }
#pragma omp simd
    for (int pair = 0; pair < (cells + 1) / 2; ++pair) {
      FVMG_UNROLL
      for (int second = 0; second < 2; ++second) {
        const auto halves =
            split_cell<Degree, T>([&](int dk) FVMG_FLAT { return from[second][dk + reach][pair]; });
        planes_[0][row][2 * pair + second] = halves.low;
        planes_[1][row][2 * pair + second] = halves.high;
      }
    }
  }

  void split_along_i(const T* coarse, Index3 first, int cells) const {
    T* const low = &task_.place.at(op_.fine, first);
    T* const high = &task_.place.at(op_.fine, first + along(0));
    const bool add = op_.add;
    for (int i = 0; i <= cells; i += cache_line / sizeof(T)) {  // the children of the next coarse row
      __builtin_prefetch(low + (i + 2 * task_.place.row), 1);
      __builtin_prefetch(high + (i + 2 * task_.place.row), 1);
    }
#pragma omp simd
    for (int i = 0; i < cells; ++i) {
      const auto halves = split_cell<Degree, T>([&](int di) FVMG_FLAT { return coarse[i + di]; });
      low[i] = add ? low[i] + halves.low : halves.low;
      high[i] = add ? high[i] + halves.high : halves.high;
    }
  }

  const Interpolate<T, Degree>& op_;
  const Patch& task_;
  alignas(64) T planes_[2][height + 2 * reach][width + 16];
  alignas(64) T rows_[2][width + 16];
};

template <class T>
void copy_rows(const CopyCells<T>& op, const Copy& copy, Box cells) {
  const std::ptrdiff_t from_step = std::ptrdiff_t{2} * copy.from.place.row,
                       to_step = std::ptrdiff_t{2} * copy.to.place.row;
  for (int k = cells.lo.k; k < cells.hi.k; ++k) {
    for_each_lattice(cells.with(2, k, k + 1), 1, [&](Index3 first, int count, int rows) FVMG_FLAT {
      const T* const from = &copy.from.at(op.from, first + copy.shift);
      T* const to = &copy.to.at(op.to, first);
      for (int row = 0; row < rows; ++row) {
        const T* const source = from + row * from_step;
        T* const target = to + row * to_step;
        __builtin_prefetch(source + 2 * copy.from.place.plane);
        __builtin_prefetch(target + 2 * copy.to.place.plane, 1);
        if (count <= 2) {  // a face normal to i
          target[0] = source[0];
          target[count - 1] = source[count - 1];
        } else {
          std::copy_n(source, count, target);
        }
      }
    });
  }
}

}  // namespace

template <class T>
double run_tuned(const Restrict<T>& op, int threads) {
  return largest_of_blocks<T>(op.parts, threads, transfer_planes, [&](const Patch& task) {
    const Box cells = task.cells.coarsened();
    const int count = cells.extent().i;
    std::vector<T> row(count);
    T* const sums = row.data();
    Largest norm;
    for_each_row(cells, [&](int j, int k) {
      const Site first = first_child(task, {cells.lo.i, j, k});
      const T* children[8];
      for (int child = 0; child < 8; ++child) children[child] = first.moved(to_child(child)).in(op.fine);
      std::int64_t most = 0;
#pragma omp simd reduction(max : most)
      for (int i = 0; i < count; ++i) {
        T sum = 0;
        FVMG_UNROLL
        for (int child = 0; child < 8; ++child) {
          sum += children[child][i];
          const std::int64_t size = Largest::of(children[child][i]).bits;
          most = size > most ? size : most;
        }
        sums[i] = sum;
      }
      norm.merge({most});
      store_means(sums, count, task.coarse, op.coarse, {cells.lo.i, j, k});
    });
    return norm;
  });
}

template <class T, int Degree>
void run_tuned(const Interpolate<T, Degree>& op, int threads) {
  using Tile = TileInterpolator<T, Degree>;
  for_each_block<T>(op.parts, threads, transfer_planes, [&](const Patch& task) {
    Tile interpolate(op, task);
    const WallFiller<T> walls(op.walls, task.place);
    const Box cells = task.cells.coarsened();
    for (int k = cells.lo.k; k < cells.hi.k; ++k) {
      for (int j = cells.lo.j; j < cells.hi.j; j += Tile::height) {
        const Box rows = intersection(cells, cells.with(1, j, j + Tile::height).with(2, k, k + 1));
        for (int i = cells.lo.i; i < cells.hi.i; i += Tile::width) {
          interpolate(intersection(rows, rows.with(0, i, i + Tile::width)));
        }
        walls.row_ends({2 * rows.lo, 2 * rows.hi});
      }
    }
    walls.rows_beyond(task.cells);
  });
}

template <class T>
void run_tuned(const FillWalls<T>& op, int threads) {
  if (op.parts.count == 0) return;
  for_each_task(op.boxes, threads, [&](const Patch& task) { WallFiller<T>(op, task.place).all(task.cells); });
}

template <class T>
void run_tuned(const CopyCells<T>& op, int threads) {
  if (threads == 1 || op.parts.count >= 64 * threads) {
    in_parallel(threads, [&](int share) {
      // The copies into a box share lines, and so stay with one thread.
      const auto first_of = [&](std::int64_t share) {
        return static_cast<int>(share * op.parts.count / threads);
      };
      for (int index = first_of(share); index < first_of(share + 1); ++index)
        copy_rows(op, op.parts[index], op.parts[index].cells);
    });
    return;
  }
  // A few large copies are shared out by where they are, as the cells beside them were.
  const Box all = hull(op.parts);
  for_each_task({nullptr, 1, {}, {all, all, {}, {}}}, threads, [&](const Patch& task) {
    for (int index = 0; index < op.parts.count; ++index) {
      const Copy copy = op.parts[index];
      if (const Box cells = intersection(copy.cells, task.cells); !cells.empty()) copy_rows(op, copy, cells);
    }
  });
}

template double run_tuned(const Restrict<double>&, int);
template double run_tuned(const Restrict<float>&, int);
template void run_tuned(const Interpolate<double, 4>&, int);
template void run_tuned(const Interpolate<double, 2>&, int);
template void run_tuned(const Interpolate<float, 2>&, int);
template void run_tuned(const FillWalls<double>&, int);
template void run_tuned(const FillWalls<float>&, int);
template void run_tuned(const CopyCells<double>&, int);
template void run_tuned(const CopyCells<float>&, int);

}  // namespace fvmg::cpu
