// Asks for the values that a stencil will first need one plane later. The hardware follows a few streams by
// itself, but not the dozens of short ones in a blocked sweep.
//
// The requests go through the rows of a block and those around it, ghosts too, at the pace of the work: a
// processor drops any that come faster than memory can answer.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "cpu/simd.hpp"
#include "grid/parts.hpp"

namespace fvmg::cpu {

template <class T>
class Lookahead {
 public:
  // `out` is what the operation writes, if anything. A sweep that is `lag` behind another asks for that one.
  template <int Order, template <class, int> class Op>
  Lookahead(const Op<T, Order>& op, const Placement& place, Field<T> out, Index3 lag)
      : large_(op.parts.first.box.size() * op.parts.count > cached_cells), reach_(Order / 2) {
    if (!large_) return;
    for (const int colour : {red, black}) {
      const auto start = [&](Field<T> field, int planes) {
        return field.of(colour) + lag.j * place.row + std::ptrdiff_t{planes + 1} * place.plane;
      };
      const T* const u = start(op.u, lag.k + reach_);
      starts_[colour] = {u,
                         start(op.matrix.beta_i, lag.k + reach_ - 1),
                         start(op.matrix.beta_j, lag.k + reach_ - 1),
                         start(op.matrix.beta_k, lag.k + 1),
                         op.f ? start(op.f, 0) : u,
                         out ? start(out, 0) : u};
      if (op.matrix.mass) mass_[colour] = start(op.matrix.mass, 0);
    }
  }

  // Before the runs of `plane`. `more`: the plane above it comes next.
  void aim(const Placement& place, Box plane, bool more) {
    wanted_ = large_ && more;
    if (!wanted_) return;
    const Index3 pairs = pairs_of(plane).extent();
    const double values = place.row * (pairs.j + 2 * reach_ - 1.0) + line;
    next_ = place.offset(plane.lo - along(1, reach_)) - line;
    pace_ = std::min(2.0, values / (pairs.i * pairs.j));
  }

  // Before a run of `count` cells. Returns the offset for its first vector, and asks for the rest of its
  // share.
  template <int... Colour>
  FVMG_INLINE std::ptrdiff_t before_run(std::ptrdiff_t count) {
    if (!wanted_) return 0;
    const std::ptrdiff_t begin = next_;
    next_ += static_cast<std::ptrdiff_t>(pace_ * static_cast<double>(count)) + 1;
    for (std::ptrdiff_t offset = begin; offset < next_ - count; offset += line)
      (with_vector(Colour, offset), ...);
    if (mass_[red] != nullptr) {
      for (std::ptrdiff_t offset = begin; offset < next_; offset += line)
        (__builtin_prefetch(mass_[Colour] + offset), ...);
    }
    return next_ - count;
  }

  FVMG_INLINE void with_vector(int colour, std::ptrdiff_t offset) const {
    if (!wanted_) return;
    FVMG_UNROLL
    for (int field = 0; field < fields; ++field) __builtin_prefetch(starts_[colour][field] + offset);
  }

 private:
  static constexpr int fields = 6, line = cache_line / sizeof(T);
  static constexpr int cached_cells = 1 << 19;  // on a smaller level, asking only costs time

  bool large_, wanted_ = false;
  int reach_;
  std::array<const T*, fields> starts_[2] = {};
  const T* mass_[2] = {};
  std::ptrdiff_t next_ = 0;
  double pace_ = 0;  // values to ask for with each cell
};

}  // namespace fvmg::cpu
