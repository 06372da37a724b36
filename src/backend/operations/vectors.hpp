// Operations that treat a field as a vector.
#pragma once

#include "backend/operations/reduction.hpp"
#include "grid/parts.hpp"

namespace fvmg {

// Operations whose unit of work is a pair of cells.
struct OverPairs {
  Parts<Patch> parts;

  FVMG_INLINE static Box range(const Patch& patch) { return pairs_of(patch.cells); }
  bool operator==(const OverPairs&) const = default;
};

// Reduces term(site) over both cells of a pair. On a level of odd width a row's last pair has only one.
template <class Term>
FVMG_INLINE auto reduce_pair(const Patch& patch, Index3 pair, Term term) {
  auto result = term(Site::in_pair(patch.place, pair, 0));
  const auto second = term(Site::in_pair(patch.place, pair, 1));
  result.merge(2 * pair.i + 1 < patch.cells.hi.i ? second : decltype(second){});
  return result;
}

// y = a x + b y + c. A field whose factor is zero is not read.
template <class T, class X = T>
struct Combine : OverPairs {
  Field<T> y;
  T a = 0;
  Field<X> x;
  T b = 0, c = 0;

  FVMG_INLINE void operator()(const Patch& patch, Index3 pair) const {
    const std::int64_t at = Site::in_pair(patch.place, pair, 0).offset;
    const auto combined = [&](int colour) FVMG_FLAT {
      return (a != 0 ? a * static_cast<T>(x.of(colour)[at]) : 0) + (b != 0 ? b * y.of(colour)[at] : 0) + c;
    };
    const T new_red = combined(red), new_black = combined(black);
    y.reds[at] = new_red;
    y.blacks[at] = new_black;
  }
  bool operator==(const Combine&) const = default;
};

// out = x y, cell by cell
template <class T>
struct Multiply : OverPairs {
  Field<T> out, x, y;

  FVMG_INLINE void operator()(const Patch& patch, Index3 pair) const {
    const std::int64_t at = Site::in_pair(patch.place, pair, 0).offset;
    const T new_red = x.reds[at] * y.reds[at], new_black = x.blacks[at] * y.blacks[at];
    out.reds[at] = new_red;
    out.blacks[at] = new_black;
  }
  bool operator==(const Multiply&) const = default;
};

// The sum of x y, or of x alone if y is absent.
template <class T>
struct Dot : OverPairs {
  Field<T> x, y;
  Slot slot = Slot::scratch;

  FVMG_INLINE Sum operator()(const Patch& patch, Index3 pair) const {
    return reduce_pair(patch, pair, [&](const Site& site) FVMG_FLAT {
      return Sum{static_cast<double>(*site.in(x)) * (y ? *site.in(y) : 1)};
    });
  }
  bool operator==(const Dot&) const = default;
};

template <class T>
struct MaxNorm : OverPairs {
  Field<T> x;
  Slot slot = Slot::scratch;

  FVMG_INLINE Largest operator()(const Patch& patch, Index3 pair) const {
    return reduce_pair(patch, pair, [&](const Site& site) FVMG_FLAT { return Largest::of(*site.in(x)); });
  }
  bool operator==(const MaxNorm&) const = default;
};

}  // namespace fvmg
