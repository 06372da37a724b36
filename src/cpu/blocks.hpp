// The order in which one thread visits its cells, for the sake of its caches.
#pragma once

#include <algorithm>

#include "cpu/host.hpp"
#include "cpu/simd.hpp"
#include "grid/field.hpp"

namespace fvmg::cpu {

// Into how many blocks to cut the rows of `cells`, so that a block's part of some `planes` of fields stays in
// a core's own cache. Thin blocks would be mostly the three rows around them that a stencil reads.
template <class T>
int blocks_for(Box cells, int planes) {
  constexpr int halo_rows = 3, thinnest = 12, bytes_for_the_rest = 400 << 10;
  const int row_bytes = cells.extent().i * static_cast<int>(sizeof(T)) + 2 * cache_line;
  const int rows =
      std::max(thinnest, (core_cache_bytes() - bytes_for_the_rest) / planes / row_bytes - halo_rows);
  return (cells.extent().j + rows - 1) / rows;
}

// Calls work(block, k) for each plane of blocks of whole rows, in an order that is increasing in j and in k.
template <class T, class Work>
void for_each_plane(Box cells, Work work) {
  constexpr int live_planes = 20;
  const int blocks = blocks_for<T>(cells, live_planes);
  // The rows between short blocks are still in the last cache for the next one.
  const int planes = blocks > 1 ? 64 : cells.extent().k;
  const int rows = (cells.extent().j + 2 * blocks - 1) / (2 * blocks) * 2;
  for (int k = cells.lo.k; k < cells.hi.k; k += planes) {
    for (int j = cells.lo.j; j < cells.hi.j; j += rows) {
      const Box block = intersection(cells, cells.with(1, j, j + rows).with(2, k, k + planes));
      for (int plane = block.lo.k; plane < block.hi.k; ++plane) work(block, plane);
    }
  }
}

// In pairs. The last strip of a row takes in a short remainder.
template <class T>
constexpr int usual_strip = 8 * cache_line / sizeof(T);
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
