// The walls at the two ends of a tile's rows. Their cells lie a whole row apart in memory, so a kernel of
// their own would cost a fifth of a pass. Instead the threads nearest a wall leave notes as they march, and
// one plane later the block's last wavefront sees to all the ends at once.
#pragma once

#include "gpu/held_cells.cuh"
#include "gpu/row_end_ghosts.cuh"

namespace fvmg::gpu {

template <class March>
class RowEnds {
 public:
  using Tile = typename March::Tile;
  using T = typename Tile::T;

  __device__ __forceinline__ RowEnds(const Smoothing<T>& op, const March& march) : op_(op), march_(march) {
    const int from_low = march.first.i / 2, from_high = op.walls.n.i / 2 - 1 - from_low;
    if (march.seated() && reaches(0) && from_low < 2) nearness_ = from_low;
    if (march.seated() && reaches(1) && 0 <= from_high && from_high < 2) nearness_ = 2 + from_high;

    const int end = static_cast<int>(threadIdx.x % Tile::wavefront);
    side_ = end < Tile::rows ? 0 : 1;
    row_ = end - side_ * Tile::rows;
    has_end_ = march.has_chores && reaches(side_) && row_ < march.patch.cells.extent().j;
    if (has_end_) formula_ = op.walls.formulas[side_];
  }

  // A quad's results, which trail the plane in hand by the tile's rim.
  __device__ __forceinline__ void note_values(const T (&values)[quad_cells]) const {
    if (nearness_ < 0) return;
    const unsigned nearness = unhoisted(nearness_);
    FVMG_UNROLL
    for (int cell = 0; cell < quad_cells; ++cell) {
      notes(nearness / 2)
          .values[march_.first.k & 1][march_.seat.j + cell / 2 + Tile::rim][nearness % 2][cell & 1] =
          values[cell];
    }
  }
  // The change in each row's red cell, in the plane in hand.
  __device__ __forceinline__ void note_changes(const T (&changes)[2]) const {
    if (nearness_ < 0) return;
    const unsigned nearness = unhoisted(nearness_);
    FVMG_UNROLL
    for (int row = 0; row < 2; ++row)
      notes(nearness / 2).changes[march_.first.k & 3][march_.seat.j + row + 1][nearness % 2] = changes[row];
  }

  // At the start of a step, so that the gains have come when follow() needs them.
  __device__ __forceinline__ void look_ahead() { load_gains(march_.first.k - 2); }
  // Stores the ghosts of the values noted one step ago.
  __device__ __forceinline__ void follow() { finish(1); }
  // And those of the last step, after the march.
  __device__ __forceinline__ void close() {
    load_gains(march_.first.k - 1);
    march_.wait_for_all();
    finish(0);
  }

 private:
  static constexpr bool corrects_black = Tile::order == 4 && Tile::rim == 1;

  __device__ __forceinline__ bool reaches(int side) const {
    const Box& cells = march_.patch.cells;
    const bool low = cells.lo.i == op_.walls.inside.lo.i, high = cells.hi.i == op_.walls.inside.hi.i;
    return side == 0 ? low : high;
  }
  __device__ __forceinline__ auto& notes(int side) const { return march_.shared.row_ends[side]; }

  __device__ __forceinline__ void finish(int steps_ago) {
    if (!has_end_) return;
    const Box& tile = march_.patch.cells;
    const int noted_in = march_.first.k - steps_ago, k = noted_in - Tile::rim;
    if (k < tile.lo.k) return;
    T cells[wall_taps];
    FVMG_UNROLL
    for (int tap = 0; tap < wall_taps; ++tap)
      cells[tap] = notes(side_).values[noted_in & 1][row_ + Tile::rim][tap / 2][(tap & 1) ^ side_];
    const std::int64_t at = march_.plane_offset(-steps_ago - Tile::rim) +
                            (row_ * march_.patch.place.row + side_ * (tile.extent().i / 2 - 1));
    const int outer_colour = (side_ + row_ + k) & 1;
    if constexpr (corrects_black) {
      const T change = change_through_ghosts(k);
      cells[0] += outer_colour == black ? change : 0;
      cells[1] += outer_colour == black ? 0 : change;
      op_.out.blacks[at] = outer_colour == black ? cells[0] : cells[1];
    }
    store_row_end_ghosts(op_.out, at, outer_colour, side_, formula_, cells);
  }

  // What the black cell at the wall still lacks: the red sweep changed its ghosts too.
  __device__ __forceinline__ T change_through_ghosts(int k) const {
    T sums[RowEndSlots::pairs] = {};
    FVMG_UNROLL
    for (int slot = 0; slot < RowEndSlots::count; ++slot) {
      const Index3 step = RowEndSlots::step_to(slot);
      const int pair = slot % RowEndSlots::pairs;
      sums[pair] += gains_[slot] * notes(side_).changes[(k + step.k) & 3][row_ + 1 + step.j][pair];
    }
    return sums[0] + sums[1];
  }
  __device__ __forceinline__ void load_gains(int k) {
    if (!corrects_black || !has_end_ || k < march_.patch.cells.lo.k) return;
    const RowEndSlots& slots = op_.matrix.row_end_slots;
    const T* const gains = op_.matrix.row_end_gains + slots.offset(side_, march_.patch.cells.lo.j + row_, k);
    FVMG_UNROLL
    for (int slot = 0; slot < RowEndSlots::count; ++slot) gains_[slot] = gains[slot];
    vendor::prefetch(gains + 2 * slots.plane());
    vendor::prefetch(gains + 2 * slots.plane() + RowEndSlots::count - 1);
  }

  const Smoothing<T>& op_;
  const March& march_;
  int nearness_ = -1;  // 2 side + pairs from the wall, in the two pairs nearest one
  // In a thread that sees to an end:
  bool has_end_;
  int side_, row_;
  WallFormula<T> formula_{};
  T gains_[RowEndSlots::count] = {};
};

}  // namespace fvmg::gpu
