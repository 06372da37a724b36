// Keeps the tiles of a wave abreast. Neighbours read each other's border rows, and find them in the cache
// only if they come to a plane at about the same time. Nothing but speed depends on it.
#pragma once

#include "gpu/launcher.cuh"

namespace fvmg::gpu {

// The blocks of a launch run in waves of `wave_size`, and each counts `steps` of two planes into `progress`.
struct Waves {
  unsigned* progress = nullptr;  // zero between kernels; null if the blocks run free
  int wave_size = 0, steps = 0;
};

// One wavefront of each block calls these.
class Pace {
 public:
  __device__ explicit Pace(const Waves& waves) : waves_(waves) {}

  // Early in a step, so that the answer has come by its end.
  __device__ __forceinline__ void look() {
    if (waves_.progress != nullptr) seen_ = *static_cast<volatile unsigned*>(waves_.progress);
  }

  // Waits while this block is over `lead` planes ahead of its wave's mean, but not for long: the rest may not
  // have started.
  __device__ __forceinline__ void end_step(int step, int lead) {
    if (waves_.progress == nullptr) return;
    if (leads()) atomicAdd(waves_.progress, 1);
    const int earlier = blockIdx.x / waves_.wave_size * waves_.wave_size;
    const int abreast = ::min(waves_.wave_size, int(gridDim.x) - earlier);
    const int due = earlier * waves_.steps + abreast * step - abreast * lead / 2;
#pragma unroll 1
    for (int tries = 0; tries < most_tries && vendor::any_in_wavefront(seen_ < due); ++tries) look();
  }

  __device__ __forceinline__ void end_march(int steps) const {
    if (waves_.progress == nullptr) return;
    const unsigned rest = waves_.steps - steps;
    if (leads() && atomicAdd(waves_.progress, rest) + rest == gridDim.x * waves_.steps)
      atomicExch(waves_.progress, 0);
  }

 private:
  __device__ static bool leads() { return threadIdx.x % vendor::widest_wavefront == 0; }

  static constexpr int most_tries = 8;

  const Waves& waves_;
  int seen_ = 0;
};

}  // namespace fvmg::gpu
