// Picks a tile shape for a level, and cuts its patches into tiles.
#pragma once

#include <algorithm>
#include <string>
#include <tuple>

#include "gpu/kernels.cuh"
#include "gpu/march.cuh"
#include "grid/layout.hpp"

namespace fvmg::gpu {

// As --tile gives it: cells along i and j, and planes in flight.
template <class Shape>
std::string name_of(Shape /*shape*/) {
  return std::to_string(2 * Shape::pairs) + "x" + std::to_string(Shape::rows) + "x" +
         std::to_string(Shape::stages);
}

// The most shared memory that any kernel takes with this shape, static variables included.
template <class Shape>
constexpr int shared_bytes_of(Shape /*shape*/) {
  return std::max({Tile<double, 4, Shape, 0>::shared_bytes, Tile<double, 4, Shape, 1>::shared_bytes,
                   Tile<float, 4, Shape, 0>::shared_bytes, Tile<float, 4, Shape, 1>::shared_bytes}) +
         512;
}

template <class Visit>
void for_each_shape(Visit visit) {
  std::apply([&](auto... shapes) { (visit(shapes), ...); }, vendor::Tiles{});
}

// The first shape that fits the card, unless a later one covers these boxes in far fewer planes.
template <class T, int Order, int Rim>
std::string choose_shape(const Parts<Patch>& patches, const Launcher& launcher) {
  std::string chosen = launcher.tile;
  std::int64_t best = 0;
  for_each_shape([&]<class Shape>(Shape shape) {
    if (!launcher.tile.empty() || shared_bytes_of(shape) > launcher.shared_memory) return;
    const std::int64_t time =
        plan_tiling<Tile<T, Order, Shape, Rim>>(patches, launcher.multiprocessors, launcher.results.tally)
            .time;
    if (chosen.empty() || 10 * time < 9 * best) std::tie(chosen, best) = std::pair(name_of(shape), time);
  });
  return chosen;
}

template <class Tile, class Op>
typename Tile::Sources sources_of(const Op& op) {
  using T = typename Tile::T;
  const Patch& patch = op.parts.first;
  const int row = patch.place.row, rows = patch.place.plane / row;
  const int skew = static_cast<int>(
      (patch.place.offset(patch.box.lo - Index3{0, ghost_depth, 0}) - Tile::halo) % patch.place.plane);
  const auto array = [&](const T* values) { return Planes<T>{values + skew, row, rows}; };
  const Field<T> f = op.f ? op.f : op.u;
  return {{array(op.u.reds), array(op.u.blacks)},
          {array(op.matrix.beta_i.reds), array(op.matrix.beta_i.blacks)},
          {array(op.matrix.beta_j.reds), array(op.matrix.beta_j.blacks)},
          {array(op.matrix.beta_k.reds), array(op.matrix.beta_k.blacks)},
          {array(f.reds), array(f.blacks)},
          skew};
}

// pass(op, march, results) is the work of one thread.
template <class Tile, class Op, class Pass>
__global__ void __launch_bounds__(Tile::threads, 1)
    tiled_kernel(const FVMG_IN_PLACE typename Tile::Sources sources, const FVMG_IN_PLACE Op op,
                 const FVMG_IN_PLACE Tiling tiling, Results results) {
  vendor::let_next_kernel_start();
  extern __shared__ __align__(128) char memory[];
  auto& shared = *reinterpret_cast<typename Tile::Shared*>(memory);
  const Patch patch = tiling.of_block(op.parts);
  shared.pipeline.open();
  __syncthreads();
  if constexpr (Tile::rim == 1) {
    if (vendor::any_in_wavefront(threadIdx.x >= Tile::body_threads)) {
      March<Tile, 1> march(shared, patch, tiling.waves, sources);
      return Pass{}(op, march, results);
    }
  }
  March<Tile, quad_cells> march(shared, patch, tiling.waves, sources);
  Pass{}(op, march, results);
}

template <class Kernel>
int resident_blocks(Kernel* kernel, int threads, int shared_bytes) {
  const auto* const function = reinterpret_cast<const void*>(kernel);
  int blocks = 0;
  FVMG_CHECK(GPU(FuncSetAttribute)(function, GPU(FuncAttributeMaxDynamicSharedMemorySize), shared_bytes));
  FVMG_CHECK(GPU(OccupancyMaxActiveBlocksPerMultiprocessor)(&blocks, function, threads, shared_bytes));
  return std::max(blocks, 1);
}

template <class T, int Order, int Rim, class Pass, class Op>
void launch_tiles(const Op& op, Launcher& launcher) {
  const std::string chosen = choose_shape<T, Order, Rim>(op.parts, launcher);
  for_each_shape([&]<class Shape>(Shape shape) {
    if (name_of(shape) != chosen) return;
    using ThisTile = Tile<T, Order, Shape, Rim>;
    const auto kernel = tiled_kernel<ThisTile, Op, Pass>;
    const int at_once =
        launcher.multiprocessors * resident_blocks(kernel, ThisTile::threads, ThisTile::shared_bytes);
    const Tiling tiling = plan_tiling<ThisTile>(op.parts, at_once, launcher.results.tally);
    launcher.launch(kernel, tiling.blocks(), ThisTile::threads, ThisTile::shared_bytes,
                    sources_of<ThisTile>(op), op, tiling, launcher.results);
  });
}

}  // namespace fvmg::gpu
