// The walls at the two ends of a tile's rows. Their cells lie a whole row apart in memory, so a kernel of
// their own would cost a fifth of a pass. Instead the threads nearest a wall leave notes as they march, and
// one plane later the block's last wavefront sees to all the ends at once.
#pragma once

#include "gpu/quad.cuh"

namespace fvmg::gpu {

template <class Tile>
class RowEnds {
 public:
  using T = typename Tile::T;

  __device__ __forceinline__ RowEnds(const March<Tile>& march, const Smoothing<T>& op)
      : march_(march), op_(op) {
    const int from_high = op.walls.n.i / 2 - 1 - march.pair.i;
    const bool seated = march.seated() && march.in_body();
    if (seated && reaches(0) && march.pair.i < 2) nearness_ = march.pair.i;
    if (seated && reaches(1) && 0 <= from_high && from_high < 2) nearness_ = 2 + from_high;
    const int end = static_cast<int>(threadIdx.x) - (Tile::threads - Tile::wavefront);
    const bool has_end = 0 <= end && end < 2 * Tile::rows;
    if (has_end && reaches(end / Tile::rows) && end % Tile::rows < march.cells.extent().j) end_ = end;
    if (end_ >= 0 && end % Tile::rows == 0)
      notes(end / Tile::rows).formula = op.walls.formulas[end / Tile::rows];
    __syncthreads();
  }

  // The quad's results, which trail the plane in hand by the tile's rim.
  __device__ __forceinline__ void note_values(const T (&values)[quad_cells]) const {
    if (nearness_ < 0) return;
    FVMG_UNROLL
    for (int cell = 0; cell < quad_cells; ++cell) {
      const int row = march_.seat.j + cell / 2;
      if (Tile::rim == 0 || (0 <= row && row < Tile::rows))
        notes(nearness_ / 2).values[march_.pair.k & 1][row][nearness_ % 2][cell & 1] = values[cell];
    }
  }
  // The change in each row's red cell, in the plane in hand.
  __device__ __forceinline__ void note_changes(const T (&changes)[2]) const {
    if (nearness_ < 0) return;
    FVMG_UNROLL
    for (int row = 0; row < 2; ++row)
      notes(nearness_ / 2).changes[march_.pair.k & 3][march_.seat.j + row + 1][nearness_ % 2] = changes[row];
  }

  // Stores the ghosts of the values noted one step ago.
  __device__ __forceinline__ void follow() const { finish(1); }
  // And those of the last step, after the march.
  __device__ __forceinline__ void close() const {
    __syncthreads();
    finish(0);
  }

 private:
  static constexpr bool corrects_black = Tile::order == 4 && Tile::rim == 1;

  __device__ __forceinline__ bool reaches(int side) const {
    return side == 0 ? march_.cells.lo.i == op_.walls.inside.lo.i
                     : march_.cells.hi.i == op_.walls.inside.hi.i;
  }
  __device__ __forceinline__ auto& notes(int side) const { return march_.shared.row_ends[side]; }

  // For the values noted `steps_ago`.
  __device__ __forceinline__ void finish(int steps_ago) const {
    if (end_ < 0) return;
    int end = end_;
    vendor::settle(end);  // or its addresses would take registers from the stencil
    const int side = end >= Tile::rows ? 1 : 0, row = end - side * Tile::rows;
    const int noted_in = march_.pair.k - steps_ago, k = noted_in - Tile::rim;
    T cells[wall_taps];
    FVMG_UNROLL
    for (int tap = 0; tap < wall_taps; ++tap)
      cells[tap] = notes(side).values[noted_in & 1][row][tap / 2][(tap & 1) ^ side];
    const WallFormula<T> formula = notes(side).formula;
    const T change = corrects_black ? change_through_ghosts(side, row, k) : 0;
    if (k < march_.cells.lo.k) return;

    const Placement& place = march_.patch.place;
    const std::int64_t at =
        march_.site(0).offset + (side * (op_.walls.n.i / 2 - 1) - march_.pair.i +
                                 (row - march_.seat.j) * place.row - (steps_ago + Tile::rim) * place.plane);
    const int outer_colour = (side + row + k) & 1;
    if constexpr (corrects_black) {
      cells[0] += outer_colour == black ? change : 0;
      cells[1] += outer_colour == black ? 0 : change;
      op_.out.blacks[at] = outer_colour == black ? cells[0] : cells[1];
    }
    FVMG_UNROLL
    for (int layer = 0; layer < Tile::reach; ++layer) {
      op_.out.of(outer_colour ^ 1 ^ layer)[at + 2 * side - 1] =
          formula.ghost(layer, [&](int tap) FVMG_FLAT { return cells[tap]; });
    }
  }

  // What the black cell at the wall still lacks: the red sweep changed its ghosts too.
  __device__ __forceinline__ T change_through_ghosts(int side, int row, int k) const {
    T sums[RowEndSlots::pairs] = {};
    if constexpr (corrects_black) {
      T* const gains = notes(side).gains[row];
      vendor::wait_for_own_copies();
      FVMG_UNROLL
      for (int slot = 0; slot < RowEndSlots::count; ++slot) {
        const Index3 step = RowEndSlots::step_to(slot);
        const int pair = slot % RowEndSlots::pairs;
        sums[pair] += gains[slot] * notes(side).changes[(k + step.k) & 3][row + 1 + step.j][pair];
      }
      if (march_.cells.spans(2, k + 1)) {
        const RowEndSlots& slots = op_.matrix.row_end_slots;
        const T* const next = op_.matrix.row_end_gains + slots.offset(side, march_.cells.lo.j + row, k + 1);
        vendor::settle(sums[0]);
        vendor::settle(sums[1]);
        FVMG_UNROLL
        for (int slot = 0; slot < RowEndSlots::count; slot += 2)
          vendor::start_copy<2>(gains + slot, next + slot);
        vendor::prefetch(next + 2 * slots.plane());
        vendor::prefetch(next + 2 * slots.plane() + RowEndSlots::count - 1);
      }
    }
    return sums[0] + sums[1];
  }

  const March<Tile>& march_;
  const Smoothing<T>& op_;
  int nearness_ = -1;  // 2 side + pairs from the wall, in the two pairs nearest one
  int end_ = -1;       // side rows + row, in a thread that sees to an end
};

}  // namespace fvmg::gpu
