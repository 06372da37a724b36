// Copies rectangles of an array into LDS by way of registers. cuda/plane_copy.cuh describes the interface.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdint>

#include "fvmg/portability.hpp"
#include "grid/tile_shape.hpp"
#include "settle.cuh"

namespace fvmg::vendor {

template <class T, int Width, int Height>
struct PlaneSource : Planes<T> {
  PlaneSource(Planes<T> planes) : Planes<T>(planes) {}
};

template <int Stages, int Parts, int Threads>
class PlanePipeline {
 public:
  __device__ void open() {}
  __device__ static bool takes_part(bool /*has_chore*/) { return true; }

  // Each part is one team's chore, so that the teams wait for memory side by side. A thread starts all its
  // loads before its first store, and so waits once a part.
  template <class Copies>
  __device__ __forceinline__ void add(unsigned /*batch*/, unsigned part, Copies copies) {
    if (threadIdx.x / team_size != part % (Threads / team_size)) return;
    Chunk held[most_chunks];
    int loaded = 0, stored = 0;
    copies([&]<class T, int Width, int Height>(T* /*to*/, const PlaneSource<T, Width, Height>& source, int x,
                                               int y, int z) FVMG_FLAT {
      for_each_chunk<T, Width * Height>([&](int at) FVMG_FLAT {
        // No stencil reads beyond the array, so its last chunk may stand in for what lies there.
        const int column = ::min(x + at % Width, source.width - values_in_chunk<T>);
        const int row = ::min(y + at / Width, source.rows - 1);
        const T* const from = source.data + (std::int64_t{z} * source.rows + row) * source.width + column;
        held[loaded++] = *reinterpret_cast<const Chunk*>(from);
      });
    });
    copies([&]<class T, int Width, int Height>(T* to, const PlaneSource<T, Width, Height>& /*source*/, int,
                                               int, int) FVMG_FLAT {
      for_each_chunk<T, Width * Height>([&](int at) FVMG_FLAT {
        const Chunk chunk = held[stored++];
        if (at < Width * Height) *reinterpret_cast<Chunk*>(to + at) = chunk;
      });
    });
  }

  // A copy has ended when add() returns, so a barrier is all that readers need.
  __device__ void close() {}
  __device__ void wait(unsigned batch) { wait_until_all_done_with(batch - 1); }
  __device__ void wait_until_all_done_with(unsigned /*batch*/) {
#ifdef __HIP_PLATFORM_AMD__
    __syncthreads();  // which only counts wavefronts, wherever in the code they are
#else
    __barrier_sync(0);
#endif
  }
  static constexpr bool lets_threads_drift = false;

 private:
  static constexpr int team_size = 64;
  static_assert(Threads % team_size == 0);

  using Chunk [[gnu::may_alias]] = __uint128_t;  // the widest load, as a scalar so that it stays in registers
  template <class T>
  static constexpr int values_in_chunk = sizeof(Chunk) / sizeof(T);

  // A part has at most 6 rectangles. Every index into `held` is a constant, so its unused end is free.
  static constexpr int most_rounds = 4, most_chunks = 6 * most_rounds;

  // Calls visit(index of a chunk's first value). A thread with nothing left does its first chunk again,
  // since a branch would hold back a load. In a small rectangle even that one may be past the end.
  template <class T, int Values, class Visit>
  __device__ __forceinline__ static void for_each_chunk(Visit visit) {
    constexpr int values_a_round = team_size * values_in_chunk<T>;
    static_assert(Values <= most_rounds * values_a_round);
    int own = static_cast<int>(threadIdx.x % team_size) * values_in_chunk<T>;
    settle(own);  // or every chunk's address would be kept in a register from plane to plane
    FVMG_UNROLL
    for (int first = 0; first < Values; first += values_a_round) {
      visit(first + own < Values ? first + own : own);
    }
  }
};

}  // namespace fvmg::vendor
