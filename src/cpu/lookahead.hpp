// Asks for the values that a stencil will need next. The hardware follows a few streams by itself, but not
// the dozens of short ones in a blocked sweep.
//
// The requests are spread evenly over the work: a processor stalls, or drops them, if they come faster than
// memory can answer.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "cpu/blocks.hpp"
#include "cpu/simd.hpp"
#include "grid/parts.hpp"
#include "numerics/operator.hpp"

namespace fvmg::cpu {

template <class T>
class Lookahead {
 public:
  Lookahead(const Parts<Patch>& level, const Placement& place)
      : worthwhile_(level.first.box.size() * level.count > cached_cells), place_(place) {}

  // Takes note of what a stencil reads to update one colour, in one `stage` of each step. `out` is what it
  // writes, if anything.
  template <int Order, template <class, int> class Op>
  void follow(int stage, const Op<T, Order>& op, int colour, Field<T> out) {
    if (!worthwhile_) return;
    const auto use = [&](Field<T> field, int of, Box around) {
      if (!field) return;
      uses_.insert(std::ranges::upper_bound(uses_, field.of(of), {}, &Use::array),
                   {field.of(of), stage, around});
    };
    const Box cell;
    use(op.u, colour, cell.grown(Order / 2));
    use(op.u, colour ^ 1, cell.grown(1));
    for (const Field<T> field : {op.f, op.matrix.mass, out}) use(field, colour, cell);
    for (int axis = 0; axis < 3; ++axis) {
      for (const int of : {red, black})
        use(op.matrix.beta(axis), of, cell.grown(Order / 2 - 1).with(axis, 0, 1));
    }
  }

  // While the step `now` does its `updates`, asks for the rows that the `next` one adds to those it reads.
  // A step has some cells for each stage. `stacked`: the next is on top of this one.
  void aim(std::span<const Box> now, std::span<const Box> next, bool stacked, std::int64_t updates) {
    rounds_ = 0;
    spans_.clear();
    std::int64_t bytes = 0;
    for (auto use = uses_.begin(); use != uses_.end();) {
      const T* const array = use->array;
      Box had, rows;
      for (; use != uses_.end() && use->array == array; ++use) {
        had = use->added_to(had, now);
        rows = use->added_to(rows, next);
      }
      const bool most_of_each_row = rows.extent().i >= place_.row;
      for (int k = stacked && !had.empty() ? had.hi.k : rows.lo.k; most_of_each_row && k < rows.hi.k; ++k) {
        const T* const begin = array + place_.offset(rows.lo.with(2, k));
        const T* const end = array + place_.offset({rows.hi.i, rows.hi.j - 1, k}) + 1;
        spans_.push_back({reinterpret_cast<const char*>(begin), reinterpret_cast<const char*>(end)});
        bytes += spans_.back().end - spans_.back().next;
      }
    }
    if (spans_.empty()) return;
    // A little ahead of the pace, so that the last answers come in time.
    const std::int64_t share = bytes * 9 / 8 / (updates / SimdLanes<T>::count + 1) + 1;
    rounds_ = static_cast<int>(std::min<std::int64_t>(most_rounds, (share - 1) / round_bytes + 1));
    step_ = std::min<std::int64_t>(cache_line, share / (std::int64_t{requests} * rounds_) + 1);
    span_ = spans_.data();
    now_ = *span_;
  }

  // Before one or both `colours` of plane k of a block.
  void aim_above(const Block& block, int k, int colours) {
    const Box now = block.plane(k), next = k + 1 < block.top ? block.plane(k + 1) : Box{};
    aim({&now, 1}, {&next, 1}, true, now.size() * colours / 2);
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
  static constexpr int cached_cells = 1 << 17;  // on a smaller level, asking only costs time

  struct Span {
    const char *next, *end;
  };
  struct Use {
    const T* array;
    int stage;
    Box around;  // how far beyond the stage's cells it reaches

    Box added_to(Box others, std::span<const Box> step) const {
      if (step[stage].empty()) return others;
      const Box read{step[stage].lo + around.lo, step[stage].hi + around.hi};
      return others.empty() ? read : hull(others, read);
    }
  };

  int rounds_ = 0;  // of requests, with each vector
  std::ptrdiff_t step_ = 0;
  Span now_{};
  const Span* span_ = nullptr;
  bool worthwhile_;
  Placement place_;
  std::vector<Use> uses_;  // in order of their arrays
  std::vector<Span> spans_;
};

}  // namespace fvmg::cpu
