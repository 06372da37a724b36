// The order in which one thread visits its cells, for the sake of its caches.
#pragma once

#include <algorithm>

#include "cpu/host.hpp"
#include "cpu/simd.hpp"
#include "grid/parts.hpp"

namespace fvmg::cpu {

// Into how many blocks to cut the rows of `cells`, so that a block's part of some `planes` of fields stays in
// a core's own cache. Thin blocks would be mostly the three rows around them that a stencil reads.
inline int blocks_for(Box cells, int planes, int value_bytes) {
  constexpr int halo_rows = 3, thinnest = 12, bytes_for_the_rest = 400 << 10;
  const int row_bytes = cells.extent().i * value_bytes + 2 * cache_line;
  const int rows =
      std::max(thinnest, (core_cache_bytes() - bytes_for_the_rest) / planes / row_bytes - halo_rows);
  return (cells.extent().j + rows - 1) / rows;
}

// Into how many blocks to cut `cells` along j and k: as the cache needs, or up to `wanted` if that is more.
template <class T>
Index3 cuts_into_blocks(Box cells, int planes, int wanted) {
  // The rows between short blocks are still in the last cache for the next one.
  constexpr int tallest = 64, shortest = 8;
  const int across = blocks_for(cells, planes, sizeof(T)), depth = cells.extent().k;
  const int needed = across > 1 ? (depth + tallest - 1) / tallest : 1;
  return {1, across, std::max(needed, std::min(wanted / across, depth / shortest))};
}

// A thread walks a block plane by plane.
struct Block : Patch {
  int top = 0;  // the plane up to which it will probably go on, in this block or those above it

  Box plane(int k) const { return cells.with(2, k, k + 1); }
};

// How many planes of fields a walk through a block comes back to.
constexpr int stencil_planes = 20, transfer_planes = 2;

// In pairs. The last strip of a row takes in a short remainder. With narrow vectors, long runs from memory
// gain more than the first-level cache does.
template <class T>
constexpr int usual_strip = (SimdLanes<T>::count * sizeof(T) < cache_line ? 32 : 8) * cache_line / sizeof(T);
template <class T>
constexpr int widest_strip = 3 * usual_strip<T> / 2;

// Cuts long rows into strips, so that the fifty rows that a stencil reads are still in the first-level cache
// for the next row. The cuts fall between vectors.
template <class T, class Work>
FVMG_INLINE void for_each_strip(Box cells, const Placement& place, Work work) {
  const int into_vector =
      2 * static_cast<int>(place.offset(cells.lo) % SimdLanes<T>::count) + (cells.lo.i & 1);
  for (int begin = cells.lo.i, end = begin - into_vector; begin < cells.hi.i; begin = end) {
    end = cells.hi.i - begin < 2 * widest_strip<T> ? cells.hi.i : end + 2 * usual_strip<T>;
    work(cells.with(0, begin, end));
  }
}

// Every other cell of every other row has one colour, and so is evenly spaced in one array. Four such
// lattices make up a sheet of rows that lie side by side along `axis`. Calls work(first cell, cells in a row,
// rows).
template <class Work>
FVMG_INLINE void for_each_lattice(Box sheet, int axis, Work work) {
  for (int lattice = 0; lattice < 4; ++lattice) {
    const Index3 first = sheet.lo + along(0, lattice % 2) + along(axis, lattice / 2);
    const Index3 counts = halved(sheet.hi - first + uniform(1));
    if (counts.i > 0 && counts[axis] > 0) work(first, counts.i, counts[axis]);
  }
}

template <class Work>
FVMG_INLINE void for_each_row(Box cells, Work work) {
  for (int k = cells.lo.k; k < cells.hi.k; ++k) {
    for (int j = cells.lo.j; j < cells.hi.j; ++j) work(j, k);
  }
}

}  // namespace fvmg::cpu
