// What a marching thread holds of its cells.
#pragma once

#include "gpu/march.cuh"

namespace fvmg::gpu {

// In a fused pass, a cell whose second sweep waits for three neighbours, with the effect that a change in
// each has on it. Two are in other threads' quads, and one is in the next plane.
template <class T>
struct Waiting {
  T value = 0;
  T along_i = 0, along_j = 0, above = 0;

  __device__ __forceinline__ T finish(T in_i, T in_j, T in_above) const {
    return value + along_i * in_i + along_j * in_j + above * in_above;
  }
};

// The directions in which a cell's neighbours lie outside its quad.
FVMG_INLINE constexpr Index3 outwards(int cell) { return 2 * in_quad(cell) - Index3{1, 1, 0}; }

// The values of a field that only a cell's own thread reads: zeros if the field is absent. They bypass the
// rings, and are asked for two planes early to hide the wait.
template <class March, class T>
__device__ __forceinline__ void load_own(const March& march, Field<T> field, T (&values)[March::count]) {
  FVMG_UNROLL
  for (int cell = 0; cell < March::count; ++cell) values[cell] = 0;
  if (!field || !march.has_cells) return;
  FVMG_UNROLL
  for (int cell = 0; cell < March::count; ++cell) {
    values[cell] = *march.in(field, cell);
    vendor::prefetch(march.in(field, cell, 2));
  }
}

// What walls add to the own weight of each of a thread's cells. They are loaded a plane early.
template <class March>
class WallWeights {
 public:
  using T = typename March::T;

  __device__ __forceinline__ WallWeights(const Smoothing<T>& op, const March& march)
      : op_(op), march_(march) {
    const int k = march.patch.cells.lo.k - March::Tile::rim;
    aim(k);
    load();
  }

  __device__ __forceinline__ void load_next() {
    const Box& regular = op_.matrix.shell.regular;
    const int k = march_.first.k + 1;
    if (k >= march_.patch.cells.hi.k + March::Tile::rim) return;
    if (k <= regular.lo.k || k >= regular.hi.k) aim(k);
    load();
  }

  T of[March::count];

 private:
  __device__ __forceinline__ void aim(int k) {
    const Index3 first = unhoisted(march_.first).with(2, k);
    FVMG_UNROLL
    for (int cell = 0; cell < March::count; ++cell) {
      const Index3 at = first + in_quad(cell);
      const bool wanted =
          march_.has_cells && op_.walls.inside.contains(at) && !op_.matrix.shell.regular.contains(at);
      at_[cell] = wanted ? static_cast<int>(op_.matrix.shell.offset(at)) : -1;
      of[cell] = 0;
    }
  }
  __device__ __forceinline__ void load() {
    FVMG_UNROLL
    for (int cell = 0; cell < March::count; ++cell) {
      if (at_[cell] < 0) continue;
      const T* const weight = op_.matrix.wall_weights + at_[cell];
      of[cell] = *weight;
      vendor::prefetch(weight + 2 * op_.matrix.shell.ring);
      at_[cell] += op_.matrix.shell.ring;
    }
  }

  const Smoothing<T>& op_;
  const March& march_;
  int at_[March::count];  // in the shell, or -1. No level that fits a GPU has 2^31 cells there.
};

// u and f - A u at a thread's cells. Threads beyond the tile work on padding.
template <class March>
struct HeldCells {
  using T = typename March::T;

  // Calls look() while the plane is still in the rings, for whatever else the pass needs of it.
  template <class Look>
  __device__ __forceinline__ HeldCells(const Operator<T>& matrix, March& march, Look look,
                                       bool with_f = true) {
    FVMG_UNROLL
    for (int cell = 0; cell < March::count; ++cell) {
      u[cell] = march.u(cell)(here);
      residual[cell] = (with_f ? march.f(cell) : 0) + matrix.scale * march.net_flux(cell);
    }
    look();
    march.leave();
    FVMG_UNROLL
    for (int cell = 0; cell < March::count; ++cell) vendor::settle(residual[cell]);
    march.catch_up();
    // The mass term comes last, when there are registers for it.
    load_own(march, matrix.mass, mass);
    FVMG_UNROLL
    for (int cell = 0; cell < March::count; ++cell) residual[cell] -= mass[cell] * u[cell];
  }

  T u[March::count], residual[March::count], mass[March::count];
};

}  // namespace fvmg::gpu
