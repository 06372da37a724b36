// Interpolation on a large level. A block takes a stretch of whole rows, and then fills the ghosts at their
// ends while those cells are still in the cache.
#include "gpu/kernels.cuh"

namespace fvmg::gpu {
namespace {

constexpr int threads = 256;

// A block covers `size` units, and there are `count` blocks to a patch.
template <class T, int Degree>
__global__ void __launch_bounds__(threads, 3)
    interpolate_kernel(const FVMG_IN_PLACE Interpolate<T, Degree> op, Index3 size, Index3 count) {
  vendor::let_next_kernel_start();
  const auto per_patch = static_cast<unsigned>(count.product());
  const Patch patch = op.parts[blockIdx.x / per_patch];
  const Box all = op.range(patch);
  const Index3 index = unit_of({{}, count}, blockIdx.x % per_patch);
  const Index3 lo = all.lo + Index3{index.i * size.i, index.j * size.j, index.k};
  // A wall's formula reads the children of two units, so no block may have just one.
  const auto cut = [&](int i) { return i == all.hi.i - 1 && i > all.lo.i ? i - 1 : i; };
  const Box units = intersection(all, Box{lo, lo + size}.with(0, cut(lo.i), cut(lo.i + size.i)));
  const Index3 unit = units.lo + unit_of({{}, size}, threadIdx.x);
  vendor::wait_for_last_kernel();
  if (units.contains(unit)) op(patch, unit);

  __syncthreads();
  const int first_plane = patch.cells.lo.k + 2 * op.run * index.k;
  const Box cells = intersection(
      patch.cells, Box{2 * units.lo, 2 * units.hi}.with(2, first_plane, first_plane + 2 * op.run));
  const Box inside = op.walls.inside;
  for (int side = 0; side < 2; ++side) {
    if (cells.empty() || (side == 0 ? cells.lo.i != inside.lo.i : cells.hi.i != inside.hi.i)) continue;
    const int ghost = side == 0 ? -1 : inside.hi.i;
    const WallFace face{cells.with(0, ghost, ghost + 1), patch.place, 0, side};
    for (unsigned row = threadIdx.x; row < face.cells.size(); row += threads)
      op.walls(face, unit_of(face.cells, row));
  }
}

}  // namespace

template <class T, int Degree>
void launch_tiled(const Interpolate<T, Degree>& op, Launcher& launcher) {
  const Index3 units = halved(op.parts.extent);
  int width = 4;
  while (width < units.i && width < threads) width *= 2;
  const Index3 size{width, threads / width, 1};
  const Index3 count{divide_up(units.i, size.i), divide_up(units.j, size.j), divide_up(units.k, op.run)};
  launcher.launch(interpolate_kernel<T, Degree>, count.product() * op.parts.count, threads, 0, op, size,
                  count);
}

template void launch_tiled(const Interpolate<double, 4>&, Launcher&);
template void launch_tiled(const Interpolate<double, 2>&, Launcher&);
template void launch_tiled(const Interpolate<float, 2>&, Launcher&);

}  // namespace fvmg::gpu
