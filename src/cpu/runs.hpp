// Stencils along a run: the cells of one colour in a row, a SIMD vector at a time.
#pragma once

#include <algorithm>
#include <cstddef>

#include "cpu/blocks.hpp"
#include "cpu/lookahead.hpp"
#include "cpu/simd.hpp"
#include "numerics/operator.hpp"

namespace fvmg::cpu {

// Every load is a field's start, plus one of a dozen offsets, plus a constant.
template <class T>
struct SimdReader {
  using Lanes = SimdLanes<T>;
  using Value = typename Lanes::Value;
  static constexpr bool has_inflow = false;

  const Field<T>& field;          // u
  std::ptrdiff_t at, row, plane;  // in bytes
  const T* walls;                 // what they add to the own weights

  FVMG_INLINE Value load(const Field<T>& from, const Site& site, Index3 step) const {
    const auto* const start = reinterpret_cast<const char*>(from.of(site.colour ^ colour_of(step)));
    const auto* const in_row = reinterpret_cast<const T*>(start + (at + step.j * row + step.k * plane));
    return Lanes::load_beside(in_row, (site.odd + step.i) >> 1);
  }
  FVMG_INLINE Value u(const Site& site, Index3 step) const { return load(field, site, step); }
  FVMG_INLINE Value beta(const Operator<T>& matrix, const Site& site, int axis, Index3 step) const {
    return load(matrix.beta(axis), site, step);
  }
  FVMG_INLINE Value wall_weight(const Operator<T>& /*matrix*/, const Site& /*site*/) const {
    return Lanes::load(walls);
  }
};

template <class T, int Order>
using SimdRow = RowOf<T, Order, SimdReader<T>>;

// An operation on one box. It has all that a loop over vectors needs, so that one register can find it.
template <template <class, int> class Op, class T, int Order>
struct Pass {
  Pass(const Op<T, Order>& of, const Placement& in, Field<T> out = {}, Index3 lag = {})
      : op(of),
        place(in),
        ahead(of, in, out, lag),
        row_bytes(in.row * bytes),
        plane_bytes(in.plane * bytes) {}

  // Hides from the compiler that this is the same in each turn of a loop. It would otherwise work out fifty
  // pointers before the loop, and spill them.
  FVMG_INLINE const Pass& afresh() const {
    const Pass* pass = this;
    asm volatile("" : "+r"(pass));
    return *pass;
  }

  // The rows of the matrix for the vector at `offset`. Lanes past the end of a run read padding.
  FVMG_INLINE SimdRow<T, Order> row(int colour, int odd, std::ptrdiff_t offset,
                                    const T* walls = nullptr) const {
    const Site site{{}, colour, odd, offset, 0, 0};
    return {op.matrix, site, {op.u, offset * bytes, row_bytes, plane_bytes, walls}};
  }

  static constexpr std::ptrdiff_t bytes = sizeof(T);
  Op<T, Order> op;
  Placement place;
  Lookahead<T> ahead;
  std::ptrdiff_t row_bytes, plane_bytes;
};

// The even or the odd cells of a strip in one plane: a run in each row.
template <class T>
class Runs {
 public:
  using Lanes = SimdLanes<T>;

  Runs(const Operator<T>& matrix, Box strip, int odd)
      : first(strip.lo + along(0, (strip.lo.i ^ odd) & 1)),
        count((strip.hi.i - first.i + 1) >> 1),
        matrix_(matrix) {
    const Shell& shell = matrix.shell;
    const Index3 low = first.with(1, std::max(first.j, shell.regular.lo.j)),
                 high = low + along(0, 2 * count - 2);
    if (count == 0 || shell.has_row(low)) return;
    for (int index = 0; index < count; index += Lanes::count) Lanes::store(0, ends_ + index, Lanes::count);
    const auto end_at = [&](Index3 cell) {
      if (shell.regular.spans(0, cell.i)) return End{};
      const std::ptrdiff_t offset = shell.offset(cell), step = shell.offset(cell + along(1)) - offset;
      return End{matrix.wall_weights, offset - cell.j * step, step, shell.ring};
    };
    low_ = end_at(low);
    if (count > 1) high_ = end_at(high);
  }

  // What the walls add to the own weights of the run in row j. Unless all of the row is near a wall, only the
  // cells at its ends can be.
  FVMG_INLINE const T* wall_weights(int j) {
    const Index3 cell = first.with(1, j);
    if (matrix_.shell.has_row(cell)) [[unlikely]]
      return matrix_.wall_weights + matrix_.shell.offset(cell);
    // As whole vectors: a load cannot take part of its value from a store that is still on its way.
    const int lane = (count - 1) & (Lanes::count - 1), last = count - 1 - lane;
    const auto low = Lanes::only(0, low_.in_row(j)), high = Lanes::only(lane, high_.in_row(j));
    Lanes::store(low, ends_, Lanes::count);
    Lanes::store(last == 0 ? low + high : high, ends_ + last, Lanes::count);
    return ends_;
  }

  const Index3 first;
  const int count;

 private:
  // The weights at one end of the rows are evenly spaced in the shell.
  struct End {
    const T* table = &nothing;
    std::ptrdiff_t origin = 0, step = 0, plane = 0;

    FVMG_INLINE T in_row(int j) const {
      const T* const weight = table + (origin + j * step);
      __builtin_prefetch(weight + plane);
      return *weight;
    }
  };
  static constexpr T nothing = 0;

  const Operator<T>& matrix_;
  End low_, high_;
  alignas(cache_line) T ends_[widest_strip<T>];
};

}  // namespace fvmg::cpu
