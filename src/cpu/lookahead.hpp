// Asks for the values that a stencil will need next. The hardware follows a few streams by itself, but not
// the dozens of short ones in a blocked sweep.
//
// The requests are spread evenly over the work: a processor stalls, or drops them, if they come faster than
// memory can answer.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "cpu/blocks.hpp"
#include "cpu/simd.hpp"
#include "grid/parts.hpp"
#include "numerics/operator.hpp"

namespace fvmg::cpu {

template <class T>
class Lookahead {
 public:
  // `out` is what the operation writes, if anything.
  template <int Order, template <class, int> class Op>
  Lookahead(const Op<T, Order>& op, const Placement& place, int threads, Field<T> out)
      : worthwhile_(cells_in_boxes(op.parts) > cached_cells * threads),
        place_(place),
        fields_{{{op.u, Order / 2},
                 {op.matrix.beta_i, Order / 2 - 1},
                 {op.matrix.beta_j, Order / 2 - 1},
                 {op.matrix.beta_k, 1},
                 {op.matrix.mass, 0},
                 {op.f, 0},
                 {out, 0}}} {}

  // While `updates` cells are updated, asks for the rows that the stencils of `cells` read. `stacked`: the
  // cells under these come just before them.
  void aim(Box cells, bool stacked, std::int64_t updates) {
    rounds_ = 0;
    const bool most_of_each_row = !cells.empty() && cells.extent().i >= place_.row;
    if (!worthwhile_ || !most_of_each_row) return;
    spans_.clear();
    std::int64_t bytes = 0;
    for (const auto& [field, reach] : fields_) {
      const Box rows = cells.grown(reach);
      for (int k = rows.lo.k + (stacked ? 2 * reach : 0); field && k < rows.hi.k; ++k) {
        const std::int64_t begin = place_.offset(rows.lo.with(2, k));
        const std::int64_t end = place_.offset({rows.hi.i, rows.hi.j - 1, k}) + 1;
        for (const T* data : {field.reds, field.blacks})
          spans_.push_back(
              {reinterpret_cast<const char*>(data + begin), reinterpret_cast<const char*>(data + end)});
        bytes += 2 * (end - begin) * std::int64_t{sizeof(T)};
      }
    }
    // A little ahead of the pace, so that the last answers come in time.
    const std::int64_t share = bytes * 9 / 8 / (updates / SimdLanes<T>::count + 1) + 1;
    rounds_ = static_cast<int>(std::min<std::int64_t>(most_rounds, (share - 1) / round_bytes + 1));
    step_ = std::min<std::int64_t>(cache_line, share / (std::int64_t{requests} * rounds_) + 1);
    span_ = spans_.data();
    now_ = *span_;
  }

  // Before one or both `colours` of plane k of a block.
  void aim_above(const Block& block, int k, int colours) {
    aim(k + 1 < block.top ? block.plane(k + 1) : Box{}, true, block.plane(k).size() * colours / 2);
  }

  FVMG_INLINE void with_vector() {
    for (int round = 0; round < rounds_; ++round) {
      FVMG_UNROLL
      for (int request = 0; request < requests; ++request) __builtin_prefetch(now_.next + request * step_);
      now_.next += requests * step_;
      if (now_.next < now_.end) [[likely]]
        continue;
      if (span_ == &spans_.back()) {
        rounds_ = 0;
      } else {
        now_ = *++span_;
      }
    }
  }

 private:
  static constexpr int requests = 4, round_bytes = requests * cache_line, most_rounds = 4;
  static constexpr std::int64_t cached_cells = 1 << 17;  // for a thread with no more, asking only costs time

  struct Span {
    const char *next, *end;
  };
  struct Reach {
    Field<T> field;
    int cells;
  };

  int rounds_ = 0;  // of requests, with each vector
  std::ptrdiff_t step_ = 0;
  Span now_{};
  const Span* span_ = nullptr;
  bool worthwhile_;
  Placement place_;
  std::array<Reach, 7> fields_;
  std::vector<Span> spans_;
};

}  // namespace fvmg::cpu
