// What a marching thread holds of its pair of cells.
#pragma once

#include "gpu/march.cuh"

namespace fvmg::gpu {

// In a fused pass, a cell whose second sweep waits for four of its neighbours, with the effect that a
// change in each has on it.
template <class T>
struct Waiting {
  T value = 0;
  T beside = 0, south = 0, north = 0, above = 0;  // beside: the one along i in another thread's pair

  __device__ __forceinline__ T finish(T in_beside, T in_south, T in_north, T in_above) const {
    return value + beside * in_beside + south * in_south + north * in_north + above * in_above;
  }
};

// A pair's values of a field that only its own thread reads: zeros if the field is absent. They are loaded
// a plane early, and asked for earlier still, to hide the wait.
template <class Tile>
class OwnValues {
 public:
  using T = typename Tile::T;

  __device__ __forceinline__ OwnValues(const March<Tile>& march, Field<T> field)
      : march_(march), field_(field) {
    load(march.cells.lo.k - Tile::rim);
  }
  __device__ __forceinline__ void load_next() { load(march_.pair.k + 1); }

  T of[2] = {};

 private:
  __device__ __forceinline__ void load(int k) {
    const int planes_left = march_.cells.hi.k + Tile::rim - k;
    if (!field_ || planes_left <= 0) return;
    FVMG_UNROLL
    for (int cell = 0; cell < 2; ++cell) {
      const Site site = Site::in_pair(march_.patch.place, march_.pair.with(2, k), cell);
      of[cell] = *site.in(field_);
      if (planes_left > 2) vendor::prefetch(site.moved(along(2, 2)).in(field_));
    }
  }

  const March<Tile>& march_;
  Field<T> field_;
};

// u, f and A u at both cells of a thread's pair. Threads beyond the tile work on padding.
template <class T>
struct Pair {
  template <class Tile>
  __device__ __forceinline__ Pair(const Operator<T>& matrix, March<Tile>& march, bool wanted)
      : u{march.u(0)(here), march.u(1)(here)},
        f{march.f(0), march.f(1)},
        product{march.flux(0), march.flux(1)} {
    march.leave();
    vendor::settle(product[0]);
    vendor::settle(product[1]);
    march.catch_up();
    march.load_mass(matrix.mass, wanted, mass);
    FVMG_UNROLL
    for (int cell = 0; cell < 2; ++cell) product[cell] = matrix.apply(u[cell], product[cell], mass[cell]);
  }
  __device__ __forceinline__ T residual(int cell) const { return f[cell] - product[cell]; }

  T u[2], f[2], product[2], mass[2];
};

}  // namespace fvmg::gpu
