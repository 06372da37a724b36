// Compact storage for the few cells of a rank's block that lie near a wall.
#pragma once

#include <cstdint>

#include "grid/field.hpp"

namespace fvmg {

// First come the four planes at the k walls. Every other plane has only its four rows at the j walls, and
// the two ends of each row. A plane keeps even and odd cells apart, so that a run of one colour has unit
// stride.
struct Shell {
  static constexpr int layers = 4;  // along each axis

  Box regular;   // the cells that are not in the shell
  Box pairs;     // of the block and a rim around it
  int ring = 0;  // the size of a plane between the k walls

  Shell() = default;
  Shell(Box clear, Box block)
      : regular(clear),
        pairs(pairs_of(block.grown(1))),
        ring(layers * (2 * pairs.extent().i + pairs.extent().j)) {}

  FVMG_INLINE bool has_row(Index3 cell) const {
    return !regular.spans(1, cell.j) || !regular.spans(2, cell.k);
  }
  FVMG_INLINE std::int64_t size() const {
    return layers * wall_plane() + pairs.extent().k * std::int64_t{ring} + overrun;
  }
  FVMG_INLINE std::int64_t offset(Index3 cell) const {
    const int j = cell.j - pairs.lo.j;
    if (!regular.spans(2, cell.k)) return layer(cell.k, 2) * wall_plane() + in_row(j, cell.i);
    const int in_ring = regular.spans(1, cell.j)
                            ? layers * (2 * pairs.extent().i + j) + (layer(cell.i, 0) & 2) + (cell.i & 1)
                            : in_row(layer(cell.j, 1), cell.i);
    return layers * wall_plane() + (cell.k - pairs.lo.k) * std::int64_t{ring} + in_ring;
  }
  FVMG_INLINE std::int64_t wall_plane() const { return 2 * pairs.extent().with(2, 1).product(); }
  bool operator==(const Shell&) const = default;

 private:
  static constexpr int overrun = 16;  // a SIMD load may read past the last cell

  // 0 and 1 at the low wall, 2 and 3 at the high one.
  FVMG_INLINE int layer(int index, int axis) const {
    return index < regular.lo[axis] ? index : index - regular.hi[axis] + 2;
  }
  FVMG_INLINE int in_row(int row, int i) const {
    return (2 * row + (i & 1)) * pairs.extent().i + (i >> 1) - pairs.lo.i;
  }
};

// Where the black cell at each end of a row keeps its gains: one for each red cell that its ghosts are made
// of. Those are in the two pairs nearest the wall, in its own row and in the four around that.
struct RowEndSlots {
  static constexpr int pairs = 2, count = 5 * pairs;

  Box block;

  // From the black cell's row to that of a slot's red one, whose pair is the slot modulo `pairs`.
  FVMG_INLINE static constexpr Index3 step_to(int slot) {
    const int row = slot / pairs;
    return row == 0 ? Index3{} : along((row + 1) / 2, row % 2 == 0 ? 1 : -1);
  }
  FVMG_INLINE int plane() const { return 2 * count * block.extent().j; }
  FVMG_INLINE std::int64_t size() const { return std::int64_t{block.extent().k} * plane(); }
  FVMG_INLINE std::int64_t offset(int side, int j, int k) const {
    return std::int64_t{k - block.lo.k} * plane() + (side * block.extent().j + j - block.lo.j) * count;
  }
  bool operator==(const RowEndSlots&) const = default;
};

}  // namespace fvmg
