// Back ends that only say how they were opened, so that a machine without GPUs can pretend to have several.
#pragma once

#include <cstddef>

#include "gpu/gpu_backend.hpp"

namespace fvmg::imitation {

// What gpu_support() returns. GPU number d has the bus ID "bus d", and refuses the tile "huge" unless d is 0.
// A CPU's name gives the arguments of open_cpu(), as in "2 threads above 2048 cells".
inline GpuSupport gpus;
constexpr std::size_t free_gpu_bytes = 1000;

}  // namespace fvmg::imitation
