// Operations that fill ghost cells.
#pragma once

#include "grid/parts.hpp"
#include "numerics/walls.hpp"

namespace fvmg {

template <class T>
struct CopyCells {
  Parts<Copy> parts;
  Field<T> from, to;

  FVMG_INLINE static Box range(const Copy& copy) { return copy.cells; }
  FVMG_INLINE void operator()(const Copy& copy, Index3 cell) const {
    copy.to.at(to, cell) = copy.from.at(from, cell + copy.shift);
  }
  bool operator==(const CopyCells&) const = default;
};

// Ghosts beyond the walls, from a box's own cells. Beyond an edge or a corner of the domain the formulas of
// its two or three walls nest, so no ghost waits for another and one launch fills them all.
template <class T>
struct FillWalls {
  Parts<WallFace> parts;
  Parts<Patch> boxes;  // for a back end that would rather go box by box
  Field<T> u;
  const WallFormula<T>* formulas = nullptr;  // at [2 axis + side]
  Index3 n;
  Box inside;            // the domain, unbounded along periodic axes
  int depth = 2;         // layers of ghosts to fill
  bool corners = false;  // interpolation reads them, and the operator does not

  FVMG_INLINE FillWalls on(Field<T> field) const {
    FillWalls fill = *this;
    fill.u = field;
    return fill;
  }

  // Cell `tap`, counting inwards from a wall. On a narrow level the last taps have no weight, and no cell.
  FVMG_INLINE Index3 tapped(Index3 cell, int axis, int side, int tap) const {
    const int inwards = tap < n[axis] ? tap : n[axis] - 1;
    return cell.with(axis, side == 0 ? inwards : n[axis] - 1 - inwards);
  }
  // 1 for the first ghost along `axis`, 2 for the second, and 0 between the walls.
  FVMG_INLINE int beyond(Index3 cell, int axis) const {
    return inside.spans(axis, cell[axis]) ? 0 : cell[axis] < 0 ? -cell[axis] : cell[axis] - n[axis] + 1;
  }
  FVMG_INLINE Index3 beyond_lower_walls(const WallFace& face, Index3 cell) const {
    return {face.axis > 0 ? beyond(cell, 0) : 0, face.axis > 1 ? beyond(cell, 1) : 0, 0};
  }
  FVMG_INLINE bool wanted(Index3 lower) const { return corners || lower.i + lower.j < depth; }
  // The value of `cell`, a ghost along `axis`, where value() gives the cells that its formula taps.
  template <class Value>
  FVMG_INLINE T across(Index3 cell, int axis, Value value) const {
    const int side = cell[axis] < 0 ? 0 : 1;
    return formulas[2 * axis + side].ghost(beyond(cell, axis) == 2 ? 1 : 0, [&](int tap) FVMG_FLAT {
      return value(tapped(cell, axis, side, tap));
    });
  }

  FVMG_INLINE static Box range(const WallFace& face) { return face.cells; }
  FVMG_INLINE void operator()(const WallFace& face, Index3 cell) const {
    const Index3 lower = beyond_lower_walls(face, cell);
    if (!wanted(lower)) return;

    const auto stored = [&](Index3 at) FVMG_FLAT { return face.place.at(u, at); };
    T column[wall_taps];
    const auto gather = [&](auto value) FVMG_FLAT {
      FVMG_UNROLL
      for (int tap = 0; tap < wall_taps; ++tap) column[tap] = value(tapped(cell, face.axis, face.side, tap));
    };
    if (lower.i == 0 && lower.j == 0) {
      gather(stored);
    } else if (lower.i == 0 || lower.j == 0) {
      gather([&](Index3 at) FVMG_FLAT { return across(at, lower.i == 0 ? 1 : 0, stored); });
    } else {
      gather([&](Index3 at) FVMG_FLAT {
        return across(at, 1, [&](Index3 in_row) FVMG_FLAT { return across(in_row, 0, stored); });
      });
    }
    const WallFormula<T> formula = formulas[2 * face.axis + face.side];
    const auto tap = [&](int index) FVMG_FLAT { return column[index]; };
    face.place.at(u, cell) = formula.ghost(0, tap);
    if (depth == 2) face.place.at(u, cell - along(face.axis, face.inward())) = formula.ghost(1, tap);
  }
  bool operator==(const FillWalls&) const = default;
};

}  // namespace fvmg
