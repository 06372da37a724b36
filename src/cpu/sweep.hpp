// A Gauss-Seidel sweep over the cells of one colour in a tile.
#pragma once

#include "backend/operations/smoothers.hpp"
#include "cpu/lookahead.hpp"
#include "cpu/runs.hpp"

namespace fvmg::cpu {

// Divides first. At the end, the division would hold up the next vector; here the stencil hides it.
template <class T, int Order>
struct EagerRow : SimdRow<T, Order> {
  FVMG_INLINE auto correction(Field<T> f) const {
    const auto mass = this->mass(), inverse = 1 / this->matrix.diagonal(this->own_weight(), mass);
    const auto product = this->matrix.apply(this->u()(here), this->inflow(), mass);
    return (this->read(f) - product) * inverse;
  }
};

// With the colour and the parity of i as constants, the compiler knows where each value of a stencil is.
template <int Colour, int Odd, class T, int Order>
[[gnu::noinline]] void sweep_run(const Pass<Sweep, T, Order>& sweep, Runs<T>& runs, int j, int k,
                                 Lookahead<T>& ahead) {
  using Lanes = SimdLanes<T>;
  const std::ptrdiff_t begin = sweep.place.offset({runs.first.i, j, k}), end = begin + runs.count;
  const T* const walls = runs.wall_weights(j, k);
  // A run that starts in mid-vector does a few cells twice, to be aligned after that.
  for (std::ptrdiff_t offset = begin; offset < end; offset = (offset + Lanes::count) & -Lanes::count) {
    ahead.with_vector();
    const auto& pass = sweep.afresh();
    const EagerRow<T, Order> row{pass.row(Colour, Odd, offset, walls + (offset - begin))};
    const auto value = pass.op.update(row);
    Lanes::store(value, row.site.in(pass.op.out), end - offset);
  }
}

template <int Colour, class T, int Order>
[[gnu::noinline]] void sweep_strip(const Pass<Sweep, T, Order>& sweep, Box strip, Lookahead<T>& ahead) {
  Runs<T> even(sweep.op.matrix, strip, 0), odd(sweep.op.matrix, strip, 1);
  for (int j = strip.lo.j; j < strip.hi.j; ++j) {
    for (int k = strip.lo.k; k < strip.hi.k; ++k) {
      if (colour_of({0, j, k}) == Colour) {
        sweep_run<Colour, 0>(sweep, even, j, k, ahead);
      } else {
        sweep_run<Colour, 1>(sweep, odd, j, k, ahead);
      }
    }
  }
}

template <class T, int Order>
void sweep_tile(const Pass<Sweep, T, Order>& sweep, Box tile, Lookahead<T>& ahead) {
  constexpr int planes = 2;  // that share what they bring into the first-level cache
  for (int k = tile.lo.k; k < tile.hi.k; k += planes) {
    for_each_strip<T>(tile.with(2, k, std::min(k + planes, tile.hi.k)), sweep.place, [&](Box strip) {
      sweep.op.colour == red ? sweep_strip<red>(sweep, strip, ahead)
                             : sweep_strip<black>(sweep, strip, ahead);
    });
  }
}

}  // namespace fvmg::cpu
