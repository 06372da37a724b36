// The plain traversal: every unit of work of an operation, in order, with planes shared among threads.
#pragma once

#include <vector>

#include "backend/operation.hpp"

namespace fvmg::cpu {

// One plane of one part. The units are independent, so the compiler may vectorise along i.
template <class Op, class Part>
auto traverse_plane(const Op op, const Part part, Box range, int k) {
  [[maybe_unused]] double total = 0;
  [[maybe_unused]] std::int64_t bits = 0;
  for (int j = range.lo.j; j < range.hi.j; ++j) {
#pragma omp simd reduction(+ : total) reduction(max : bits)
    for (int i = range.lo.i; i < range.hi.i; ++i) {
      if constexpr (std::is_same_v<ResultOf<Op>, Sum>) {
        total += op(part, {i, j, k}).total;
      } else if constexpr (std::is_same_v<ResultOf<Op>, Largest>) {
        bits = std::max(bits, op(part, {i, j, k}).bits);
      } else {
        op(part, {i, j, k});
      }
    }
  }
  if constexpr (std::is_same_v<ResultOf<Op>, Largest>) {
    return Largest{bits};
  } else {
    return Sum{total};
  }
}

// Returns the reduction, if the operation has one.
template <class Op>
double traverse(const Op& op, int threads) {
  using Partial = std::conditional_t<Reducing<Op>, ResultOf<Op>, Sum>;
  // Each thread takes one share. A few parts are each cut into shares; many are dealt out whole.
  const bool deal = op.parts.count >= 4 * threads;
  const auto take = [&](int share) {
    Partial partial;
    for (int index = deal ? share : 0; index < op.parts.count; index += deal ? threads : 1) {
      const auto part = op.parts[index];
      const Box range = op.range(part);
      const auto cut = [&](int at) {
        return range.lo.k + static_cast<int>(std::int64_t{range.extent().k} * at / threads);
      };
      for (int k = deal ? range.lo.k : cut(share); k < (deal ? range.hi.k : cut(share + 1)); ++k) {
        partial.merge(traverse_plane(op, part, range, k));
      }
    }
    return partial;
  };
  if (threads == 1) return take(0).value();

  Partial result;
#pragma omp parallel for ordered schedule(static, 1) num_threads(threads)
  for (int share = 0; share < threads; ++share) {
    const Partial partial = take(share);
    if constexpr (Reducing<Op>) {
#pragma omp ordered  // so that a sum has the same bits every time
      result.merge(partial);
    }
  }
  return result.value();
}

}  // namespace fvmg::cpu
