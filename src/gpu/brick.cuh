// Stencils on a level between the assembled and the tiled ones. It stays in the cache, and a kernel's time
// goes to its launch and its instructions. So each block also fills the wall ghosts beside its own brick of
// cells.
#pragma once

#include "gpu/kernels.cuh"
#include "gpu/prepare.cuh"

namespace fvmg::gpu {

constexpr int brick_pairs = 16, brick_threads = brick_pairs * wall_taps * wall_taps;

FVMG_INLINE constexpr Index3 brick_size() { return {2 * brick_pairs, wall_taps, wall_taps}; }

// A block's cells, with a thread for each pair, and a value for each in shared memory.
template <class T>
class Brick {
 public:
  // There are `count` bricks to a part.
  __device__ __forceinline__ Brick(const Parts<Patch>& parts, Index3 count)
      : patch(parts[blockIdx.x / (count.i * count.j * count.k)]) {
    const Index3 index = unit_of({{}, count}, blockIdx.x % (count.i * count.j * count.k));
    const auto cuts = [&](Index3 at) FVMG_FLAT { return Index3{cut(0, at.i), cut(1, at.j), cut(2, at.k)}; };
    cells = {cuts(index), cuts(index + uniform(1))};
    pair = pairs_of(cells).lo + unit_of(pairs_of({{}, brick_size()}), threadIdx.x);
    has_pair = pairs_of(cells).contains(pair);
  }

  // One layer of ghosts has room too.
  __device__ __forceinline__ T& value(Index3 cell) const {
    constexpr Index3 room = brick_size() + uniform(2);
    __shared__ T values[room.k][room.j][room.i];
    const Index3 at = cell - cells.lo + uniform(1);
    return values[at.k][at.j][at.i];
  }

  // Calls visit(site) for both of this thread's cells.
  template <class Visit>
  __device__ __forceinline__ void for_pair(Visit visit) const {
    if (!has_pair) return;
    FVMG_UNROLL_STENCILS
    for (int odd = 0; odd < 2; ++odd) visit(Site::in_pair(patch.place, pair, odd));
  }
  template <class Value>
  __device__ __forceinline__ void set_pair(Value value_at) const {
    for_pair([&](const Site& site) FVMG_FLAT { value(site.cell) = value_at(site); });
  }

  Patch patch;
  Box cells;
  Index3 pair;
  bool has_pair;

 private:
  // The last brick must hold all the cells that a wall's formula taps, and may take some from the one before.
  __device__ __forceinline__ int cut(int axis, int index) const {
    const int at = patch.cells.lo[axis] + index * brick_size()[axis], end = patch.cells.hi[axis];
    return at >= end ? end : at > end - wall_taps ? end - wall_taps : at;
  }
};

// Fills the ghosts of a brick from its values, one axis after the other.
template <class T>
class BrickWalls {
 public:
  __device__ __forceinline__ BrickWalls(const FillWalls<T>& op, const Brick<T>& brick)
      : op_(op), brick_(brick) {
    if (threadIdx.x < 6) formula(threadIdx.x) = op.formulas[threadIdx.x];
  }

  // Whatever a sweep reads of these ghosts, it reads in this block, and so before the first barrier.
  __device__ __forceinline__ void fill() const {
    Box known = brick_.cells;
    FVMG_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const bool low = known.lo[axis] == op_.inside.lo[axis], high = known.hi[axis] == op_.inside.hi[axis];
      if (!low && !high) continue;
      __syncthreads();
      // A thread for each column along the axis, those of the ghosts so far included.
      const Box room{{}, (brick_size() + Index3{2, 2, 0}).with(axis, 1)};
      const Index3 offset = unit_of(room, threadIdx.x), column = known.lo + offset;
      if (room.contains(offset) && known.contains(column)) {
        if (low) fill_column(column, axis, 0);
        if (high) fill_column(column.with(axis, known.hi[axis] - 1), axis, 1);
      }
      known = known.with(axis, known.lo[axis] - (low ? 1 : 0), known.hi[axis] + (high ? 1 : 0));
    }
  }

 private:
  __device__ __forceinline__ static WallFormula<T>& formula(int wall) {
    __shared__ WallFormula<T> formulas[6];
    return formulas[wall];
  }

  __device__ __forceinline__ void fill_column(Index3 first, int axis, int side) const {
    const Index3 outwards = along(axis, 2 * side - 1);
    const auto tap = [&](int index) FVMG_FLAT { return brick_.value(first - index * outwards); };
    const T near = formula(2 * axis + side).ghost(0, tap), far = formula(2 * axis + side).ghost(1, tap);
    const Site site = Site::at(brick_.patch.place, first);
    *site.moved(outwards).in(op_.u) = brick_.value(first + outwards) = near;
    if (op_.depth == 2) *site.moved(2 * outwards).in(op_.u) = far;
  }

  const FillWalls<T>& op_;
  const Brick<T>& brick_;
};

// On these levels the diagonal is cheaper to read than to work out.
template <class T, int Order>
struct RowWithDiagonal : MatrixRow<T, Order> {
  Field<T> inverse_diagonal;

  __device__ __forceinline__ T correction(Field<T> f, Field<T> divisor = {}) const {
    const T factor = this->read(divisor ? divisor : inverse_diagonal);
    const T residual = this->residual(f);
    return divisor ? residual / factor : residual * factor;
  }
};

template <class T, int Order>
__global__ void __launch_bounds__(brick_threads, Order == 2 ? 3 : 2)
    brick_sweep_kernel(const FVMG_IN_PLACE Sweep<T, Order> op, Index3 count) {
  vendor::let_next_kernel_start();
  const Brick<T> brick(op.parts, count);
  const BrickWalls<T> walls(op.walls, brick);
  const Site site = Site::of_colour(brick.patch.place, brick.pair, op.colour);
  const RowWithDiagonal<T, Order> row{{op.matrix, site, {op.u}}, op.inverse_diagonal};
  wait_once_prepared();
  if (brick.has_pair) {
    const T other = op.u.of(1 - op.colour)[site.offset];
    *site.in(op.out) = brick.value(site.cell) = op.update(row);
    brick.value(site.cell.with(0, site.cell.i ^ 1)) = other;
  }
  walls.fill();
}

template <class T, int Order>
__global__ void __launch_bounds__(brick_threads, 2)
    brick_relax_kernel(const FVMG_IN_PLACE Relax<T, Order> op, Index3 count) {
  vendor::let_next_kernel_start();
  const Brick<T> brick(op.parts, count);
  const BrickWalls<T> walls(op.walls, brick);
  wait_once_prepared();
  brick.set_pair([&](const Site& site) FVMG_FLAT {
    return op.update(RowWithDiagonal<T, Order>{{op.matrix, site, {op.u}}, op.inverse_diagonal});
  });
  brick.for_pair([&](const Site& site) FVMG_FLAT { *site.in(op.out) = brick.value(site.cell); });
  walls.fill();
}

template <class T, int Order>
__global__ void __launch_bounds__(brick_threads, 2)
    brick_residual_kernel(const FVMG_IN_PLACE RestrictResidual<T, Order> op, Index3 count) {
  vendor::let_next_kernel_start();
  const Brick<T> brick(op.parts, count);
  wait_once_prepared();
  brick.set_pair([&](const Site& site) FVMG_FLAT {
    return MatrixRow<T, Order>{op.matrix, site, {op.u}}.residual(op.f);
  });
  __syncthreads();
  const Index3 coarse = halved(brick.cells.lo) + unit_of({{}, halved(brick_size())}, threadIdx.x);
  if (!brick.cells.coarsened().contains(coarse)) return;
  brick.patch.coarse.at(op.coarse_f, coarse) = mean_of_children(
      brick.patch, coarse, [&](const Site& child) FVMG_FLAT { return brick.value(child.cell); });
}

template <class Op>
void launch_bricks(void (*kernel)(Op, Index3), const Op& op, Launcher& launcher) {
  const Index3 cells = op.parts.extent, size = brick_size();
  const Index3 count{divide_up(cells.i, size.i), divide_up(cells.j, size.j), divide_up(cells.k, size.k)};
  launcher.launch(kernel, count.product() * op.parts.count, brick_threads, 0, op, count);
}

template <class T, int Order>
void launch_by_bricks(const Sweep<T, Order>& op, Launcher& launcher) {
  launch_bricks(brick_sweep_kernel<T, Order>, op, launcher);
}

template <class T, int Order>
void launch_by_bricks(const Relax<T, Order>& op, Launcher& launcher) {
  launch_bricks(brick_relax_kernel<T, Order>, op, launcher);
}

template <class T, int Order>
void launch_by_bricks(const RestrictResidual<T, Order>& op, Launcher& launcher) {
  launch_bricks(brick_residual_kernel<T, Order>, op, launcher);
}

}  // namespace fvmg::gpu
