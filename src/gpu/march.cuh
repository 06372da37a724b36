// One thread's march through its tile.
#pragma once

#include "gpu/pace.cuh"
#include "gpu/tile.cuh"

namespace fvmg::gpu {

// For a rare branch. Otherwise the compiler would work out the branch's addresses once, before the march,
// and keep them in registers that the stencil needs.
__device__ __forceinline__ Index3 unhoisted(Index3 index) {
  vendor::settle(index.i);
  vendor::settle(index.j);
  return index;
}

// How a launch cuts its patches into columns. The first blocks each march through a whole one. The columns
// that are left would not fill a wave, and so are cut into pieces along k.
struct Tiling {
  Index3 columns;  // along i, along j, and then patches
  int planes;      // of the deepest patch
  int whole = 0, pieces = 1;
  Waves waves{};

  FVMG_INLINE unsigned cut_columns() const { return columns.product() - whole; }
  FVMG_INLINE unsigned blocks() const { return whole + cut_columns() * pieces; }
  FVMG_INLINE Index3 column_of(int block) const {
    return unit_of({{}, columns}, block < whole ? block : whole + (block - whole) % cut_columns());
  }
  // Where a block's march starts (0) or ends (1).
  FVMG_INLINE int plane_of(int block, int end) const {
    return block < whole ? end * planes : planes / 2 * ((block - whole) / cut_columns() + end) / pieces * 2;
  }
};

// Tiles start at even indices, so the quad's first cell is red in the first plane, and colours then
// alternate.
template <int Colour>
using FirstColour = std::integral_constant<int, Colour>;

template <class Tile>
class March {
 public:
  using T = typename Tile::T;

  __device__ __forceinline__ March(const Parts<Patch>& patches, const Tiling& tiling,
                                   const typename Tile::Sources& sources)
      : shared(dynamic_shared()),
        patch(patch_of_block(patches, tiling)),
        cells(cells_of_block(patch, tiling)),
        seat(seat_of_thread()),
        pair{cells.lo.i / 2 + seat.i, cells.lo.j + seat.j, 0},
        has_cells(seated() && pairs_of(cells.grown(Tile::rim)).spans(0, pair.i) && pair.j < cells.hi.j),
        sources_(sources),
        pace_(tiling.waves),
        paces_(tiling.waves.progress != nullptr &&
               vendor::any_in_wavefront(threadIdx.x == Tile::pacing_thread)),
        u_(shared.u, seat),
        beta_i_(shared.beta_i, seat),
        beta_j_(shared.beta_j, seat),
        beta_k_(shared.beta_k, seat),
        f_(shared.f, seat) {
    shared.pipeline.open();
    if (paces_ && cells.empty()) pace_.end_march(0);
    __syncthreads();
  }

  typename Tile::Shared& shared;
  const Patch patch;
  const Box cells;       // of the tile
  const Index3 seat;     // this thread's first pair and row within the tile; -1 on the rim
  Index3 pair;           // and in the level, in the plane in hand
  const bool has_cells;  // of the tile or its rim

  // Accessors for a cell of the quad.
  __device__ __forceinline__ auto u(int cell) const {
    return [this, cell](Index3 step) FVMG_FLAT { return u_(step + in_quad(cell)); };
  }
  __device__ __forceinline__ auto beta(int cell) const {
    return [this, cell](int axis, Index3 step) FVMG_FLAT {
      step = step + in_quad(cell);
      return axis == 0 ? beta_i_(step) : axis == 1 ? beta_j_(step) : beta_k_(step);
    };
  }
  __device__ __forceinline__ T f(int cell) const { return f_(in_quad(cell)); }
  __device__ __forceinline__ T net_flux(int cell) const {
    return balance<Tile::order, T>([&](int d, int s) FVMG_FLAT {
      return d == 2 && s < 0 ? floor_flux_[cell] : face_flux<Tile::order, T>(u(cell), beta(cell), d, s);
    });
  }
  __device__ __forceinline__ Index3 first_cell() const { return pair.with(0, 2 * pair.i); }
  __device__ __forceinline__ Site site(int cell) const {
    return Site{first_cell(), first_colour_, 0, offset_, patch.place.row, patch.place.plane}.moved(
        in_quad(cell));
  }

  __device__ static bool in_body() { return Tile::rim == 0 || threadIdx.x < Tile::body_threads; }
  __device__ static bool seated() {
    return in_body() ? threadIdx.x < Tile::body_seats : threadIdx.x < Tile::body_threads + Tile::end_seats;
  }
  // Whether a cell of the quad is in a column of `region`.
  __device__ __forceinline__ bool within(Box region, int cell) const {
    const Index3 at = first_cell() + in_quad(cell);
    return seated() && region.spans(0, at.i) && region.spans(1, at.j);
  }
  // The note of the cell `step` away from the quad's first.
  __device__ __forceinline__ T& note(Index3 step) const {
    return shared.notes[first_colour_ ^ (step.k & 1)][step.i & (Tile::notes_in_pair - 1)][seat.j + step.j + 2]
                       [seat.i + (step.i >> 1) + 1];
  }

  // work() calls this after its last look at the fields. It must come before any store to shared memory,
  // after which the compiler would load the values again.
  __device__ __forceinline__ void leave() {
    FVMG_UNROLL
    for (int cell = 0; cell < quad_cells; ++cell)
      floor_flux_[cell] = face_flux<Tile::order, T>(u(cell), beta(cell), 2, 1);
    for_each_window([](auto& window) FVMG_FLAT { window.leave(); });
  }

  // work() calls this next, as late as it can. Then the notes of the plane before may be read, and that
  // plane's room in the rings is free.
  __device__ __forceinline__ void catch_up() {
    if constexpr (Tile::Pipeline::lets_threads_drift) {
      if (pair.k > first_) shared.pipeline.wait_until_all_done_with(pair.k - first_ - 1);
      fetch<false>(pair.k - first_ + Tile::stages);
    }
  }

  // Calls work(FirstColour) on each plane of the tile and of its rim.
  template <class Work>
  __device__ __forceinline__ void run(Work work) {
    first_ = cells.lo.k - Tile::rim - Tile::reach;
    pair.k = first_ - 1;
    offset_ = patch.place.offset(first_cell());
    corner_ = corner_in_array(first_);
    fetch<true>(0);
    for (unsigned plane = 1; plane < Tile::stages; ++plane) fetch<false>(plane);

      // The planes before the first only fill the registers.
#pragma unroll 1
    for (int before = Tile::reach; before > 0; --before) {
      step(before & 1, [&]() FVMG_FLAT {
        leave();
        catch_up();
      });
    }
#pragma unroll 1
    while (pair.k + 1 < cells.hi.k + Tile::rim) {
      step(red, [&]() FVMG_FLAT { work(FirstColour<red>{}); });
      step(black, [&]() FVMG_FLAT {
        if (paces_) pace_.look();
        work(FirstColour<black>{});
        if (paces_) pace_.end_step((pair.k - cells.lo.k + Tile::rim + 1) / 2);
      });
    }
    if (paces_) pace_.end_march(cells.extent().k / 2 + Tile::rim);
  }

 private:
  template <class Work>
  __device__ __forceinline__ void step(int first_colour, Work work) {
    const unsigned plane = ++pair.k - first_;
    offset_ += patch.place.plane;
    first_colour_ = first_colour;
    shared.pipeline.wait(plane);
    if constexpr (!Tile::Pipeline::lets_threads_drift) fetch<false>(plane + Tile::stages);
    for_each_window([&](auto& window) FVMG_FLAT { window.enter(plane, first_colour); });
    work();
    if constexpr (Tile::Pipeline::lets_threads_drift) shared.pipeline.done_with(plane);
  }

  __device__ static typename Tile::Shared& dynamic_shared() {
    extern __shared__ __align__(128) char memory[];
    return *reinterpret_cast<typename Tile::Shared*>(memory);
  }

  // All patches have the same strides. Those in the arguments need no registers.
  __device__ static Patch patch_of_block(const Parts<Patch>& patches, const Tiling& tiling) {
    Patch patch = patches[tiling.column_of(blockIdx.x).k];
    patch.place = {patch.place.origin, patches.first.place.row, patches.first.place.plane};
    patch.coarse = {patch.coarse.origin, patches.first.coarse.row, patches.first.coarse.plane};
    return patch;
  }

  __device__ static Box cells_of_block(const Patch& patch, const Tiling& tiling) {
    const Index3 column = tiling.column_of(blockIdx.x);
    const Index3 lo = patch.cells.lo + Index3{column.i * 2 * Tile::pairs, column.j * Tile::rows, 0};
    const Box tile{lo + along(2, tiling.plane_of(blockIdx.x, 0)),
                   lo + Index3{2 * Tile::pairs, Tile::rows, tiling.plane_of(blockIdx.x, 1)}};
    // A wall's formula reads two pairs, so no tile may have just one. Moving a cut by 8 keeps its alignment.
    const auto cut = [&](int i) { return i == patch.cells.hi.i - 2 && i > patch.cells.lo.i ? i - 8 : i; };
    return intersection(patch.cells, tile.with(0, cut(lo.i), cut(tile.hi.i)));
  }

  // Spare threads shadow the last seat.
  __device__ static Index3 seat_of_thread() {
    if (in_body()) {
      const int seat = ::min(int(threadIdx.x), Tile::body_seats - 1);
      return {seat % Tile::pairs, seat / Tile::pairs * 2 - Tile::rim, 0};
    }
    const int seat = ::min(int(threadIdx.x) - Tile::body_threads, Tile::end_seats - 1);
    return {seat % 2 == 0 ? -1 : Tile::pairs, seat / 2 * 2 - Tile::rim, 0};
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
  Pace pace_;
  bool paces_;
  int first_;  // plane of the march
  Index3 corner_;
  std::int64_t offset_;  // of the quad's first pair
  int first_colour_;
  T floor_flux_[quad_cells] = {};  // through each cell's low face along k
  Window<Tile, typename Tile::URing> u_;
  Window<Tile, typename Tile::BetaIRing> beta_i_;
  Window<Tile, typename Tile::BetaJRing> beta_j_;
  Window<Tile, typename Tile::BetaKRing> beta_k_;
  Window<Tile, typename Tile::FRing> f_;
};

}  // namespace fvmg::gpu
