// Which cells each block of a tiled kernel has.
#pragma once

#include "gpu/pace.cuh"

namespace fvmg::gpu {

// A launch cuts its patches into columns. The first blocks each march through a whole one. The columns that
// are left would not fill a wave, and so are cut into pieces along k.
struct Tiling {
  Index3 size;     // of a column, in cells
  Index3 columns;  // along i, along j, and then patches
  int whole = 0, pieces = 1;
  Waves waves{};
  std::int64_t time = 0;  // an estimate, in planes

  FVMG_INLINE unsigned cut_columns() const { return columns.product() - whole; }
  FVMG_INLINE unsigned blocks() const { return whole + cut_columns() * pieces; }

  // The block's patch, with only its own cells.
  __device__ __forceinline__ Patch of_block(const Parts<Patch>& patches) const {
    const int rest = static_cast<int>(blockIdx.x) - whole;
    const Index3 column = unit_of({{}, columns}, rest < 0 ? blockIdx.x : whole + rest % cut_columns());
    const auto plane = [&](unsigned end) -> int {
      return rest < 0 ? end * size.k : size.k / 2 * (rest / cut_columns() + end) / pieces * 2;
    };
    Patch patch = patches[column.k];
    const Box all = patch.cells;
    const Index3 lo = all.lo + Index3{column.i * size.i, column.j * size.j, 0};
    // A wall's formula reads two pairs, so no tile may have just one. Moving a cut by 8 keeps its alignment.
    const auto cut = [&](int i) { return i == all.hi.i - 2 && i > all.lo.i ? i - 8 : i; };
    patch.cells = intersection(
        all, {{cut(lo.i), lo.j, lo.k + plane(0)}, {cut(lo.i + size.i), lo.j + size.j, lo.k + plane(1)}});
    // All patches have the same strides. Those in the arguments need no registers.
    patch.place = {patch.place.origin, patches.first.place.row, patches.first.place.plane};
    patch.coarse = {patch.coarse.origin, patches.first.coarse.row, patches.first.coarse.plane};
    return patch;
  }
};

// Tiles run in waves of `at_once`, which should be full.
template <class Tile>
Tiling plan_tiling(const Parts<Patch>& patches, int at_once, Tally* tally) {
  constexpr int width = 2 * Tile::pairs, rows = Tile::rows, start_up = 2 * Tile::rim + Tile::reach + 2;
  const Index3 extent = patches.extent;
  Tiling tiling{{width, rows, extent.k},
                {divide_up(extent.i, width), divide_up(extent.j, rows), patches.count}};
  const int columns = static_cast<int>(tiling.columns.product());

  // Tiles can keep pace only in patches of one size, and small ones share too few rows for it to pay.
  // Otherwise they drift apart, and get short marches.
  const bool paced = patches.count == 1 || (patches.alike && extent.j > 64);
  if (vendor::paces_tiles && paced) {
    tiling.whole = columns / at_once * at_once;
    tiling.waves = {&tally->progress, at_once, extent.k / 2 + 1};
  } else {
    tiling.pieces = divide_up(extent.k, 64);
  }
  const auto time = [&](int pieces) {
    const std::int64_t waves = (std::int64_t{columns - tiling.whole} * pieces + at_once - 1) / at_once;
    return waves * (2 * divide_up(extent.k, 2 * pieces) + start_up);
  };
  for (int pieces = tiling.pieces + 1; pieces <= extent.k / 2; ++pieces) {
    if (time(pieces) < time(tiling.pieces)) tiling.pieces = pieces;
  }
  tiling.time = time(tiling.pieces) + std::int64_t{tiling.whole} / at_once * (extent.k + start_up);
  return tiling;
}

}  // namespace fvmg::gpu
