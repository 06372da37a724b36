// Makes the compiler finish a value here, and not where it is first used. cuda/device.cuh has the
// counterpart.
#pragma once

#include <hip/hip_runtime.h>

#include <type_traits>

namespace fvmg::vendor {

// Not pointers, of which the compiler would then forget that they are to global memory.
template <class T>
__device__ void settle([[maybe_unused]] T& value) {
#ifdef __AMDGCN__
  if constexpr (!std::is_pointer_v<T>) asm volatile("" : "+v"(value));
#endif
}

}  // namespace fvmg::vendor
