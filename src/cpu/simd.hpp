// Stencils on SIMD vectors, each holding a run of cells of one colour along a row.
#pragma once

#include <experimental/simd>

#include "numerics/operator.hpp"

namespace fvmg::cpu {

namespace stdx = std::experimental;

template <class T>
struct SimdLanes {
  using Value = stdx::native_simd<T>;
  static constexpr int count = static_cast<int>(Value::size());

  FVMG_INLINE static Value load(const T* from) { return Value(from, stdx::element_aligned); }
  FVMG_INLINE static auto first(int lanes) {
    return Value([](auto lane) { return static_cast<T>(lane()); }) < static_cast<T>(lanes);
  }
  // Not by assigning to where(), which libstdc++ 12 gets wrong under Clang with AVX-512.
  FVMG_INLINE static Value zero_from(int lanes, Value value) {
    return Value([&](auto lane) { return static_cast<int>(lane()) < lanes ? T(value[lane()]) : T(0); });
  }
  template <class To>
  FVMG_INLINE static void store(Value value, To* to, int lanes) {
    if (lanes >= count) {
      value.copy_to(to, stdx::element_aligned);
    } else {
      where(first(lanes), value).copy_to(to, stdx::element_aligned);
    }
  }
};

// The cells of one colour in row (j, k), from pair `begin` up to pair `end`.
struct Run {
  int begin, end, j, k, colour;
};

// Calls work(row, lanes) for each vector of the run, with the rows of the matrix for those cells. The last
// vector may have fewer real lanes; the others read padding. Only vectors near a wall pay for its formulas.
template <class T, int Order, bool NeedsDiagonal = true, class Work>
FVMG_INLINE void for_each_vector(const Operator<T>& matrix, const Placement& place, Run run, Work work) {
  using Lanes = SimdLanes<T>;
  const auto site = [&](int pair) FVMG_FLAT {
    Site at = Site::of_colour(place, {pair, run.j, run.k}, run.colour);
#ifndef NOOPAQUE
    asm("" : "+r"(at.offset), "+r"(at.row), "+r"(at.plane));
#endif
    return at;
  };
  const bool regular_row = matrix.regular.spans(1, run.j) && matrix.regular.spans(2, run.k);
  for (int pair = run.begin; pair < run.end; pair += Lanes::count) {
    const bool regular_cells = matrix.regular.lo.i <= 2 * pair && 2 * (pair + Lanes::count) <= matrix.regular.hi.i;
    if (!NeedsDiagonal || (regular_row && regular_cells)) {
      work(MatrixRow<T, Order, Lanes, no_walls>{matrix, site(pair)}, run.end - pair);
    } else if (regular_row) {
      work(MatrixRow<T, Order, Lanes, row_ends>{matrix, site(pair)}, run.end - pair);
    } else {
      work(MatrixRow<T, Order, Lanes, any_walls>{matrix, site(pair)}, run.end - pair);
    }
  }
}

// Asks for what a stencil at this site will first read one plane later. The hardware follows a few
// streams by itself, but not the dozens of short ones in a blocked sweep.
template <int Order, class T>
FVMG_INLINE void prefetch_next_plane(const Operator<T>& matrix, const Site& site, Field<T> u, Field<T> f, Field<T> out = {}) {
  const auto fetch = [&](Field<T> field, int planes) FVMG_FLAT {
    __builtin_prefetch(site.in(field) + std::int64_t{planes} * site.plane, 0, 2);
  };
#ifndef NOPREFETCH
  fetch(u, Order / 2 + 1);
  fetch(matrix.beta_i, Order / 2);
  fetch(matrix.beta_j, Order / 2);
  fetch(matrix.beta_k, 2);
  fetch(f, 1);
  if (out) fetch(out, 1);
#endif
}

}  // namespace fvmg::cpu
