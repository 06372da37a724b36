// Operations that apply a level's matrix to `u`, whose ghosts are fresh.
#pragma once

#include "backend/operations/transfers.hpp"
#include "backend/operations/vectors.hpp"
#include "numerics/operator.hpp"

namespace fvmg {

// f - A u, or A u if f is absent, and its max norm. It is stored only where there is a field for it.
template <class T, int Order>
struct Residual : OverPairs {
  Operator<T> matrix;
  Field<T> u, f, out;
  Field<float> rounded_out;
  Slot slot = Slot::scratch;

  template <class Row>
  FVMG_INLINE auto value(const Row& row) const {
    const auto product = row.product();
    return f ? row.read(f) - product : product;
  }
  FVMG_INLINE void store(const Site& site, T value) const {
    if (out) *site.in(out) = value;
    if (rounded_out) *site.in(rounded_out) = static_cast<float>(value);
  }
  FVMG_INLINE Largest operator()(const Patch& patch, Index3 pair) const {
    const MatrixRow<T, Order> even{matrix, Site::in_pair(patch.place, pair, 0), {u}};
    const MatrixRow<T, Order> odd{matrix, Site::in_pair(patch.place, pair, 1), {u}};
    const T first = value(even), second = value(odd);
    store(even.site, first);
    store(odd.site, second);
    return reduce_pair(patch, pair,
                       [&](const Site& site) FVMG_FLAT { return Largest::of(site.odd ? second : first); });
  }
  bool operator==(const Residual&) const = default;
};

// coarse_f = restrict(f - A u), without ever storing the fine residual.
template <class T, int Order>
struct RestrictResidual : OverCoarseCells {
  Operator<T> matrix;
  Field<T> u, f, coarse_f;

  FVMG_INLINE void operator()(const Patch& patch, Index3 cell) const {
    patch.coarse.at(coarse_f, cell) = mean_of_children(patch, cell, [&](const Site& child) FVMG_FLAT {
      return MatrixRow<T, Order>{matrix, child, {u}}.residual(f);
    });
  }
  bool operator==(const RestrictResidual&) const = default;
};

}  // namespace fvmg
