// Interpolation of cell averages along one axis. In three dimensions it is applied to each axis in turn.
#pragma once

#include "fvmg/portability.hpp"

namespace fvmg {

template <class T>
struct Children {
  T low, high;
};

// The two halves of coarse cell 0, from the averages u(-Degree / 2) ... u(Degree / 2):
//   u(0) +- (u(-1) - u(1)) / 8                               quadratic
//   u(0) +- (22 (u(-1) - u(1)) - 3 (u(-2) - u(2))) / 128     quartic
template <int Degree, class T, class Coarse>
FVMG_INLINE Children<T> split_cell(Coarse u) {
  T lean = T(Degree == 2 ? 1.0 / 8 : 22.0 / 128) * (u(-1) - u(1));
  if constexpr (Degree == 4) lean -= T(3.0 / 128) * (u(-2) - u(2));
  return {u(0) + lean, u(0) - lean};
}

}  // namespace fvmg
