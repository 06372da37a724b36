// The walls of a large level. Beyond a j or k wall, a row of ghosts is a sum of four rows of cells, which
// takes far less arithmetic on indices than one ghost at a time.
#pragma once

#include <algorithm>

#include "gpu/kernels.cuh"

namespace fvmg::gpu {

constexpr int wall_row_threads = 256, threads_per_wall_row = 64;

template <class T>
__device__ __forceinline__ void fill_wall_row(const FillWalls<T>& op, const WallFace& face, Index3 row,
                                              int begin, int end, int lane) {
  const WallFormula<T> formula = op.formulas[2 * face.axis + face.side];
  Site taps[wall_taps];
  FVMG_UNROLL
  for (int tap = 0; tap < wall_taps; ++tap)
    taps[tap] = Site::at(face.place, op.tapped(row, face.axis, face.side, tap));
  const Site ghosts[2] = {Site::at(face.place, row),
                          Site::at(face.place, row - along(face.axis, face.inward()))};
  // Only the colour of a cell depends on whether it is the odd one of its pair.
  const auto at = [&](const Site& site, int i)
                      FVMG_FLAT -> T& { return op.u.of(site.colour ^ (i & 1))[site.offset + (i >> 1)]; };
  for (int i = begin + 2 * lane; i < end; i += 2 * threads_per_wall_row) {
    T cells[2][wall_taps];
    FVMG_UNROLL
    for (int cell = 0; cell < 2 * wall_taps; ++cell)
      cells[cell % 2][cell / 2] = at(taps[cell / 2], i + cell % 2);
    FVMG_UNROLL
    for (int ghost = 0; ghost < 4; ++ghost) {
      const int odd = ghost % 2, layer = ghost / 2;
      if (layer < op.depth)
        at(ghosts[layer], i + odd) = formula.ghost(layer, [&](int tap) FVMG_FLAT { return cells[odd][tap]; });
    }
  }
}

template <class T>
__global__ void __launch_bounds__(wall_row_threads, 3)
    wall_rows_kernel(const FVMG_IN_PLACE FillWalls<T> op, int blocks_per_face) {
  vendor::let_next_kernel_start();
  const WallFace face = op.parts[blockIdx.x / blocks_per_face];
  const int thread = blockIdx.x % blocks_per_face * wall_row_threads + threadIdx.x,
            threads = blocks_per_face * wall_row_threads;
  const Box whole =
      intersection(face.cells, op.inside.with(face.axis, face.cells.lo[face.axis], face.cells.hi[face.axis]));
  const Box rows = face.axis == 0 ? Box{} : whole.with(0, (whole.lo.i + 1) & ~1, whole.hi.i & ~1);
  vendor::wait_for_last_kernel();

  const int across = face.axis == 1 ? 2 : 1;
  for (int row = thread / threads_per_wall_row; row < rows.extent()[across] && !rows.empty();
       row += threads / threads_per_wall_row) {
    fill_wall_row(op, face, (rows.lo + along(across, row)).with(0, 0), rows.lo.i, rows.hi.i,
                  thread % threads_per_wall_row);
  }
  // What is left, one ghost at a time: the rim of the face, or all of it at the ends of rows.
  const Box cells = face.cells;
  const int from = rows.empty() ? cells.hi[across] : rows.lo[across],
            to = rows.empty() ? from : rows.hi[across];
  const Box middle = cells.with(across, from, to);
  const Box rest[] = {cells.with(across, cells.lo[across], from), cells.with(across, to, cells.hi[across]),
                      middle.with(0, cells.lo.i, rows.lo.i), middle.with(0, rows.hi.i, cells.hi.i)};
  const int sizes[] = {int(rest[0].size()), int(rest[1].size()), int(rest[2].size()), int(rest[3].size())};
  for (int ghost = threads - 1 - thread; ghost < sizes[0] + sizes[1] + sizes[2] + sizes[3];
       ghost += threads) {
    int index = ghost;
    Box box = rest[0];
    FVMG_UNROLL
    for (int next = 1, start = 0; next < 4; ++next) {
      start += sizes[next - 1];
      if (ghost >= start) box = rest[next], index = ghost - start;
    }
    op(face, unit_of(box, index));
  }
}

template <class T>
void launch_by_rows(const FillWalls<T>& op, Launcher& launcher) {
  constexpr std::int64_t ghosts_per_block = 2 * wall_row_threads;
  const int blocks_per_face =
      static_cast<int>(std::max<std::int64_t>(1, op.parts.first.cells.size() / ghosts_per_block));
  launcher.launch(wall_rows_kernel<T>, std::int64_t{blocks_per_face} * op.parts.count, wall_row_threads, 0,
                  op, blocks_per_face);
}

}  // namespace fvmg::gpu
