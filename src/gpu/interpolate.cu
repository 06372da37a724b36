// Interpolation on a large level. A block stages a brick of coarse cells in shared memory and splits them.
// Then it fills the ghosts at the ends of its rows, while those cells are still in the cache.
#include "gpu/kernels.cuh"
#include "gpu/row_end_ghosts.cuh"

namespace fvmg::gpu {
namespace {

constexpr int threads = 256;

template <class T, int Degree, int Width>
struct CoarseBrick {
  static constexpr int reach = Degree / 2, rows = threads / Width;
  static constexpr int pitch = Width + Degree, layer = pitch * (rows + Degree);
  // Flat bricks suit the memory best. Deeper ones repeat less arithmetic, of which degree 4 has much.
  static constexpr int depth = Degree, planes = depth + Degree;

  // Reads `cells` and those within reach of them.
  __device__ __forceinline__ void load(Field<T> coarse, const Placement& place, Box cells) {
    const Box wanted = cells.grown(reach);
    for (int at = threadIdx.x; at < layer; at += threads) {
      const Site site = Site::at(place, wanted.lo + Index3{at % pitch, at / pitch, 0});
      if (!wanted.contains(site.cell)) continue;
      T column[planes];
      FVMG_UNROLL
      for (int k = 0; k < planes; ++k)
        column[k] = k < wanted.extent().k ? *site.moved(along(2, k)).in(coarse) : 0;
      FVMG_UNROLL
      for (int k = 0; k < planes; ++k) values[k][at] = column[k];
    }
  }
  __device__ __forceinline__ T operator()(Index3 at) const {
    return values[at.k + reach][(at.j + reach) * pitch + at.i + reach];
  }

  T values[planes][layer];
};

template <class T>
__device__ void fill_row_ends(const FillWalls<T>& walls, const Placement& place, Box cells) {
  for (int side = 0; side < 2; ++side) {
    if (side == 0 ? cells.lo.i != walls.inside.lo.i : cells.hi.i != walls.inside.hi.i) continue;
    const int outer = side == 0 ? 0 : cells.hi.i - 1;
    const Box ends = cells.with(0, outer, outer + 1);
    for (unsigned row = threadIdx.x; row < ends.size(); row += threads) {
      const Site site = Site::at(place, unit_of(ends, row));
      T taps[wall_taps];
      FVMG_UNROLL
      for (int tap = 0; tap < wall_taps; ++tap)
        taps[tap] = walls.u.of(site.colour ^ (tap & 1))[site.offset + tap / 2 * (1 - 2 * side)];
      store_row_end_ghosts(walls.u, site.offset, site.colour, side, walls.formulas[side], taps);
    }
  }
}

template <class T>
__device__ void hand_over(const Handover& handover, Field<T> u, const Patch& patch, Box cells) {
  if (!handover.includes(patch.box)) return;
  const Box ends = cells.with(0, 0, 2 * handover.cells);
  for (unsigned index = threadIdx.x; index < ends.size(); index += threads) {
    Index3 cell = unit_of(ends, index);
    cell.i += cell.i < handover.cells ? patch.box.lo.i : patch.box.hi.i - 2 * handover.cells;
    const int side = cells.spans(0, cell.i) ? handover.side_for(patch.box, cell.i) : 0;
    T* const value = &patch.place.at(u, cell);
    if (side != 0) value[side * handover.shift] = *value;
  }
}

// There are `count` blocks to a patch.
template <class T, int Degree, int Width>
__global__ void __launch_bounds__(threads, 4)
    interpolate_kernel(const FVMG_IN_PLACE Interpolate<T, Degree> op, Index3 count) {
  using Brick = CoarseBrick<T, Degree, Width>;
  __shared__ Brick brick;
  vendor::let_next_kernel_start();
  const auto per_patch = static_cast<unsigned>(count.product());
  const Patch patch = op.parts[blockIdx.x / per_patch];
  const Box all = patch.cells.coarsened();
  const Index3 index = unit_of({{}, count}, blockIdx.x % per_patch), size{Width, Brick::rows, Brick::depth};
  const Index3 lo = all.lo + Index3{index.i * size.i, index.j * size.j, index.k * size.k};
  // A wall's formula reads the children of two coarse cells, so no brick may have just one.
  const auto cut = [&](int i) { return i == all.hi.i - 1 && i > all.lo.i ? i - 1 : i; };
  const Box cells = intersection(all, Box{lo, lo + size}.with(0, cut(lo.i), cut(lo.i + size.i)));
  vendor::wait_for_last_kernel();
  if (cells.empty()) return;

  brick.load(op.coarse, patch.coarse, cells);
  __syncthreads();
  const Index3 seat = unit_of({{}, {Width, Brick::rows, 1}}, threadIdx.x);
  if (cells.contains(cells.lo + seat)) {
    op.split_run(patch, cells.lo + seat, cells.extent().k, [&](int plane) FVMG_FLAT {
      return [&, plane](int di, int dj) FVMG_FLAT { return brick(seat + Index3{di, dj, plane}); };
    });
  }
  __syncthreads();
  fill_row_ends(op.walls, patch.place, {2 * cells.lo, 2 * cells.hi});
  hand_over(op.handover, op.fine, patch, {2 * cells.lo, 2 * cells.hi});
}

template <int Width, class T, int Degree>
void launch_bricks(const Interpolate<T, Degree>& op, Launcher& launcher) {
  using Brick = CoarseBrick<T, Degree, Width>;
  const Index3 cells = halved(op.parts.extent);
  const Index3 count{divide_up(cells.i, Width), divide_up(cells.j, Brick::rows),
                     divide_up(cells.k, Brick::depth)};
  launcher.launch(interpolate_kernel<T, Degree, Width>, count.product() * op.parts.count, threads, 0, op,
                  count);
}

}  // namespace

template <class T, int Degree>
void launch_tiled(const Interpolate<T, Degree>& op, Launcher& launcher) {
  constexpr int widest = Degree == 2 ? 128 : 64;
  if (op.parts.extent.i > widest) return launch_bricks<widest>(op, launcher);
  if (op.parts.extent.i > 32) return launch_bricks<32>(op, launcher);
  launch_bricks<16>(op, launcher);
}

template void launch_tiled(const Interpolate<double, 4>&, Launcher&);
template void launch_tiled(const Interpolate<double, 2>&, Launcher&);
template void launch_tiled(const Interpolate<float, 2>&, Launcher&);

}  // namespace fvmg::gpu
