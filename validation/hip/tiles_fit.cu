// Compiles only if every shape meant for AMD's GPUs fits their 64 KB of LDS, so it needs no card to check.
#include "gpu/tiled_launch.cuh"

namespace fvmg::gpu {

template <class... Shapes>
constexpr int most_shared_bytes(std::tuple<Shapes...> /*shapes*/) {
  return std::max({shared_bytes_of(Shapes{})...});
}

static_assert(most_shared_bytes(vendor::AmdTiles{}) <= 64 << 10);

}  // namespace fvmg::gpu
