// Checked calls to the GPU's runtime, and what a kernel launch needs to know.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "backend/operation.hpp"
#include "vendor.hpp"

#define FVMG_CHECK(call) ::fvmg::gpu::check(call, #call)

namespace fvmg::gpu {

inline void check(GPU(Error_t) status, const char* call) {
  if (status == GPU(Success)) return;
  throw std::runtime_error(std::string(vendor::name) + ": " + GPU(GetErrorString)(status) + ", in " + call);
}

// Where the blocks of a reducing kernel meet. In device memory, and zero between kernels.
struct Tally {
  static constexpr int most_summing_blocks = 2048;

  unsigned long long largest;
  unsigned blocks_done, progress;
  double sums[most_summing_blocks];
};

struct Results {
  Tally* tally;
  double* slots;  // in pinned host memory
};

struct Launcher {
  GPU(Stream_t) stream{};
  Results results{};
  int multiprocessors = 0;
  int shared_memory = 0;  // the most that one block may have
  bool start_early = false;
  std::string tile;  // the shape that the user asked for, if any
  std::int64_t launches = 0;

  template <class... Arguments>
  void launch(void (*kernel)(Arguments...), std::int64_t blocks, int threads, int shared_bytes,
              std::type_identity_t<const Arguments&>... arguments) {
    const auto* const function = reinterpret_cast<const void*>(kernel);
    if (shared_bytes > 0) {
      FVMG_CHECK(GPU(FuncSetAttribute)(function, GPU(FuncAttributeMaxDynamicSharedMemorySize), shared_bytes));
    }
    void* pointers[] = {const_cast<Arguments*>(&arguments)...};
    // A large kernel gains nothing by an early start, and would sit on multiprocessors that others need.
    constexpr int small = 1024;
    const bool early = start_early && shared_bytes == 0 && blocks * threads <= small * multiprocessors;
    FVMG_CHECK(
        vendor::launch(function, static_cast<int>(blocks), threads, pointers, shared_bytes, stream, early));
    ++launches;
  }
};

FVMG_INLINE constexpr int divide_up(int a, int b) { return (a + b - 1) / b; }

// Counting along i first.
FVMG_INLINE Index3 unit_of(Box range, unsigned index) {
  const unsigned across = range.extent().i, layer = across * range.extent().j;
  return range.lo + Index3{int(index % across), int(index % layer / across), int(index / layer)};
}

}  // namespace fvmg::gpu
