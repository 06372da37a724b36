// The last step of a restriction.
#pragma once

#include "grid/field.hpp"

namespace fvmg::cpu {

// Gives `count` coarse cells along a row, from `first` on, their means. `sums` are of their eight children.
template <class T>
FVMG_INLINE void store_means(const T* sums, int count, const Placement& place, Field<T> coarse,
                             Index3 first) {
  T* const to[2] = {&place.at(coarse, first), &place.at(coarse, first + along(0))};
#pragma omp simd simdlen(4)
  for (int pair = 0; pair < count / 2; ++pair) {
    to[0][pair] = sums[2 * pair] / 8;
    to[1][pair] = sums[2 * pair + 1] / 8;
  }
  if (count % 2 != 0) to[0][count / 2] = sums[count - 1] / 8;
}

}  // namespace fvmg::cpu
