// SIMD vectors, each holding a run of cells of one colour along a row.
#pragma once

#include <bit>
#include <cstddef>
#include <experimental/simd>
#include <utility>

#include "fvmg/portability.hpp"

namespace fvmg::cpu {

namespace stdx = std::experimental;

constexpr int cache_line = 64;

template <class T>
class SimdLanes {
 public:
  using Value = stdx::native_simd<T>;
  static constexpr int count = static_cast<int>(Value::size());

  FVMG_INLINE static Value load(const T* from) { return Value(from, stdx::element_aligned); }
  // load(from + step), for a step of -1, 0 or 1. A vector as wide as a cache line would straddle two, and is
  // quicker made from the whole ones, which a stencil mostly has in hand.
  FVMG_INLINE static Value load_beside(const T* from, int step) {
    if (sizeof(Value) < cache_line || step == 0) return load(from + step);
    constexpr auto lanes = std::make_integer_sequence<int, count>();
    return step > 0 ? window<1>(load(from), load(from + count), lanes)
                    : window<count - 1>(load(from - count), load(from), lanes);
  }
  template <class To>
  FVMG_INLINE static void store(Value value, To* to, std::ptrdiff_t lanes) {
    if (lanes >= count) [[likely]] {
      value.copy_to(to, stdx::element_aligned);
    } else {
      where(numbers() < static_cast<T>(lanes), value).copy_to(to, stdx::element_aligned);
    }
  }

  FVMG_INLINE static Value zero_from(std::ptrdiff_t lanes, Value value) {
    return wrapped(bare(numbers()) < static_cast<T>(lanes) ? bare(value) : Bare{});
  }
  FVMG_INLINE static Value only(int lane, T value) {
    return wrapped(bare(numbers()) == static_cast<T>(lane) ? bare(value) : Bare{});
  }

 private:
  // The compiler's own vector type. The library has no shuffle yet, and libstdc++ 12 gets assignment to
  // where() wrong under Clang with AVX-512.
  using Bare [[gnu::vector_size(sizeof(Value))]] = T;

  FVMG_INLINE static Bare bare(Value value) { return std::bit_cast<Bare>(value); }
  FVMG_INLINE static Value wrapped(Bare value) { return std::bit_cast<Value>(value); }
  FVMG_INLINE static Value numbers() {
    return Value([](auto lane) { return static_cast<T>(lane()); });
  }
  template <int First, int... Lane>
  FVMG_INLINE static Value window(Value low, Value high, std::integer_sequence<int, Lane...> /*lanes*/) {
    return wrapped(__builtin_shufflevector(bare(low), bare(high), (First + Lane)...));
  }
};

}  // namespace fvmg::cpu
