// A Gauss-Seidel sweep over one colour in one plane.
#pragma once

#include "backend/operations/smoothers.hpp"
#include "cpu/runs.hpp"

namespace fvmg::cpu {

// With the colour and the parity of i as constants, the compiler knows where each value of a stencil is.
template <int Colour, int Odd, class T, int Order>
[[gnu::noinline]] void sweep_run(Pass<Sweep, T, Order>& sweep, std::ptrdiff_t begin, std::ptrdiff_t end,
                                 const T* walls) {
  using Lanes = SimdLanes<T>;
  const std::ptrdiff_t lead = sweep.ahead.template before_run<Colour>(end - begin) - begin;
  for (std::ptrdiff_t offset = begin; offset < end; offset += Lanes::count, walls += Lanes::count) {
    const auto& pass = sweep.afresh();
    pass.ahead.with_vector(Colour, offset + lead);
    const auto row = pass.row(Colour, Odd, offset, walls);
    const auto value = pass.op.update(row);
    Lanes::store(value, row.site.in(pass.op.out), end - offset);
  }
}

// `more`: the plane above comes next.
template <int Colour, class T, int Order>
void sweep_plane(Pass<Sweep, T, Order>& sweep, Box plane, bool more) {
  sweep.ahead.aim(sweep.place, plane, more);
  for_each_strip<T>(plane, [&](Box strip) {
    Runs<T> even(sweep.op.matrix, strip, 0), odd(sweep.op.matrix, strip, 1);
    const auto in_row = [&](int j, Runs<T>& runs, auto sweep_it) FVMG_FLAT {
      if (runs.count == 0) return;
      const std::ptrdiff_t begin = sweep.place.offset(runs.first.with(1, j));
      sweep_it(sweep, begin, begin + runs.count, runs.wall_weights(j));
    };
    for (int j = strip.lo.j; j < strip.hi.j; ++j) {
      if (colour_of({0, j, strip.lo.k}) == Colour) {
        in_row(j, even, sweep_run<Colour, 0, T, Order>);
      } else {
        in_row(j, odd, sweep_run<Colour, 1, T, Order>);
      }
    }
  });
}

}  // namespace fvmg::cpu
