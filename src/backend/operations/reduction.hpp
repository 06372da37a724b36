// The two ways to reduce over cells. Both give the same bits every time.
#pragma once

#include <cstdint>

#include "fvmg/portability.hpp"

namespace fvmg {

// Where a back end keeps a reduction's result until the host asks for it.
enum class Slot { scratch, rhs_norm, unused };
constexpr int slot_count = 3;

struct Sum {
  double total = 0;

  FVMG_INLINE void merge(Sum other) { total += other.total; }
  FVMG_INLINE double value() const { return total; }
};

// The largest magnitude. Comparing bit patterns ranks NaN above infinity, where fmax would drop it.
struct Largest {
  std::int64_t bits = 0;

  FVMG_INLINE static Largest of(double x) { return {__builtin_bit_cast(std::int64_t, x) & INT64_MAX}; }
  FVMG_INLINE void merge(Largest other) { bits = other.bits > bits ? other.bits : bits; }
  FVMG_INLINE double value() const { return __builtin_bit_cast(double, bits); }
};

}  // namespace fvmg
