// A tile of columns that marches along k. Planes stream through rings in shared memory. Each thread has
// one pair of cells in each plane, and keeps what it needs of the planes behind it in registers, so that
// the rings hold only the plane in hand and those ahead.
#pragma once

#include "gpu/launcher.cuh"

namespace fvmg::gpu {

// What the threads at one wall along i keep from plane to plane. Too few need it to spend registers on it.
template <class T, int Rows>
struct RowEndNotes {
  WallFormula<T> formula;
  T weights[7][Rows];  // of a black cell's ghost neighbours
  T changes[2][Rows];  // [plane parity]: in the first ghost
};

// `Rim` is how many cells beyond the tile have threads too: 1 for the fused pass, and otherwise 0.
template <class Value, int Order, class Shape, int Rim>
struct Tile {
  using T = Value;
  static constexpr int order = Order, rim = Rim, reach = Order / 2, stages = Shape::stages;
  // Wide tiles keep their width in bytes, which is what the memory system cares about.
  static constexpr int pairs = Shape::pairs * (Shape::pairs >= 32 ? 8 / sizeof(T) : 1);
  // Where the rim's threads would be, a wide tile has more rows.
  static constexpr int rows = Shape::rows + (Rim == 0 && Shape::pairs >= 32 ? 4 : 0);
  static_assert(rows % 2 == 0);
  // Even and odd rows each have half of the threads, so that all of a wavefront has its red on the same side.
  static constexpr int half_row_threads = pairs * (rows / 2 + Rim),
                       half_seats = half_row_threads + Rim * rows;
  static constexpr int half_threads =
      Rim == 0 ? half_seats : divide_up(half_seats, vendor::widest_wavefront) * vendor::widest_wavefront;
  static constexpr int threads =
      divide_up(2 * half_threads, vendor::widest_wavefront) * vendor::widest_wavefront;
  // In pairs. Loads are fastest from the start of a line, and stores from the start of a 32-byte sector.
  static constexpr int halo = 32 / sizeof(T), pitch = pairs + 2 * halo;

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

  using Pipeline = vendor::PlanePipeline<stages, 5, threads>;  // a part for each ring
  struct OfBothCells {
    T of[2];
  };
  using Note = std::conditional_t<Order == 2 && Rim == 1, OfBothCells, T>;
  struct Shared {
    URing u;
    SideRing beta_i, beta_j;
    TopRing beta_k;
    FRing f;
    Note notes[2][rows + 4 * Rim]
              [pairs + 4 * Rim];  // from each thread to its neighbours, read one plane later
    RowEndNotes<T, rows + 2 * Rim> row_ends[2];
    Pipeline pipeline;
  };
  static constexpr int shared_bytes = sizeof(Shared);
  // Order 4 needs all the registers that one block can have.
  static constexpr int resident_blocks =
      Order == 2 && threads <= 384 && 2 * (shared_bytes + 2048) <= vendor::shared_memory_budget ? 2 : 1;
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
    const auto& plane = ring_.planes[(plane_ + (step.k - Ring::nearest)) % Ring::depth];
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

}  // namespace fvmg::gpu
