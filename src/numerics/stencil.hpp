// The finite-volume form of h^2 div(beta grad u) at one cell.
//
// u(step) is the average over the cell `step` away. beta(d, step) is the average over that cell's low
// face along axis d. Both may give a number, a SIMD vector, or a value from a tile in shared memory.
#pragma once

#include "fvmg/box.hpp"

namespace fvmg {

constexpr Index3 here{};

// Beta on the low (s = -1) or high (s = +1) face along axis d.
template <class Beta>
FVMG_INLINE auto face(const Beta& beta, int d, int s) {
  return beta(d, along(d, s > 0 ? 1 : 0));
}

// How beta on that face changes along another axis t, over two cells.
template <class Beta>
FVMG_INLINE auto slope(const Beta& beta, int d, int s, int t) {
  const Index3 to_face = along(d, s > 0 ? 1 : 0);
  return beta(d, to_face + along(t)) - beta(d, to_face - along(t));
}

// The flux beta du/dd through that face. With u0 just below it and u1 just above:
//   order 2:  beta (u1 - u0)
//   order 4:  beta (15 (u1 - u0) - (u2 - u-1)) / 12  +  sum over t of slope (twist1 - twist0) / 48
// where twist is u one step up t less u one step down t. These are its differences of u.
template <int Order, class T, class U>
FVMG_INLINE auto rise(const U& u, int d, int s) {
  const Index3 n = along(d), above = along(d, s > 0 ? 1 : 0), below = above - n;
  if constexpr (Order == 2) {
    return u(above) - u(below);
  } else {
    return T(15) * (u(above) - u(below)) - (u(above + n) - u(below - n));
  }
}

template <class U>
FVMG_INLINE auto twist(const U& u, Index3 at, int t) {
  return u(at + along(t)) - u(at - along(t));
}

template <class U>
FVMG_INLINE auto twist_rise(const U& u, int d, int s, int t) {
  const Index3 above = along(d, s > 0 ? 1 : 0);
  return twist(u, above, t) - twist(u, above - along(d), t);
}

// In twelfths at order 4. Both cells of a face get the same expression, so code that has both in hand works
// it out once.
template <int Order, class T, class U, class Beta>
FVMG_INLINE auto face_flux(const U& u, const Beta& beta, int d, int s) {
  if constexpr (Order == 2) {
    return face(beta, d, s) * rise<Order, T>(u, d, s);
  } else {
    const auto twisted = [&](int t) FVMG_FLAT { return slope(beta, d, s, t) * twist_rise(u, d, s, t); };
    return face(beta, d, s) * rise<Order, T>(u, d, s) +
           T(0.25) * (twisted((d + 1) % 3) + twisted((d + 2) % 3));
  }
}

// What a cell gains through its six faces, where flux(d, s) is face_flux, computed or remembered.
template <int Order, class T, class Flux>
FVMG_INLINE auto balance(const Flux& flux) {
  const auto total = (flux(0, 1) - flux(0, -1)) + (flux(1, 1) - flux(1, -1)) + (flux(2, 1) - flux(2, -1));
  return Order == 2 ? total : T(1.0 / 12) * total;
}

// The same for a cell on its own. Summed by kind of term and not by face, it takes a tenth fewer
// instructions. In this order it has few values in hand at a time, for the sake of AVX2's registers.
template <int Order, class T, class U, class Beta>
FVMG_INLINE auto net_flux(const U& u, const Beta& beta) {
  decltype(u(here)) normal = 0, twist_here[3], twisted[2] = {0, 0};
  FVMG_UNROLL
  for (int d = 0; d < 3; ++d) {
    twist_here[d] = twist(u, here, d);
    const auto high = face(beta, d, 1) * rise<Order, T>(u, d, 1);
    normal = (d == 0 ? high : normal + high) - face(beta, d, -1) * rise<Order, T>(u, d, -1);
  }
  if constexpr (Order == 2) return normal;

  const auto term = [&](int d, int s, int t) FVMG_FLAT {
    return slope(beta, d, s, t) * (twist(u, along(d, s), t) - twist_here[t]);
  };
  FVMG_UNROLL
  for (int side = 0; side < 6; ++side) {
    const int d = side / 2, s = side % 2 == 0 ? 1 : -1, t = (d + 1) % 3;
    twisted[0] = side == 0 ? term(d, s, t) : twisted[0] + term(d, s, t);
    twisted[1] = side == 0 ? term(t, s, d) : twisted[1] + term(t, s, d);
  }
  return T(1.0 / 12) * normal + T(1.0 / 48) * (twisted[0] + twisted[1]);
}

// net_flux is linear in u. The rest of this file is the weight that it gives each cell.

// What the weights along one axis depend on.
template <class Value>
struct AxisBeta {
  Value low, high;  // on the two faces normal to the axis
  Value tilt;       // the sum of the slopes along the axis on the other four; order 4 only
};

template <int Order, class Beta>
FVMG_INLINE auto axis_beta(const Beta& beta, int d) {
  AxisBeta<decltype(beta(0, here))> axis{face(beta, d, -1), face(beta, d, 1), 0};
  if constexpr (Order == 4) {
    const int p = (d + 1) % 3, q = (d + 2) % 3;
    axis.tilt =
        (slope(beta, p, -1, d) + slope(beta, p, 1, d)) + (slope(beta, q, -1, d) + slope(beta, q, 1, d));
  }
  return axis;
}

template <int Order, class T, class Value>
FVMG_INLINE Value centre_weight(AxisBeta<Value> i, AxisBeta<Value> j, AxisBeta<Value> k) {
  return T(Order == 2 ? -1 : -15.0 / 12) * ((i.low + i.high) + (j.low + j.high) + (k.low + k.high));
}

template <int Order, class T, class Beta>
FVMG_INLINE auto centre_weight(const Beta& beta) {
  return centre_weight<Order, T>(axis_beta<Order>(beta, 0), axis_beta<Order>(beta, 1),
                                 axis_beta<Order>(beta, 2));
}

// Of the cell at s along the axis: these six are the only neighbours of the other colour.
template <int Order, class T, class Value>
FVMG_INLINE Value near_weight(AxisBeta<Value> axis, int s) {
  const Value towards = s > 0 ? axis.high : axis.low, away = s > 0 ? axis.low : axis.high;
  return Order == 2 ? towards : T(15.0 / 12) * towards + T(1.0 / 12) * away - T(s / 48.0) * axis.tilt;
}

// Of the cell at 2 s along d, at order 4.
template <class T, class Beta>
FVMG_INLINE auto far_weight(const Beta& beta, int d, int s) {
  return T(-1.0 / 12) * face(beta, d, s);
}

// Of the cell at s along d and r along t, at order 4.
template <class T, class Beta>
FVMG_INLINE auto edge_weight(const Beta& beta, int d, int s, int t, int r) {
  return T(r / 48.0) * slope(beta, d, s, t) + T(s / 48.0) * slope(beta, t, r, d);
}

// Calls visit(step, weight) for each neighbour.
template <int Order, class T, class Beta, class Visit>
FVMG_INLINE void for_each_neighbour(const Beta& beta, Visit visit) {
  FVMG_UNROLL
  for (int d = 0; d < 3; ++d) {
    FVMG_UNROLL
    for (int s = -1; s <= 1; s += 2) {
      visit(along(d, s), near_weight<Order, T>(axis_beta<Order>(beta, d), s));
      if constexpr (Order == 4) {
        visit(along(d, 2 * s), far_weight<T>(beta, d, s));
        FVMG_UNROLL
        for (int t = 0; t < d; ++t) {
          visit(along(d, s) - along(t), edge_weight<T>(beta, d, s, t, -1));
          visit(along(d, s) + along(t), edge_weight<T>(beta, d, s, t, 1));
        }
      }
    }
  }
}

}  // namespace fvmg
