// Cell indices and boxes of cells. Indices are global: (0, 0, 0) is the corner of the domain.
#pragma once

#include <cstdint>

#include "fvmg/portability.hpp"

namespace fvmg {

struct Index3 {
  int i = 0, j = 0, k = 0;

  FVMG_INLINE constexpr int operator[](int axis) const { return axis == 0 ? i : axis == 1 ? j : k; }
  // A copy with the component along `axis` replaced.
  FVMG_INLINE constexpr Index3 with(int axis, int value) const {
    return {axis == 0 ? value : i, axis == 1 ? value : j, axis == 2 ? value : k};
  }
  FVMG_INLINE constexpr std::int64_t product() const { return std::int64_t{i} * j * k; }
  bool operator==(const Index3&) const = default;
};

FVMG_INLINE constexpr Index3 uniform(int value) { return {value, value, value}; }
FVMG_INLINE constexpr Index3 along(int axis, int steps = 1) { return Index3{}.with(axis, steps); }
FVMG_INLINE constexpr Index3 operator+(Index3 a, Index3 b) { return {a.i + b.i, a.j + b.j, a.k + b.k}; }
FVMG_INLINE constexpr Index3 operator-(Index3 a, Index3 b) { return {a.i - b.i, a.j - b.j, a.k - b.k}; }
FVMG_INLINE constexpr Index3 operator*(int s, Index3 a) { return {s * a.i, s * a.j, s * a.k}; }
// The cell, on a grid twice as coarse, that contains `a`.
FVMG_INLINE constexpr Index3 halved(Index3 a) { return {a.i >> 1, a.j >> 1, a.k >> 1}; }
FVMG_INLINE constexpr Index3 min(Index3 a, Index3 b) {
  return {a.i < b.i ? a.i : b.i, a.j < b.j ? a.j : b.j, a.k < b.k ? a.k : b.k};
}
FVMG_INLINE constexpr Index3 max(Index3 a, Index3 b) { return a + b - min(a, b); }

// The cells from `lo` up to, and not including, `hi`.
struct Box {
  Index3 lo, hi;

  FVMG_INLINE constexpr Index3 extent() const { return hi - lo; }
  FVMG_INLINE constexpr bool empty() const { return hi.i <= lo.i || hi.j <= lo.j || hi.k <= lo.k; }
  FVMG_INLINE constexpr std::int64_t size() const { return empty() ? 0 : extent().product(); }
  FVMG_INLINE constexpr bool spans(int axis, int index) const {
    return lo[axis] <= index && index < hi[axis];
  }
  FVMG_INLINE constexpr bool contains(Index3 cell) const {
    return spans(0, cell.i) && spans(1, cell.j) && spans(2, cell.k);
  }
  FVMG_INLINE constexpr bool contains(Box other) const {
    return contains(other.lo) && contains(other.hi - uniform(1));
  }
  // A copy that runs from `from` to `to` along `axis`.
  FVMG_INLINE constexpr Box with(int axis, int from, int to) const {
    return {lo.with(axis, from), hi.with(axis, to)};
  }
  FVMG_INLINE constexpr Box grown(int depth) const { return {lo - uniform(depth), hi + uniform(depth)}; }
  FVMG_INLINE constexpr Box shifted(Index3 by) const { return {lo + by, hi + by}; }
  FVMG_INLINE constexpr Box coarsened() const { return {halved(lo), halved(hi)}; }
  bool operator==(const Box&) const = default;
};

FVMG_INLINE constexpr Box intersection(Box a, Box b) { return {max(a.lo, b.lo), min(a.hi, b.hi)}; }

}  // namespace fvmg
