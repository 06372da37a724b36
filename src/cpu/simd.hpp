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
  FVMG_INLINE static Value only(int wanted, T value) {
    return Value([&](auto lane) { return static_cast<int>(lane()) == wanted ? value : T(0); });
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

// Where the stencils of a run start, in bytes. Every load is then one of these, plus one of a dozen offsets,
// plus a constant. Left to itself, a compiler spends more on addresses than on the stencil.
template <class T>
struct RunStarts {
  RunStarts(const Operator<T>& matrix, Field<T> u, int colour, int odd) {
    FVMG_UNROLL
    for (int field = 0; field < 4; ++field) {
      FVMG_UNROLL
      for (int other = 0; other < 2; ++other) {
        const T* const values = (field == 3 ? u : matrix.beta(field)).of(colour ^ other);
        starts[field][other][0] = reinterpret_cast<const char*>(values);
        starts[field][other][1] = reinterpret_cast<const char*>(values + odd);
      }
    }
  }

  const char*
      starts[4][2][2];  // [the three betas, and u][whether of the other colour][whether an odd step along i]
};

// A matrix and the u that it applies to, with the starts of every kind of run.
template <class T>
struct Stencils {
  Stencils(const Operator<T>& of, Field<T> u)
      : matrix(of), starts{{{of, u, red, 0}, {of, u, red, 1}}, {{of, u, black, 0}, {of, u, black, 1}}} {}

  const Operator<T>& matrix;
  RunStarts<T> starts[2][2];  // [colour][parity of i]
};

template <class T>
struct SimdReader {
  using Lanes = SimdLanes<T>;

  const RunStarts<T>* run;
  std::ptrdiff_t at, row, plane;  // in bytes

  FVMG_INLINE const T* address(int field, Index3 step) const {
    const char* const start = run->starts[field][colour_of(step)][step.i & 1];
    return reinterpret_cast<const T*>(start + (at + step.j * row + step.k * plane)) + (step.i >> 1);
  }
  FVMG_INLINE auto u(const Site& /*site*/, Index3 step) const { return Lanes::load(address(3, step)); }
  FVMG_INLINE auto beta(const Operator<T>& /*matrix*/, const Site& /*site*/, int axis, Index3 step) const {
    return Lanes::load(address(axis, step));
  }
};

// Calls work(row, lanes) for each vector of the run, with the rows of the matrix for those cells. The last
// vector may have fewer real lanes; the others read padding. Only vectors near a wall look up what it adds.
template <class T, int Order, bool NeedsDiagonal = true, class Work>
FVMG_INLINE void for_each_vector(const Stencils<T>& stencils, const Placement& place, Run run, Work work) {
  constexpr int lanes = SimdLanes<T>::count;
  constexpr std::ptrdiff_t bytes = sizeof(T);
  Site site = Site::of_colour(place, {run.begin, run.j, run.k}, run.colour);
  const Operator<T>& matrix = stencils.matrix;
  const RunStarts<T>& starts = stencils.starts[site.colour][site.odd];
  const bool regular_row = !matrix.shell.has_row(site.cell);
  for (int pair = run.begin; pair < run.end; pair += lanes, site = site.moved(along(0, 2 * lanes))) {
    SimdReader<T> reader{&starts, site.offset * bytes, site.row * bytes, site.plane * bytes};
    // Hides these from the compiler, which would otherwise keep fifty pointers, and spill them.
    asm("" : "+r"(reader.run), "+r"(reader.at), "+r"(reader.row), "+r"(reader.plane));
    const bool regular_cells =
        matrix.shell.regular.lo.i <= 2 * pair && 2 * (pair + lanes) <= matrix.shell.regular.hi.i;
    if (!NeedsDiagonal || (regular_row && regular_cells)) {
      work(RowOf<T, Order, SimdReader<T>, no_walls>{matrix, site, reader}, run.end - pair);
    } else if (regular_row) {
      work(RowOf<T, Order, SimdReader<T>, row_ends>{matrix, site, reader}, run.end - pair);
    } else {
      work(RowOf<T, Order, SimdReader<T>, any_walls>{matrix, site, reader}, run.end - pair);
    }
  }
}

// A smaller level stays in the cache, and prefetching only costs it time.
inline bool outgrows_cache(const Parts<Patch>& patches) {
  return patches.first.box.size() * patches.count > 1 << 19;
}

// Asks for what a stencil `ahead` of this row will first read one plane later. The hardware follows a few
// streams by itself, but not the dozens of short ones in a blocked sweep.
template <int Order, class Row, class T>
FVMG_INLINE void prefetch_next_plane(const Row& row, std::ptrdiff_t ahead, Field<T> f, Field<T> out = {}) {
  SimdReader<T> reader = row.reader;
  reader.at += ahead * std::ptrdiff_t{sizeof(T)};
  const auto fetch = [&](const T* values, int planes) FVMG_FLAT {
    __builtin_prefetch(reinterpret_cast<const char*>(values) + planes * reader.plane, 0, 2);
  };
  fetch(reader.address(3, here), Order / 2 + 1);
  fetch(reader.address(0, here), Order / 2);
  fetch(reader.address(1, here), Order / 2);
  fetch(reader.address(2, here), 2);
  if (f) fetch(row.site.in(f) + ahead, 1);
  if (out) fetch(row.site.in(out) + ahead, 1);
}

}  // namespace fvmg::cpu
