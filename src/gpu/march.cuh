// One thread's march through its tile.
#pragma once

#include "gpu/tile.cuh"
#include "gpu/tiling.cuh"

namespace fvmg::gpu {

// For a rare branch. Otherwise the compiler would work out the branch's addresses once, before the march,
// and keep them in registers that the stencil needs.
__device__ __forceinline__ int unhoisted(int index) {
  vendor::settle(index);
  return index;
}
__device__ __forceinline__ Index3 unhoisted(Index3 cell) {
  return {unhoisted(cell.i), unhoisted(cell.j), cell.k};
}

__device__ __forceinline__ bool has(int cells, int cell) { return (unhoisted(cells) >> cell & 1) != 0; }

// Tiles start at even indices, so a quad's first cell is red in the first plane. Then the colours alternate.
template <int Colour>
using FirstColour = std::integral_constant<int, Colour>;

// `Count` is the thread's cells in a plane: a quad in the body of the tile, or one on the rim at a row's end.
template <class OfTile, int Count>
class March {
 public:
  using Tile = OfTile;
  using T = typename Tile::T;
  static constexpr int count = Count;
  static constexpr bool in_body = Count == quad_cells;

  __device__ __forceinline__ March(typename Tile::Shared& memory, const Patch& tile, const Waves& waves,
                                   const typename Tile::Sources& sources)
      : shared(memory),
        patch(tile),
        seat(seat_of_thread()),
        first{tile.cells.lo.i + seat.i, tile.cells.lo.j + seat.j, 0},
        has_cells(seated() && first.i < tile.cells.hi.i + Tile::rim && first.j < tile.cells.hi.j),
        has_chores(!in_body || (Tile::rim == 0 &&
                                vendor::any_in_wavefront(threadIdx.x + Tile::wavefront >= Tile::threads))),
        sources_(sources),
        pace_(waves),
        in_plane_(seat.j * tile.place.row + (seat.i >> 1)),
        u_(shared.u, seat),
        beta_i_(shared.beta_i, seat),
        beta_j_(shared.beta_j, seat),
        beta_k_(shared.beta_k, seat),
        f_(shared.f, seat) {}

  typename Tile::Shared& shared;
  const Patch& patch;    // with the tile's cells
  const Index3 seat;     // this thread's first cell within the tile
  Index3 first;          // and in the level, in the plane in hand
  const bool has_cells;  // of the tile or its rim
  // The block's last wavefront asks for planes, keeps the pace, and sees to the walls at the ends of rows.
  const bool has_chores;

  // Accessors for one of the thread's cells.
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
  __device__ __forceinline__ int colour(int cell) const {
    return turn_ ^ colour_of(in_quad(cell)) ^ (in_body ? 0 : colour_of(seat) ^ 1);
  }
  // Its value in a field, `dk` planes on. The plane's address is the same for all threads, and so is cheap.
  template <class Value>
  __device__ __forceinline__ Value* in(Field<Value> field, int cell, int dk = 0) const {
    Value* plane = field.of(colour(cell) ^ (dk & 1)) + plane_offset(dk);
    vendor::settle(plane);
    return plane + (in_plane_ + cell / 2 * patch.place.row);
  }
  // Of the tile's first cell in that plane.
  __device__ __forceinline__ std::int64_t plane_offset(int dk) const {
    return plane_offset_ + dk * patch.place.plane;
  }

  __device__ static bool seated() {
    return in_body ? Tile::body_seats == Tile::body_threads || threadIdx.x < Tile::body_seats
                   : threadIdx.x < Tile::body_threads + 2 * Tile::rows;
  }
  // Whether a cell is in a column of `region`.
  __device__ __forceinline__ bool within(Box region, int cell) const {
    const Index3 at = first + in_quad(cell);
    return seated() && region.spans(0, at.i) && region.spans(1, at.j);
  }
  // The same for all the cells, as bits in one register.
  __device__ __forceinline__ int cells_within(Box region) const {
    int bits = 0;
    FVMG_UNROLL
    for (int cell = 0; cell < Count; ++cell) bits |= within(region, cell) ? 1 << cell : 0;
    return unhoisted(bits);
  }
  // The note of the cell `step` away from the first.
  __device__ __forceinline__ T& note(Index3 step) const {
    const Index3 at = seat + step;
    return shared.notes[turn_ ^ (step.k & 1)][at.i & (Tile::notes_in_pair - 1)][at.j + 2][(at.i >> 1) + 1];
  }

  // work() calls this after its last look at the fields. It must come before any store to shared memory,
  // after which the compiler would load the values again.
  __device__ __forceinline__ void leave() {
    FVMG_UNROLL
    for (int cell = 0; cell < Count; ++cell)
      floor_flux_[cell] = face_flux<Tile::order, T>(u(cell), beta(cell), 2, 1);
    for_each_window([](auto& window) FVMG_FLAT { window.leave(); });
  }

  // work() calls this next, as late as it can. Then the notes of the plane before may be read, and that
  // plane's room in the rings is free.
  __device__ __forceinline__ void catch_up() {
    if constexpr (Tile::Pipeline::lets_threads_drift) {
      if (first.k > start_) shared.pipeline.wait_until_all_done_with(first.k - start_ - 1);
      fetch<false>(first.k - start_ + Tile::stages);
    }
  }

  // Calls work(FirstColour) on each plane of the tile and of its rim. That colour is only for quads.
  template <class Work>
  __device__ __forceinline__ void run(Work work) {
    const Box cells = patch.cells;
    start_ = cells.lo.k - Tile::rim - Tile::reach;
    first.k = start_ - 1;
    plane_offset_ = patch.place.offset(cells.lo.with(2, first.k));
    corner_ = corner_in_array();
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
    for (int steps = 1; first.k + 1 < cells.hi.k + Tile::rim; ++steps) {
      // A quad's code is written out for both colours. The rim's must stay short, for the instruction cache.
      constexpr int copies = in_body ? 2 : 1;
#pragma unroll copies
      for (int turn = 0; turn < 2; ++turn) {
        if (turn == 1 && has_chores) pace_.look();
        step(turn, [&]() FVMG_FLAT {
          in_body&& turn == 1 ? work(FirstColour<black>{}) : work(FirstColour<red>{});
        });
      }
      if (has_chores) pace_.end_step(steps, 1 + Tile::rim);
    }
    if (has_chores) pace_.end_march(cells.extent().k / 2 + Tile::rim);
  }

  // After the march, for the notes of its last plane.
  __device__ __forceinline__ void wait_for_all() const {
    shared.pipeline.wait_until_all_done_with(first.k - start_);
  }

 private:
  template <class Work>
  __device__ __forceinline__ void step(int turn, Work work) {
    const unsigned plane = ++first.k - start_;
    plane_offset_ += patch.place.plane;
    turn_ = turn;
    shared.pipeline.wait(plane);
    if constexpr (!Tile::Pipeline::lets_threads_drift) fetch<false>(plane + Tile::stages);
    for_each_window([&](auto& window) FVMG_FLAT { window.enter(plane, colour(0)); });
    work();
    if constexpr (Tile::Pipeline::lets_threads_drift) shared.pipeline.done_with(plane);
  }

  // Spare threads shadow the last seat.
  __device__ static Index3 seat_of_thread() {
    if constexpr (in_body) {
      const unsigned seat = seated() ? threadIdx.x : Tile::body_seats - 1;
      return {int(seat % Tile::pairs * 2), int(seat / Tile::pairs * 2) - Tile::rim, 0};
    } else {
      const int end = seated() ? threadIdx.x - Tile::body_threads : 2 * Tile::rows - 1;
      return {end < Tile::rows ? -1 : 2 * Tile::pairs, end % Tile::rows, 0};
    }
  }

  // Where the tile's halo begins on the first plane, as column, row and plane of the arrays.
  __device__ __forceinline__ Index3 corner_in_array() const {
    const std::int64_t offset = plane_offset(1) - Tile::halo - sources_.skew;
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
    if (start_ + int(plane) < patch.cells.hi.k + Tile::rim && shared.pipeline.takes_part(has_chores)) {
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
  const int in_plane_;  // of the first cell, from the tile's
  std::int64_t plane_offset_;
  int start_, turn_;  // the first plane of the march, and whether the one in hand is an odd one
  Index3 corner_;
  T floor_flux_[Count] = {};  // through each cell's low face along k
  Window<Tile, typename Tile::URing> u_;
  Window<Tile, typename Tile::BetaIRing> beta_i_;
  Window<Tile, typename Tile::BetaJRing> beta_j_;
  Window<Tile, typename Tile::BetaKRing> beta_k_;
  Window<Tile, typename Tile::FRing> f_;
};

}  // namespace fvmg::gpu
