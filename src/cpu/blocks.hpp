// The order in which one thread visits its cells, for the sake of its caches.
#pragma once

#include <algorithm>

#include "cpu/simd.hpp"
#include "fvmg/box.hpp"

namespace fvmg::cpu {

// Calls work(block, k) for each plane of blocks of whole rows, in an order that is increasing in j and in k.
// A sweep through a block keeps about twenty planes of it alive, and these should stay in a core's own cache.
template <class T, class Work>
void for_each_plane(Box cells, Work work) {
  constexpr int cached_bytes = 640 << 10, planes = 64;
  constexpr int live_planes = 20, halo_rows = 3;
  const int fit =
      std::max(8, cached_bytes / (live_planes * cells.extent().i * static_cast<int>(sizeof(T))) - halo_rows);
  const int blocks = (cells.extent().j + fit - 1) / fit;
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
// for the next row. A rim before the first pair is a strip of its own, which keeps the others aligned.
template <class T, class Work>
FVMG_INLINE void for_each_strip(Box cells, Work work) {
  for (int begin = cells.lo.i, end = 0; begin < cells.hi.i; begin = end) {
    end = cells.hi.i - begin < 2 * widest_strip<T> ? cells.hi.i : begin + 2 * usual_strip<T>;
    if ((begin & 1) != 0) end = begin + 1;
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
