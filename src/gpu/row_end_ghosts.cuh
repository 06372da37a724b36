// The wall ghosts at one end of a row, on a tiled level.
#pragma once

#include "gpu/launcher.cuh"
#include "grid/tile_shape.hpp"

namespace fvmg::gpu {

// `outer` is the offset of the pair at the wall, and `colour` that of its cell there. Each ghost is stored
// with the padding beside it, as memory must first read a sector that is written in part.
template <class T>
__device__ __forceinline__ void store_row_end_ghosts(Field<T> u, std::int64_t outer, int colour, int side,
                                                     const WallFormula<T>& formula,
                                                     const T (&cells)[wall_taps]) {
  constexpr int sector = halo_bytes / sizeof(T);
  FVMG_UNROLL
  for (int layer = 0; layer < 2; ++layer) {
    const T ghost = formula.ghost(layer, [&](int tap) FVMG_FLAT { return cells[tap]; });
    T* const to = u.of(colour ^ 1 ^ layer) + outer + (side == 0 ? -sector : 1);
    FVMG_UNROLL
    for (int at = 0; at < sector; ++at) to[at] = ghost;
  }
}

}  // namespace fvmg::gpu
