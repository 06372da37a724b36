// A tile of columns that marches along k. Planes stream through rings in shared memory. Each thread has
// one pair of cells in each plane, and keeps what it needs of the planes behind it in registers, so that
// the rings hold only the plane in hand and those ahead.
#pragma once

#include "gpu/launcher.cuh"

namespace fvmg::gpu {

// `Rim` is how many cells beyond the tile have threads too: 1 for the fused pass, and otherwise 0.
template <class Value, int Order, class Shape, int Rim>
struct Tile {
  using T = Value;
  static constexpr int order = Order, rim = Rim, reach = Order / 2, stages = Shape::stages;
  static constexpr int pairs = Shape::pairs;
  static constexpr int rows = Rim == 1 ? Shape::rows : (Shape::rows + 3) / 2 * 2;  // the rim's threads get rows
  static constexpr int row_threads = pairs * (rows + 2 * Rim);
  static constexpr int threads = divide_up(row_threads + 2 * Rim * rows, vendor::widest_wavefront) * vendor::widest_wavefront;
  static constexpr int halo = 16 / sizeof(T), pitch = pairs + 2 * halo;  // in pairs; copies move 16 bytes

  // One field's planes from `Nearest` to `Furthest` ahead of the one in hand, and `Margin` rows around the threads.
  template <int Nearest, int Furthest, int Margin>
  struct Ring {
    static constexpr int nearest = Nearest, furthest = Furthest, margin = Margin + Rim;
    static constexpr int height = rows + 2 * margin, depth = Furthest - Nearest + 1 + stages;
    using Sources = vendor::PlaneSource<T, pitch, height>[2];  // one for each colour
    struct alignas(128) Rectangle {
      T at[height * pitch];
    };

    Rectangle planes[depth][2];
  };
  using URing = Ring<0, reach, reach>;
  using SideRing = Ring<0, reach - 1, 1>;  // beta on faces normal to i or j
  using TopRing = Ring<1, 1, 1>;           // beta on faces normal to k
  using FRing = Ring<0, 0, 0>;

  struct Sources {
    typename URing::Sources u;
    typename SideRing::Sources beta_i, beta_j;
    typename TopRing::Sources beta_k;
    typename FRing::Sources f;
    int skew;  // from the start of an array to that of its first padded row
  };

  struct Shared {
    URing u;
    SideRing beta_i, beta_j;
    TopRing beta_k;
    FRing f;
    T notes[2][rows + 2 * Rim][pairs + 2 * Rim];  // from each thread to its neighbours, read one plane later
    vendor::PlanePipeline<stages, 5, threads> pipeline;
  };
  static constexpr int shared_bytes = sizeof(Shared);
  static constexpr int resident_blocks = 2 * (shared_bytes + 2048) <= vendor::shared_memory_budget ? 2 : 1;
};

// One field around a thread's pair. Steps count from the pair's even cell.
template <class Tile, class Ring>
class Window {
 public:
  using T = typename Tile::T;

  __device__ Window(const Ring& ring, int pair, int row)
      : ring_(ring), centre_((row + Ring::margin) * Tile::pitch + pair + Tile::halo) {}

  __device__ __forceinline__ void enter(unsigned plane, int even_colour) {
    plane_ = plane;
    even_colour_ = even_colour;
  }
  __device__ __forceinline__ T operator()(Index3 step) const {
    if (step.k < Ring::nearest) return behind_[Ring::nearest - 1 - step.k][step.j + 1][step.i + 1];
    const auto& plane = ring_.planes[(plane_ + step.k - Ring::nearest) % Ring::depth];
    return plane[even_colour_ ^ colour_of(step)].at[centre_ + step.j * Tile::pitch + (step.i >> 1)];
  }
  // Keeps the plane that is about to leave the ring. The compiler drops every value that no formula reads.
  __device__ __forceinline__ void leave() {
    FVMG_UNROLL
    for (int j = -1; j <= 1; ++j) {
      FVMG_UNROLL
      for (int i = -1; i <= 2; ++i) {
        behind_[1][j + 1][i + 1] = behind_[0][j + 1][i + 1];
        behind_[0][j + 1][i + 1] = (*this)({i, j, Ring::nearest});
      }
    }
  }

 private:
  const Ring& ring_;
  int centre_;
  unsigned plane_ = 0;  // counted from the start of the march
  int even_colour_ = 0;
  T behind_[2][3][4] = {};
};

#ifndef UNROLL
#define UNROLL 1
#endif
constexpr int unroll_planes = UNROLL;
// How a launch cuts each patch into tiles.
struct Tiling {
  Index3 size, count;
};

// One thread's march through its tile.
template <class Tile>
class March {
 public:
  using T = typename Tile::T;

  __device__ __forceinline__ March(const Parts<Patch>& patches, const Tiling& tiling, const typename Tile::Sources& sources)
      : shared(dynamic_shared()),
        patch(patches[blockIdx.x / static_cast<unsigned>(tiling.count.product())]),
        cells(cells_of_block(patch, tiling)),
        seat(seat_of_thread()),
        pair{cells.lo.i / 2 + seat.i, cells.lo.j + seat.j, 0},
        sources_(sources),
        u_(shared.u, seat.i, seat.j),
        beta_i_(shared.beta_i, seat.i, seat.j),
        beta_j_(shared.beta_j, seat.i, seat.j),
        beta_k_(shared.beta_k, seat.i, seat.j),
        f_(shared.f, seat.i, seat.j) {}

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
  // Whether this thread has a column of `region`.
  __device__ __forceinline__ bool within(Box region) const {
    return threadIdx.x < Tile::row_threads + 2 * Tile::rim * Tile::rows && pairs_of(region).spans(0, pair.i) && region.spans(1, pair.j);
  }
  __device__ __forceinline__ T& note(int planes_ago, int di = 0, int dj = 0) const {
    return shared.notes[(pair.k - planes_ago) & 1][seat.j + dj + Tile::rim][seat.i + di + Tile::rim];
  }

  // Calls work() on each plane of the tile and of its rim, with one barrier between planes. Whatever work()
  // returns goes into this thread's note.
  template <class Work>
  __device__ __forceinline__ void run(Work work) {
    const int first = cells.lo.k - Tile::rim - Tile::reach;  // the first few only fill the registers
    const unsigned planes = cells.hi.k + Tile::rim - first;
    corner_ = corner_in_array(first);
    shared.pipeline.open();
    __syncthreads();
    fetch<true>(0, planes);
    for (unsigned plane = 1; plane < Tile::stages; ++plane) fetch<false>(plane, planes);
    const auto enter = [&](unsigned plane) FVMG_FLAT {
      shared.pipeline.wait(plane);
      __syncthreads();
      fetch<false>(plane + Tile::stages, planes);
      pair.k = first + static_cast<int>(plane);
      for_each_window([&](auto& window) FVMG_FLAT { window.enter(plane, (pair.j + pair.k) & 1); });
    };
    const auto leave = [&]() FVMG_FLAT { for_each_window([](auto& window) FVMG_FLAT { window.leave(); }); };
    unsigned plane = 0;
#pragma unroll 1
    for (; plane < Tile::reach; ++plane) {
      enter(plane);
      leave();
    }
    const bool seated = threadIdx.x < Tile::row_threads + 2 * Tile::rim * Tile::rows;
#pragma unroll unroll_planes
    for (; plane < planes; ++plane) {
      enter(plane);
      const T written = work();
      leave();
      if (seated) note(0) = written;
    }
  }

 private:
  __device__ static typename Tile::Shared& dynamic_shared() {
    extern __shared__ __align__(128) char memory[];
    return *reinterpret_cast<typename Tile::Shared*>(memory);
  }

  __device__ static Box cells_of_block(const Patch& patch, const Tiling& tiling) {
    const unsigned across = tiling.count.i, layer = across * tiling.count.j;
    const Index3 index{int(blockIdx.x % across), int(blockIdx.x % layer / across), int(blockIdx.x / layer % tiling.count.k)};
    const Index3 lo = patch.cells.lo + Index3{index.i * tiling.size.i, index.j * tiling.size.j, index.k * tiling.size.k};
    return intersection(patch.cells, {lo, lo + tiling.size});
  }

  // Whole rows first, and then the two ends of each row. Spare threads shadow the last one.
  __device__ static Index3 seat_of_thread() {
    const int thread = threadIdx.x, extra = ::min(thread - Tile::row_threads, 2 * Tile::rim * Tile::rows - 1);
    if (thread < Tile::row_threads) return {thread % Tile::pairs, thread / Tile::pairs - Tile::rim, 0};
    return Tile::rim == 0 ? Index3{} : Index3{extra % 2 == 0 ? -1 : Tile::pairs, extra / 2, 0};
  }

  // Where the tile's halo begins on plane k, as column, row and plane of the arrays.
  __device__ Index3 corner_in_array(int k) const {
    const std::int64_t offset = patch.place.offset(cells.lo.with(2, k)) - Tile::halo - sources_.skew;
    const int in_plane = static_cast<int>(offset % patch.place.plane);
    return {in_plane % patch.place.row, in_plane / patch.place.row, static_cast<int>(offset / patch.place.plane)};
  }

  // Starts on what `plane` needs and the plane before it did not.
  template <bool First>
  __device__ __forceinline__ void fetch(unsigned plane, unsigned planes) {
    const auto fill = [&]<class Ring>(int part, Ring& ring, const typename Ring::Sources& source) FVMG_FLAT {
      if (plane >= planes) return;
      shared.pipeline.add(plane, part, [&](auto copy) FVMG_FLAT {
        FVMG_UNROLL
        for (int ahead = First ? Ring::nearest : Ring::furthest; ahead <= Ring::furthest; ++ahead) {
          FVMG_UNROLL
          for (int colour = red; colour <= black; ++colour) {
            copy(ring.planes[(plane + ahead - Ring::nearest) % Ring::depth][colour].at, source[colour], corner_.i,
                 corner_.j - Ring::margin, corner_.k + static_cast<int>(plane) + ahead);
          }
        }
      });
    };
    fill(0, shared.u, sources_.u);
    fill(1, shared.beta_i, sources_.beta_i);
    fill(2, shared.beta_j, sources_.beta_j);
    fill(3, shared.beta_k, sources_.beta_k);
    fill(4, shared.f, sources_.f);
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
  Index3 corner_;
  Window<Tile, typename Tile::URing> u_;
  Window<Tile, typename Tile::SideRing> beta_i_, beta_j_;
  Window<Tile, typename Tile::TopRing> beta_k_;
  Window<Tile, typename Tile::FRing> f_;
};

// A pair's values of a field that only its own thread reads. They are loaded a plane early, to hide the wait.
template <class T>
class OwnValues {
 public:
  // Reads zeros if `field` is absent.
  template <class March>
  __device__ __forceinline__ OwnValues(Field<T> field, const March& march, int first_plane, int end_plane)
      : field_(field), end_plane_(end_plane) {
    load(march, first_plane);
  }

  template <class March>
  __device__ __forceinline__ void advance(const March& march) {
    now[0] = next_[0];
    now[1] = next_[1];
    load(march, march.pair.k + 1);
  }

  T now[2];

 private:
  template <class March>
  __device__ __forceinline__ void load(const March& march, int k) {
    if (!field_ || k >= end_plane_) return;
    FVMG_UNROLL
    for (int odd = 0; odd < 2; ++odd) next_[odd] = *Site::in_pair(march.patch.place, march.pair.with(2, k), odd).in(field_);
  }

  Field<T> field_;
  int end_plane_;
  T next_[2] = {};
};

}  // namespace fvmg::gpu
