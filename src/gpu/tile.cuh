// A tile of columns that marches along k. Planes stream through rings in shared memory. Each thread has a
// quad in each plane: two pairs of cells, in neighbouring rows, which share most of their loads and four of
// their faces. It keeps what it needs of the plane behind in registers, so that the rings hold only the
// plane in hand and those ahead.
#pragma once

#include "gpu/launcher.cuh"

namespace fvmg::gpu {

// A quad's cells are numbered along i first.
constexpr int quad_cells = 4;
FVMG_INLINE constexpr Index3 in_quad(int cell) { return {cell & 1, cell >> 1, 0}; }

// `Rim` is how many cells beyond the tile have threads too: 1 for a fused pass, and otherwise 0.
template <class Value, int Order, class Shape, int Rim>
struct Tile {
  using T = Value;
  static constexpr int order = Order, rim = Rim, reach = Order / 2, stages = Shape::stages;
  // Wide tiles keep their width in bytes, which is what the memory system cares about.
  static constexpr int pairs =
      (Rim == 1 ? Shape::pairs : Shape::single_pairs) * (Shape::pairs >= 32 ? 8 / sizeof(T) : 1);
  static constexpr int rows = Rim == 1 ? Shape::rows : Shape::single_rows;
  static_assert(rows % 2 == 0);
  // The body has the tile's columns. The rim at the two ends of its rows gets one more wavefront.
  static constexpr int wavefront = vendor::widest_wavefront, body_seats = pairs * (rows / 2 + Rim);
  static constexpr int body_threads = divide_up(body_seats, wavefront) * wavefront;
  static constexpr int threads = body_threads + Rim * wavefront;
  static_assert(2 * rows <= wavefront);
  static constexpr int halo = halo_bytes / sizeof(T), pitch = pairs + 2 * halo;  // in pairs

  // One field's planes from `Nearest` to `Furthest` ahead of the one in hand, and `Margin` rows around the
  // threads.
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
  using BetaIRing = Ring<0, reach - 1, reach - 1>;
  using BetaJRing = Ring<0, reach - 1, 1>;
  using BetaKRing = Ring<1, 1, reach - 1>;
  using FRing = Ring<0, 0, 0>;

  struct Sources {
    typename URing::Sources u;
    typename BetaIRing::Sources beta_i;
    typename BetaJRing::Sources beta_j;
    typename BetaKRing::Sources beta_k;
    typename FRing::Sources f;
    int skew;  // from the start of an array to that of its first padded row
  };

  // What the two pairs nearest a wall along i leave for the threads that see to it. Planes take turns.
  struct alignas(16) RowEndNotes {
    T values[2][rows + 2 * Rim][2][2];                       // [plane][row][pair, from the wall][whether odd]
    T changes[Order == 4 && Rim == 1 ? 4 : 1][rows + 2][2];  // in the pair's red cell
  };
  // From each pair of a fused pass to its neighbours, read one plane later. At order 4 only red has one.
  static constexpr int notes_in_pair = Order == 2 ? 2 : 1;
  using Notes = T[2][notes_in_pair][Rim * (rows + 3) + 1][Rim * (pairs + 1) + 1];

  using Pipeline = vendor::PlanePipeline<stages, 5, threads>;  // a part for each ring
  struct Shared {
    URing u;
    BetaIRing beta_i;
    BetaJRing beta_j;
    BetaKRing beta_k;
    FRing f;
    Notes notes;
    RowEndNotes row_ends[2];
    Pipeline pipeline;
  };
  static constexpr int shared_bytes = sizeof(Shared);
};

// One field around a thread's cells. Steps count from the first of those.
template <class Tile, class Ring>
class Window {
 public:
  using T = typename Tile::T;

  __device__ Window(const Ring& ring, Index3 seat)
      : ring_(ring),
        centre_((seat.j + Ring::margin) * Tile::pitch + (seat.i >> 1) + Tile::halo),
        odd_(seat.i & 1) {}

  __device__ __forceinline__ void enter(unsigned plane, int first_colour) {
    plane_ = plane;
    first_colour_ = first_colour;
  }
  __device__ __forceinline__ T operator()(Index3 step) const {
    if (step.k < Ring::nearest) return behind_[step.j + 1][step.i + 1];
    const auto& plane = ring_.planes[(plane_ + (step.k - Ring::nearest)) % Ring::depth];
    return plane[first_colour_ ^ colour_of(step)]
        .at[centre_ + step.j * Tile::pitch + (step.i >> 1) + (step.i & odd_)];
  }
  // Keeps the plane that is about to leave the ring. The compiler drops every value that no formula reads.
  __device__ __forceinline__ void leave() {
    FVMG_UNROLL
    for (int j = -1; j <= 2; ++j) {
      FVMG_UNROLL
      for (int i = -1; i <= 2; ++i) behind_[j + 1][i + 1] = (*this)({i, j, Ring::nearest});
    }
  }

 private:
  const Ring& ring_;
  int centre_, odd_;
  unsigned plane_ = 0;  // counted from the start of the march
  int first_colour_ = 0;
  T behind_[4][4] = {};
};

}  // namespace fvmg::gpu
