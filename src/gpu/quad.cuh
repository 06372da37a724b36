// What a marching thread holds of its quad.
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

// A quad's values of a field that only its own thread reads: zeros if the field is absent. They bypass the
// rings, and are asked for two planes early to hide the wait.
template <class Tile>
__device__ __forceinline__ void load_own(const March<Tile>& march, Field<typename Tile::T> field,
                                         typename Tile::T (&values)[quad_cells]) {
  FVMG_UNROLL
  for (int cell = 0; cell < quad_cells; ++cell) values[cell] = 0;
  if (!field || !march.has_cells) return;
  FVMG_UNROLL
  for (int cell = 0; cell < quad_cells; ++cell) {
    const Site site = march.site(cell);
    values[cell] = *site.in(field);
    vendor::prefetch(site.moved(along(2, 2)).in(field));
  }
}

// What walls add to the own weight of each cell of a quad.
template <class Tile>
class WallWeights {
 public:
  using T = typename Tile::T;

  __device__ __forceinline__ WallWeights(const Operator<T>& matrix, const March<Tile>& march,
                                         const Box& inside)
      : matrix_(matrix), march_(march), inside_(inside) {}

  // In every plane, in turn.
  __device__ __forceinline__ void load(T (&weights)[quad_cells]) {
    const Shell& shell = matrix_.shell;
    const int k = march_.pair.k;
    if (k < march_.cells.lo.k + 1 - Tile::rim || k <= shell.regular.lo.k || k >= shell.regular.hi.k) aim();
    FVMG_UNROLL
    for (int cell = 0; cell < quad_cells; ++cell) weights[cell] = 0;
    if ((at_[0] & at_[1] & at_[2] & at_[3]) < 0) return;
    const int stride = static_cast<int>(shell.ring());
    FVMG_UNROLL
    for (int cell = 0; cell < quad_cells; ++cell) {
      if (at_[cell] < 0) continue;
      weights[cell] = matrix_.wall_weights[at_[cell]];
      at_[cell] += stride;
      vendor::prefetch(matrix_.wall_weights + (at_[cell] + stride));
    }
  }

 private:
  __device__ __forceinline__ void aim() {
    const Index3 first = unhoisted(march_.first_cell());
    FVMG_UNROLL
    for (int cell = 0; cell < quad_cells; ++cell) {
      const Index3 at = first + in_quad(cell);
      const bool wanted = march_.has_cells && inside_.contains(at) && !matrix_.shell.regular.contains(at);
      at_[cell] = wanted ? static_cast<int>(matrix_.shell.offset(at)) : -1;
    }
  }

  const Operator<T>& matrix_;
  const March<Tile>& march_;
  const Box& inside_;
  int at_[quad_cells] = {};  // in the shell, or -1. No level that fits a GPU has 2^31 cells there.
};

// u and f - A u at the cells of a thread's quad. Threads beyond the tile work on padding.
template <class T>
struct Quad {
  // Calls look() while the plane is still in the rings, for whatever else the pass needs of it.
  template <class Tile, class Look>
  __device__ __forceinline__ Quad(const Operator<T>& matrix, March<Tile>& march, Look look,
                                  bool with_f = true) {
    FVMG_UNROLL
    for (int cell = 0; cell < quad_cells; ++cell) {
      u[cell] = march.u(cell)(here);
      residual[cell] = (with_f ? march.f(cell) : 0) + matrix.scale * march.net_flux(cell);
    }
    look();
    march.leave();
    FVMG_UNROLL
    for (int cell = 0; cell < quad_cells; ++cell) vendor::settle(residual[cell]);
    march.catch_up();
    // The mass term comes last, when there are registers for it.
    load_own(march, matrix.mass, mass);
    FVMG_UNROLL
    for (int cell = 0; cell < quad_cells; ++cell) residual[cell] -= mass[cell] * u[cell];
  }

  T u[quad_cells], residual[quad_cells], mass[quad_cells];
};

}  // namespace fvmg::gpu
