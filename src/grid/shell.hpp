// Compact storage for the few cells of a rank's block that lie near a wall.
#pragma once

#include <cstdint>

#include "grid/field.hpp"

namespace fvmg {

// Even and odd cells of a row are kept apart, so that a run of one colour has unit stride. Each half has the
// four planes at the k walls, and then for every plane the four rows at the j walls and each row's two ends.
struct Shell {
  Box regular;  // the cells that are not in the shell
  Box pairs;    // of the block and a rim around it

  Shell() = default;
  Shell(Box clear, Box block) : regular(clear), pairs(pairs_of(block.grown(1))) {}

  FVMG_INLINE bool has_row(Index3 cell) const {
    return !regular.spans(1, cell.j) || !regular.spans(2, cell.k);
  }
  FVMG_INLINE std::int64_t plane_stride() const { return layers * pairs.extent().i + 2 * pairs.extent().j; }
  FVMG_INLINE std::int64_t size() const { return 2 * half(); }

  FVMG_INLINE std::int64_t offset(Index3 cell) const {
    const Index3 at = cell.with(0, cell.i >> 1) - pairs.lo, extent = pairs.extent();
    const std::int64_t start = (cell.i & 1) * half();
    if (!regular.spans(2, cell.k))
      return start + (std::int64_t{layer(cell, 2)} * extent.j + at.j) * extent.i + at.i;
    const int in_plane = regular.spans(1, cell.j) ? layers * extent.i + 2 * at.j + layer(cell, 0) / 2
                                                  : layer(cell, 1) * extent.i + at.i;
    return start + whole_planes() + at.k * plane_stride() + in_plane;
  }
  bool operator==(const Shell&) const = default;

 private:
  static constexpr int layers = 4, overrun = 16;  // a SIMD load may read past the last cell

  // 0 and 1 at the low wall, 2 and 3 at the high one.
  FVMG_INLINE int layer(Index3 cell, int axis) const {
    return cell[axis] < regular.lo[axis] ? cell[axis] : cell[axis] - regular.hi[axis] + 2;
  }
  FVMG_INLINE std::int64_t whole_planes() const { return pairs.extent().with(2, layers).product(); }
  FVMG_INLINE std::int64_t half() const {
    return whole_planes() + pairs.extent().k * plane_stride() + overrun;
  }
};

// Where the black cell at each end of a row keeps its gains: one for each red cell that its ghosts are made
// of. Those are in the two pairs nearest the wall, in its own row and in the four around that.
struct RowEndSlots {
  static constexpr int rows = 5, pairs = 2;

  Box block;

  FVMG_INLINE static constexpr Index3 step_to(int row) {
    return row == 0 ? Index3{} : along((row + 1) / 2, row % 2 == 0 ? 1 : -1);
  }
  FVMG_INLINE int stride() const { return block.extent().j; }
  FVMG_INLINE std::int64_t plane_stride() const { return std::int64_t{2 * rows * pairs} * stride(); }
  FVMG_INLINE std::int64_t size() const { return block.extent().k * plane_stride(); }
  // Of the first gain. That for `row` and `pair` is (row pairs + pair) strides on.
  FVMG_INLINE std::int64_t offset(int side, int j, int k) const {
    return (k - block.lo.k) * plane_stride() + side * rows * pairs * stride() + (j - block.lo.j);
  }
  bool operator==(const RowEndSlots&) const = default;
};

}  // namespace fvmg
