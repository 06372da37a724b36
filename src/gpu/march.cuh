// One thread's march through its tile.
#pragma once

#include "gpu/tile.cuh"

namespace fvmg::gpu {

template <bool Odd>
using Parity = std::bool_constant<Odd>;

// For a rare branch. Otherwise the compiler would work out the branch's addresses once, before the march,
// and keep them in registers that the stencil needs.
__device__ __forceinline__ Index3 unhoisted(Index3 index) {
  vendor::settle(index.i);
  vendor::settle(index.j);
  return index;
}

// How a launch cuts each patch into tiles.
struct Tiling {
  int width, rows;  // of a tile, in cells
  int planes;       // of the deepest patch
  Index3 count;
  // From 0 to 1. The first tiles along k are longer than the mean by this much and the last shorter, so
  // that few start up, and yet all multiprocessors finish together.
  float taper = 0;

  FVMG_INLINE int first_plane(int tile) const {
    const float x = static_cast<float>(tile) / static_cast<float>(count.k);
    return (static_cast<int>(static_cast<float>(planes) * (x + taper * x * (1 - x))) + 1) / 2 * 2;
  }
};

template <class Tile>
class March {
 public:
  using T = typename Tile::T;
  using Note = typename Tile::Note;

  __device__ __forceinline__ March(const Parts<Patch>& patches, const Tiling& tiling,
                                   const typename Tile::Sources& sources)
      : shared(dynamic_shared()),
        patch(patch_of_block(patches, tiling)),
        cells(cells_of_block(patch, tiling)),
        seat(seat_of_thread(cells)),
        pair{cells.lo.i / 2 + seat.i, cells.lo.j + seat.j, 0},
        sources_(sources),
        u_(shared.u, seat.i, seat.j),
        beta_i_(shared.beta_i, seat.i, seat.j),
        beta_j_(shared.beta_j, seat.i, seat.j),
        beta_k_(shared.beta_k, seat.i, seat.j),
        f_(shared.f, seat.i, seat.j) {
    shared.pipeline.open();
    __syncthreads();
  }

  typename Tile::Shared& shared;
  const Patch patch;
  const Box cells;    // of the tile
  const Index3 seat;  // this thread's pair and row within the tile; -1 on the rim
  Index3 pair;        // and in the level, in the plane in hand

  // Accessors for the pair's even (0) or odd (1) cell.
  __device__ __forceinline__ auto u(int odd) const {
    return [this, odd](Index3 step) FVMG_FLAT { return u_(step + along(0, odd)); };
  }
  __device__ __forceinline__ auto beta(int odd) const {
    return [this, odd](int axis, Index3 step) FVMG_FLAT {
      step.i += odd;
      return axis == 0 ? beta_i_(step) : axis == 1 ? beta_j_(step) : beta_k_(step);
    };
  }
  __device__ __forceinline__ T f(int odd) const { return f_(along(0, odd)); }
  __device__ __forceinline__ Site site(int odd) const { return Site::in_pair(patch.place, pair, odd); }
  __device__ __forceinline__ T flux(int odd) const { return net_flux<Tile::order, T>(u(odd), beta(odd)); }
  __device__ static bool seated() {
    return threadIdx.x < 2 * Tile::half_threads && threadIdx.x % Tile::half_threads < Tile::half_seats;
  }
  // Whether this thread has a column of `region`.
  __device__ __forceinline__ bool within(Box region) const {
    return seated() && pairs_of(region).spans(0, pair.i) && region.spans(1, pair.j);
  }
  // The pair's values of the mass term. They bypass the rings, which Poisson would then pay for.
  __device__ __forceinline__ void load_mass(Field<T> field, bool wanted, T (&mass)[2]) const {
    mass[0] = mass[1] = 0;
    if (!field || !wanted) return;
    const Index3 at = unhoisted(pair);
    FVMG_UNROLL
    for (int odd = 0; odd < 2; ++odd) {
      const Site cell = Site::in_pair(patch.place, at, odd);
      mass[odd] = *cell.in(field);
      vendor::prefetch(cell.moved(along(2, 2)).in(field));
    }
  }
  __device__ __forceinline__ Note& note(int planes_ago, int di = 0, int dj = 0) const {
    return shared.notes[(pair.k - planes_ago) & 1][seat.j + dj + 2 * Tile::rim][seat.i + di + 2 * Tile::rim];
  }

  // work() calls this after its last look at the fields. It must come before any store to shared memory,
  // after which the compiler would load the values again.
  __device__ __forceinline__ void leave() {
    for_each_window([](auto& window) FVMG_FLAT { window.leave(); });
  }

  // work() calls this next, as late as it can. Then the notes of the plane before may be read, and that
  // plane's room in the rings is free.
  __device__ __forceinline__ void catch_up() {
    if constexpr (Tile::Pipeline::lets_threads_drift) {
      if (pair.k > first_) shared.pipeline.wait_until_all_done_with(pair.k - first_ - 1);
    }
  }

  // Calls work() on each plane of the tile and of its rim. Whatever it returns goes into
  // this thread's note.
  template <class Work>
  __device__ __forceinline__ void run(Work work) {
    start();
#pragma unroll 1
    while (pair.k + 1 < cells.hi.k + Tile::rim)
      step([&]() FVMG_FLAT { return visit(red_is_odd() ? 1 : 0, work); });
  }

  // The same, but calling work(Parity<whether red is the pair's odd cell>). Knowing that at
  // compile time saves working out everything for both cells and then choosing. So even and odd rows run
  // the same loop, half a turn apart.
  template <class Work>
  __device__ __forceinline__ void run_by_parity(Work work) {
    start();
    const auto turn = [&](auto parity) FVMG_FLAT {
      step([&]()
               FVMG_FLAT { return visit(parity() ? black : red, [&]() FVMG_FLAT { return work(parity); }); });
      return pair.k == cells.hi.k;
    };
    bool skip = vendor::any_in_wavefront(!red_is_odd());
#pragma unroll 1
    for (;; skip = false) {
      if (!skip && turn(Parity<false>{})) return;
      if (turn(Parity<true>{})) return;
    }
  }

 private:
  // Starts the copies, and passes through the planes that only fill the registers.
  __device__ __forceinline__ void start() {
    first_ = cells.lo.k - Tile::rim - Tile::reach;
    pair.k = first_ - 1;
    corner_ = corner_in_array(first_);
    fetch<true>(0);
    for (unsigned plane = 1; plane < Tile::stages; ++plane) fetch<false>(plane);
#pragma unroll 1
    for (int plane = 0; plane < Tile::reach; ++plane) {
      step([&]() FVMG_FLAT {
        return visit(red_is_odd() ? 1 : 0, [&]() FVMG_FLAT {
          leave();
          catch_up();
          return Note{};
        });
      });
    }
  }

  __device__ __forceinline__ bool red_is_odd() const { return ((pair.j + pair.k) & 1) != 0; }

  template <class Work>
  __device__ __forceinline__ void step(Work work) {
    const unsigned plane = ++pair.k - first_;
    shared.pipeline.wait(plane);
    if constexpr (!Tile::Pipeline::lets_threads_drift) fetch<false>(plane + Tile::stages);
    const Note written = work();
    if (seated()) note(0) = written;
    if constexpr (Tile::Pipeline::lets_threads_drift) {
      shared.pipeline.done_with(plane);
      fetch<false>(plane + Tile::stages);
    }
  }

  template <class Work>
  __device__ __forceinline__ Note visit(int even_colour, Work work) {
    for_each_window([&](auto& window) FVMG_FLAT { window.enter(pair.k - first_, even_colour); });
    return work();
  }

  __device__ static typename Tile::Shared& dynamic_shared() {
    extern __shared__ __align__(128) char memory[];
    return *reinterpret_cast<typename Tile::Shared*>(memory);
  }

  // All patches have the same strides. Those in the arguments need no registers.
  __device__ static Patch patch_of_block(const Parts<Patch>& patches, const Tiling& tiling) {
    Patch patch = patches[blockIdx.x / static_cast<unsigned>(tiling.count.product())];
    patch.place = {patch.place.origin, patches.first.place.row, patches.first.place.plane};
    patch.coarse = {patch.coarse.origin, patches.first.coarse.row, patches.first.coarse.plane};
    return patch;
  }

  __device__ static Box cells_of_block(const Patch& patch, const Tiling& tiling) {
    const Index3 index =
        unit_of({{}, tiling.count}, blockIdx.x % static_cast<unsigned>(tiling.count.product()));
    const Index3 lo =
        patch.cells.lo + Index3{index.i * tiling.width, index.j * tiling.rows, tiling.first_plane(index.k)};
    const Index3 hi{lo.i + tiling.width, lo.j + tiling.rows,
                    patch.cells.lo.k + tiling.first_plane(index.k + 1)};
    // A wall's formula reads two pairs, so no tile may have just one. Moving a cut by 8 keeps its alignment.
    const auto cut = [&](int i) { return i == patch.cells.hi.i - 2 && i > patch.cells.lo.i ? i - 8 : i; };
    return intersection(patch.cells, Box{lo, hi}.with(0, cut(lo.i), cut(hi.i)));
  }

  // Each half has whole rows, then a row of the rim, then the two ends of each row. Spare threads shadow the
  // last seat.
  __device__ static Index3 seat_of_thread(Box cells) {
    const int odd_row = threadIdx.x < Tile::half_threads ? 0 : 1;
    const int thread = ::min(int(threadIdx.x) - odd_row * Tile::half_threads, Tile::half_seats - 1);
    const int extra = thread - Tile::half_row_threads;
    if (extra >= 0) return {extra % 2 == 0 ? -1 : Tile::pairs, extra / 2 * 2 + odd_row, 0};
    // The two pairs at a wall must also share a wavefront.
    const int turn = Tile::pairs > 32 && cells.extent().i % 64 == 2 ? 2 : 0;
    const int row = 2 * (thread / Tile::pairs) + odd_row;
    return {(thread + turn) % Tile::pairs, row > Tile::rows ? -1 : row, 0};
  }

  // Where the tile's halo begins on plane k, as column, row and plane of the arrays.
  __device__ Index3 corner_in_array(int k) const {
    const std::int64_t offset = patch.place.offset(cells.lo.with(2, k)) - Tile::halo - sources_.skew;
    const int in_plane = static_cast<int>(offset % patch.place.plane);
    return {in_plane % patch.place.row, in_plane / patch.place.row,
            static_cast<int>(offset / patch.place.plane)};
  }

  // Starts on what `plane` needs and the plane before it did not.
  template <bool First>
  __device__ __forceinline__ void fetch(unsigned plane) {
    const auto fill = [&]<class Ring>(int part, Ring& ring, const typename Ring::Sources& source) FVMG_FLAT {
      shared.pipeline.add(plane, part, [&](auto copy) FVMG_FLAT {
        FVMG_UNROLL
        for (int ahead = First ? Ring::nearest : Ring::furthest; ahead <= Ring::furthest; ++ahead) {
          FVMG_UNROLL
          for (int colour = red; colour <= black; ++colour) {
            copy(ring.planes[(plane + (ahead - Ring::nearest)) % Ring::depth][colour].at, source[colour],
                 corner_.i, corner_.j - Ring::margin, corner_.k + static_cast<int>(plane) + ahead);
          }
        }
      });
    };
    if (shared.pipeline.takes_part() && first_ + int(plane) < cells.hi.k + Tile::rim) {
      fill(0, shared.u, sources_.u);
      fill(1, shared.beta_i, sources_.beta_i);
      fill(2, shared.beta_j, sources_.beta_j);
      fill(3, shared.beta_k, sources_.beta_k);
      fill(4, shared.f, sources_.f);
    }
    shared.pipeline.close();
  }

  template <class Visit>
  __device__ __forceinline__ void for_each_window(Visit visit) {
    visit(u_);
    visit(beta_i_);
    visit(beta_j_);
    visit(beta_k_);
    visit(f_);
  }

  const typename Tile::Sources& sources_;
  int first_;  // plane of the march
  Index3 corner_;
  Window<Tile, typename Tile::URing> u_;
  Window<Tile, typename Tile::SideRing> beta_i_, beta_j_;
  Window<Tile, typename Tile::TopRing> beta_k_;
  Window<Tile, typename Tile::FRing> f_;
};

}  // namespace fvmg::gpu
