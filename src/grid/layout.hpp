// How one rank stores its boxes of one level: one after the other, each with its ghosts, in equal slots.
#pragma once

#include <cstdint>
#include <vector>

#include "grid/decomposition.hpp"
#include "grid/parts.hpp"

namespace fvmg {

// The stencil reaches two cells, and a fused pass also updates red one cell beyond its box.
constexpr int ghost_depth = 3;
constexpr int wall_ghost_depth = 2;

// In values, for one colour of one row.
struct RowPadding {
  int ghosts = 4;          // at both ends together
  int alignment = 8;       // rows are a multiple of this long ...
  int long_alignment = 8;  // ... or of this, if they are at least twice as long
  int sector = 0;          // if not 0, a copy into the ghosts at the end of a row fills this many
};

// Parts of `boxes` that need no ghost from another rank, and the rest.
struct OverlapSplit {
  std::vector<Patch> inner, outer;
};

class Layout {
 public:
  Layout(const Decomposition& decomposition, int rank, RowPadding padding);

  const Domain& domain() const { return domain_; }
  Box block() const { return block_; }
  const Boxes& boxes() const { return boxes_; }
  Placement place(std::int64_t box) const;
  // How many cells a copy into the ghosts at the end of a row should fill; 0 for only those needed.
  int row_end_cells() const;
  // The length of a field's red array, and of its black one.
  std::int64_t colour_size() const;

  // Every box, whole.
  std::vector<Patch> patches() const;
  // Whether each box lies over a single box of `coarse`.
  bool nests_in(const Layout& coarse) const;
  // Every box, with its place in a level that it nests in.
  std::vector<Patch> patches_over(const Layout& coarse) const;
  // All of the storage, ghosts and padding too, as if it were one box.
  std::vector<Patch> storage() const;
  std::vector<WallFace> wall_faces() const;
  // The cells outside `regular`, of the block and of a `rim` around it that stops at walls.
  std::vector<Patch> shell(Box regular, int rim) const;
  // The rows within `depth` of a wall along j or k, and the wall faces that a stencil there reads.
  std::vector<Patch> wall_rows(int depth) const;
  std::vector<WallFace> wall_faces_of_rows(int depth) const;
  // Needs boxes of one width, in whole sectors. Those at a j or k wall take no part.
  Handover handover() const;
  // Leaves `inner` empty where the block is too small for overlapping to pay.
  OverlapSplit split_for_overlap(const std::vector<Patch>& boxes) const;

 private:
  Domain domain_;
  Box block_;
  Boxes boxes_;
  int lead_, sector_, row_, rows_, planes_;
};

// The cells at least `depth` from every wall; a negative depth takes in that many ghosts. Unbounded
// along a periodic axis.
Box clear_of_walls(const Domain& domain, int depth);

// Calls visit(slab) for up to six slabs that together are `box` without `hole`.
template <class Visit>
void for_each_slab(Box box, Box hole, Visit visit) {
  hole = intersection(box, hole);
  if (hole.empty()) {
    visit(box);
    return;
  }
  for (int axis = 2; axis >= 0; --axis) {
    if (box.lo[axis] < hole.lo[axis]) visit(box.with(axis, box.lo[axis], hole.lo[axis]));
    if (hole.hi[axis] < box.hi[axis]) visit(box.with(axis, hole.hi[axis], box.hi[axis]));
    box = box.with(axis, hole.lo[axis], hole.hi[axis]);
  }
}

}  // namespace fvmg
