// Where a cell's value is stored. Red and black cells are kept in separate arrays, so that a sweep over
// one colour has unit stride. Cells 2p and 2p + 1 of a row are a pair: one of each colour, at one offset.
#pragma once

#include <cstdint>
#include <type_traits>

#include "fvmg/box.hpp"

namespace fvmg {

constexpr int red = 0, black = 1;

FVMG_INLINE constexpr int colour_of(Index3 cell) { return (cell.i + cell.j + cell.k) & 1; }

// The pairs that hold `cells`.
FVMG_INLINE constexpr Box pairs_of(Box cells) {
  return cells.with(0, cells.lo.i >> 1, (cells.hi.i + 1) >> 1);
}

// One value a cell, over all of a rank's boxes on a level. It does not own its memory.
template <class T>
struct Field {
  T* reds = nullptr;
  T* blacks = nullptr;

  FVMG_INLINE T* of(int colour) const { return colour == red ? reds : blacks; }
  // This field, but with the cells of `colour` taken from `other`.
  FVMG_INLINE Field with(int colour, Field other) const {
    return colour == red ? Field{other.reds, blacks} : Field{reds, other.blacks};
  }
  FVMG_INLINE explicit operator bool() const { return reds != nullptr; }
  bool operator==(const Field&) const = default;
};

// Turns the global index of a cell in one box, or in its ghosts, into an offset in a Field.
struct Placement {
  std::int64_t origin = 0;  // where cell (0, 0, 0) would be
  int row = 0, plane = 0;   // strides in j and k

  FVMG_INLINE std::int64_t offset(Index3 cell) const {
    return origin + (cell.i >> 1) + std::int64_t{cell.j} * row + std::int64_t{cell.k} * plane;
  }
  template <class T>
  FVMG_INLINE T& at(Field<T> field, Index3 cell) const {
    return field.of(colour_of(cell))[offset(cell)];
  }
  bool operator==(const Placement&) const = default;
};

// How many cells of a colour a formula works on at once. The CPU back end has a SIMD counterpart.
template <class T>
struct OneLane {
  using Value = T;
  static constexpr int count = 1;
  FVMG_INLINE static T load(const T* from) { return *from; }
};

// A cell, or with SIMD the first of a run of cells of its colour, as the centre of a stencil.
struct Site {
  Index3 cell;
  int colour, odd;  // odd: the parity of cell.i
  std::int64_t offset;
  int row, plane;

  FVMG_INLINE static Site at(const Placement& place, Index3 cell) {
    return {cell, colour_of(cell), cell.i & 1, place.offset(cell), place.row, place.plane};
  }
  // The cell of a pair whose i has the given parity.
  FVMG_INLINE static Site in_pair(const Placement& place, Index3 pair, int odd) {
    const Index3 even = pair.with(0, 2 * pair.i);
    return {even + along(0, odd), (odd + pair.j + pair.k) & 1, odd, place.offset(even), place.row,
            place.plane};
  }
  FVMG_INLINE static Site of_colour(const Placement& place, Index3 pair, int colour) {
    Site site = in_pair(place, pair, (colour + pair.j + pair.k) & 1);
    site.colour = colour;
    return site;
  }
  FVMG_INLINE Site moved(Index3 step) const {
    const int pairs = (step.i & 1) != 0 ? odd + (step.i >> 1) : step.i / 2;
    return {cell + step,
            colour ^ colour_of(step),
            odd ^ (step.i & 1),
            offset + pairs + std::int64_t{step.j} * row + std::int64_t{step.k} * plane,
            row,
            plane};
  }
  template <class T>
  FVMG_INLINE T* in(Field<T> field) const {
    return field.of(colour) + offset;
  }
};

}  // namespace fvmg
