// The pieces of a level that one operation covers. Tables of them let one launch serve all of a rank's boxes.
#pragma once

#include "grid/field.hpp"

namespace fvmg {

// Some cells of one box.
struct Patch {
  Box cells;
  Box box;
  Placement place;
  Placement coarse;  // of the box on the next coarser level that lies under this one
  bool operator==(const Patch&) const = default;
};

// `cells`, grown by `rim` on the sides where it reaches the faces of `whole`.
FVMG_INLINE Box with_rim(Box cells, Box whole, int rim) {
  FVMG_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    cells = cells.with(axis, cells.lo[axis] - (cells.lo[axis] == whole.lo[axis] ? rim : 0),
                       cells.hi[axis] + (cells.hi[axis] == whole.hi[axis] ? rim : 0));
  }
  return cells;
}

// The first layer of ghosts beyond a wall of one box.
struct WallFace {
  Box cells;
  Placement place;
  int axis = 0;
  int side = 0;  // 0 at the low wall, 1 at the high one

  FVMG_INLINE int inward() const { return 1 - 2 * side; }
  bool operator==(const WallFace&) const = default;
};

// Copying the ghosts at the ends of short rows costs half as much as a sweep. So a kernel may hand the ends
// of its rows to the boxes on either side as it writes them, and spare the next exchange that work.
struct Handover {
  Box boxes;               // those within this take part; empty if none do
  int cells = 0;           // at each end of a row
  std::int64_t shift = 0;  // from a cell's offset to that of its copy in the next box along i

  FVMG_INLINE bool includes(Box box) const { return !boxes.empty() && boxes.contains(box); }
  // `box`, with the ghosts that it is handed.
  FVMG_INLINE Box reach(Box box) const {
    return box.with(0, box.lo.i - (box.lo.i > boxes.lo.i ? cells : 0),
                    box.hi.i + (box.hi.i < boxes.hi.i ? cells : 0));
  }
  // -1 or 1 if the box on that side is handed column i, and otherwise 0.
  FVMG_INLINE int side_for(Box box, int i) const {
    return box.lo.i > boxes.lo.i && i < box.lo.i + cells    ? -1
           : box.hi.i < boxes.hi.i && i >= box.hi.i - cells ? 1
                                                            : 0;
  }
  bool operator==(const Handover&) const = default;
};

// One end of a Copy. A message keeps its black cells `black_gap` after its red ones.
struct CopyEnd {
  Placement place;
  std::int64_t black_gap = 0;

  template <class T>
  FVMG_INLINE T& at(Field<T> field, Index3 cell) const {
    return place.at(Field<T>{field.reds, field.blacks + black_gap}, cell);
  }
  bool operator==(const CopyEnd&) const = default;
};

// Each of `cells` takes the value of the cell `shift` away from it: not zero across a periodic boundary.
struct Copy {
  Box cells;
  Index3 shift;
  CopyEnd from, to;
  bool operator==(const Copy&) const = default;
};

// A table in a back end's memory, largest part first.
template <class Part>
struct Parts {
  const Part* table = nullptr;
  int count = 0;
  Index3 extent;       // that no part exceeds
  Part first;          // a copy, which the host can read, and which spares a GPU with one box a look-up
  bool alike = false;  // all have that extent

  FVMG_INLINE Part operator[](int index) const {
    Part part = first;
    if (index != 0) part = table[index];
    return part;
  }
  bool operator==(const Parts&) const = default;
};

// Of a level on this rank, roughly: its boxes are nearly alike.
inline std::int64_t cells_in_boxes(const Parts<Patch>& patches) {
  return patches.first.box.size() * patches.count;
}

// The least box that holds both.
inline Box hull(Box a, Box b) { return {min(a.lo, b.lo), max(a.hi, b.hi)}; }

// Of all the parts' cells. Their table must be in host memory.
template <class Part>
Box hull(const Parts<Part>& parts) {
  Box all = parts.first.cells;
  for (int index = 1; index < parts.count; ++index) all = hull(all, parts[index].cells);
  return all;
}

}  // namespace fvmg
