// Stencils along a run: the cells of one colour in a row, a SIMD vector at a time.
#pragma once

#include <algorithm>
#include <cstddef>

#include "cpu/blocks.hpp"
#include "cpu/simd.hpp"
#include "numerics/operator.hpp"

namespace fvmg::cpu {

// Every load is a pointer into a field, plus one of a dozen strides, plus a constant.
template <class T>
struct SimdReader {
  using Lanes = SimdLanes<T>;
  using Value = typename Lanes::Value;
  static constexpr bool has_inflow = false;

  const Field<T>& field;      // u
  std::ptrdiff_t row, plane;  // in bytes
  const T* walls;             // what they add to the own weights

  FVMG_INLINE Value load(const Field<T>& from, const Site& site, Index3 step) const {
    const auto* centre = reinterpret_cast<const char*>(from.of(site.colour ^ colour_of(step)) + site.offset);
    asm("" : "+r"(centre));  // or the compiler adds the offset to each stride, and runs out of registers
    const auto* const in_row = reinterpret_cast<const T*>(centre + (step.j * row + step.k * plane));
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
  Pass(const Op<T, Order>& of, const Placement& in)
      : op(of), place(in), row_bytes(in.row * bytes), plane_bytes(in.plane * bytes) {}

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
    return {op.matrix, site, {op.u, row_bytes, plane_bytes, walls}};
  }

  static constexpr std::ptrdiff_t bytes = sizeof(T);
  Op<T, Order> op;
  Placement place;
  std::ptrdiff_t row_bytes, plane_bytes;
};

// The even or the odd cells of a strip: a run in each row.
template <class T>
class Runs {
 public:
  using Lanes = SimdLanes<T>;

  Runs(const Operator<T>& matrix, Box strip, int odd)
      : first(strip.lo + along(0, (strip.lo.i ^ odd) & 1)),
        count((strip.hi.i - first.i + 1) >> 1),
        matrix_(matrix),
        last_(std::max(0, count - 1) & -Lanes::count) {
    for (int index = 0; index < count + Lanes::count; index += Lanes::count)
      Lanes::store(0, ends_ + index, Lanes::count);
    const Shell& shell = matrix.shell;
    const Index3 low = max(first, shell.regular.lo).with(0, first.i), high = low + along(0, 2 * count - 2);
    const bool at_low = !shell.regular.spans(0, low.i),
               at_high = count > 1 && !shell.regular.spans(0, high.i);
    if (count == 0 || shell.has_row(low) || !(at_low || at_high)) return;
    row_ = Shell::layers;
    plane_ = shell.ring;
    const auto end_at = [&](Index3 cell) { return shell.offset(cell) - cell.j * row_ - cell.k * plane_; };
    low_ = end_at(at_low ? low : high);
    high_ = end_at(at_high ? high : low);
    low_lane_ = Lanes::only(0, at_low ? 1 : 0);
    high_lane_ = Lanes::only(count - 1 - last_, at_high ? 1 : 0);
  }

  // What the walls add to the own weights of the run in a row. Unless all of the row is near a wall, only the
  // cells at its ends can be.
  FVMG_INLINE const T* wall_weights(int j, int k) {
    const Index3 cell{first.i, j, k};
    if (matrix_.shell.has_row(cell)) [[unlikely]]
      return matrix_.wall_weights + matrix_.shell.offset(cell);
    // As whole vectors: a load cannot take part of its value from a store that is still on its way.
    const T* const weights = matrix_.wall_weights + (j * row_ + k * plane_);
    __builtin_prefetch(weights + low_ + 2 * plane_);
    const auto low = weights[low_] * low_lane_, high = weights[high_] * high_lane_;
    Lanes::store(low, ends_, Lanes::count);
    Lanes::store(last_ == 0 ? low + high : high, ends_ + last_, Lanes::count);
    return ends_;
  }

  const Index3 first;
  const int count;

 private:
  const Operator<T>& matrix_;
  int last_;  // where the run's last vector starts
  // The weights at each end of the rows are evenly spaced in the shell.
  std::ptrdiff_t low_ = 0, high_ = 0, row_ = 0, plane_ = 0;
  typename Lanes::Value low_lane_ = 0, high_lane_ = 0;
  alignas(cache_line) T ends_[widest_strip<T> + Lanes::count];
};

}  // namespace fvmg::cpu
