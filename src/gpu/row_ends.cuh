// The walls at the two ends of a tile's rows. Their cells lie a whole row apart in memory, so a kernel of
// their own would cost a fifth of a pass. Instead the thread at each end sees to them as it marches.
#pragma once

#include "gpu/pair.cuh"

namespace fvmg::gpu {

template <class Tile>
class RowEnds {
 public:
  using T = typename Tile::T;

  // Before the march starts. `live`: this thread has cells of the level.
  __device__ __forceinline__ RowEnds(const March<Tile>& march, const FillWalls<T>& walls, bool live)
      : march_(march), walls_(walls), live_(live) {
    if (threadIdx.x < 2) march.shared.row_ends[threadIdx.x].formula = walls.formulas[threadIdx.x];
    __syncthreads();
  }

  // What walls add to the own weight of the pair's two cells. The fused pass says which of them is Red.
  static constexpr int both = -1;
  template <int Red>
  __device__ __forceinline__ void wall_weights(const Operator<T>& matrix, T (&weight)[2]) const {
    weight[0] = weight[1] = 0;
    for_each_wall([&]<int Side>(End<Side> end) FVMG_FLAT {
      if (!end.here) return;
      constexpr int s = 2 * Side - 1;
      [[maybe_unused]] constexpr int outer = Side, inner = 1 - Side;  // the cell at the wall, and the next
      const auto beta = march_.beta(outer);
      const T near = near_weight<order, T>(axis_beta<order>(beta, 0), s);
      weight[outer] = end.notes.formula.weight[0][0] * near;
      if constexpr (Red == inner) end.weight(beside) = near;
      if constexpr (order == 4) {
        weight[outer] += end.notes.formula.weight[1][0] * far_weight<T>(beta, 0, s);
        weight[inner] = end.notes.formula.weight[0][1] * far_weight<T>(march_.beta(inner), 0, s);
        if constexpr (Red != both) end.weight(two_away) = far_weight<T>(march_.beta(1 - Red), 0, s);
        if constexpr (Red == inner) {
          end.weight(south) = edge_weight<T>(beta, 0, s, 1, -1);
          end.weight(north) = edge_weight<T>(beta, 0, s, 1, 1);
          end.weight(below) = edge_weight<T>(beta, 0, s, 2, -1);
          end.weight(above) = edge_weight<T>(beta, 0, s, 2, 1);
        }
      }
    });
    if (!walls_.inside.spans(2, march_.pair.k)) return;
    if (!live_ ||
        (matrix.shell.regular.spans(1, march_.pair.j) && matrix.shell.regular.spans(2, march_.pair.k)))
      return;
    const Index3 pair = unhoisted(march_.pair);
    FVMG_UNROLL
    for (int cell = 0; cell < 2; ++cell) {
      if (Red != both && cell != Red) continue;  // black is swept again here anyway
      weight[cell] = matrix.wall_weight(pair.with(0, 2 * pair.i + cell));
    }
  }

  // In the fused pass a change in red changes the ghosts too, and so the black cells that read them:
  // `finished` in the plane before this one, and `waiting` in this one, with its `gain`. That completes
  // the plane before, whose ghosts are then stored if it is `wanted`.
  template <int Red>
  __device__ __forceinline__ void finish_black(Field<T> out, bool wanted, bool owner, T change, T gain,
                                               T red_below, T& finished, T& waiting) const {
    for_each_wall([&]<int Side>(End<Side> end) FVMG_FLAT {
      const Ghosts ghosts = beyond(end, Red == 0 ? change : 0, Red == 1 ? change : 0);
      T* const changes = &end.notes.changes[march_.pair.k & 1][end.row];
      const T* const before = &end.notes.changes[(march_.pair.k - 1) & 1][end.row];
      if (end.here) *changes = ghosts.first;
      if (end.here && owner) {
        if constexpr (Red != Side) {
          // This plane's black is at the wall, and three of its ghosts are not known yet.
          waiting += gain * (end.weight(beside) * ghosts.first + end.weight(two_away) * ghosts.second +
                             end.weight(below) * *before);
          end.weight(last_gain) = gain;
        } else {
          waiting += gain * end.weight(two_away) * ghosts.first;
          finished +=
              end.weight(last_gain) * (end.weight(south) * before[-1] + end.weight(north) * before[1] +
                                       end.weight(above) * ghosts.first);
        }
      }
      store(end, out, -1, wanted,
            beyond(end, Red == 0 ? finished : red_below, Red == 0 ? red_below : finished));
    });
  }

  // Given the pair's final values in the plane `dk` from this one.
  __device__ __forceinline__ void store_ghosts(Field<T> out, int dk, bool wanted,
                                               const T (&values)[2]) const {
    for_each_wall([&](auto end)
                      FVMG_FLAT { store(end, out, dk, wanted, beyond(end, values[0], values[1])); });
  }

 private:
  static constexpr int order = Tile::order;
  // The ghosts that a black cell reads, and one more thing to remember.
  enum Weight { beside, two_away, south, north, below, above, last_gain };
  struct Ghosts {
    T first, second;
  };
  template <int Side>
  struct End {
    RowEndNotes<T, Tile::rows + 2 * Tile::rim>& notes;
    int row;
    bool here;  // this thread has the pair at the wall

    __device__ __forceinline__ T& weight(Weight which) const { return notes.weights[which][row]; }
  };

  // The whole block takes the same branch, so visit() may shuffle.
  template <class Visit>
  __device__ __forceinline__ void for_each_wall(Visit visit) const {
    const bool low = march_.cells.lo.i == walls_.inside.lo.i, high = march_.cells.hi.i == walls_.inside.hi.i;
    if (!low && !high) return;
    const Index3 pair = unhoisted(march_.pair);
    const int row = pair.j - march_.cells.lo.j + Tile::rim;
    if (low) visit(End<0>{march_.shared.row_ends[0], row, live_ && pair.i == 0});
    if (high) visit(End<1>{march_.shared.row_ends[1], row, live_ && 2 * pair.i + 2 == walls_.n.i});
  }

  template <int Side>
  __device__ __forceinline__ void store(End<Side> end, Field<T> out, int dk, bool wanted,
                                        Ghosts ghosts) const {
    if (!end.here || !wanted) return;
    constexpr int s = 2 * Side - 1;
    const Site outer = Site::in_pair(march_.patch.place, unhoisted(march_.pair), Side);
    *outer.moved({s, 0, dk}).in(out) = ghosts.first;
    if constexpr (order == 4) *outer.moved({2 * s, 0, dk}).in(out) = ghosts.second;
  }

  // The wall's formula, on this thread's pair and the next one inwards.
  template <int Side>
  __device__ __forceinline__ static Ghosts beyond(End<Side> end, T even, T odd) {
    T cells[wall_taps] = {Side == 0 ? even : odd, Side == 0 ? odd : even, 0, 0};
    if constexpr (Tile::order == 4) {
      FVMG_UNROLL
      for (int tap = 2; tap < wall_taps; ++tap) {
        cells[tap] =
            Side == 0 ? vendor::shuffle_down(cells[tap - 2], 1) : vendor::shuffle_up(cells[tap - 2], 1);
      }
    }
    const auto cell = [&](int tap) FVMG_FLAT { return cells[tap]; };
    return {end.notes.formula.ghost(0, cell), end.notes.formula.ghost(1, cell)};
  }

  const March<Tile>& march_;
  const FillWalls<T>& walls_;
  bool live_;
};

}  // namespace fvmg::gpu
