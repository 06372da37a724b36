#include "solver/bus.hpp"

#include <algorithm>

#include "cpu/host.hpp"

namespace fvmg {
namespace {

constexpr std::size_t piece_bytes = 8 << 20;

}  // namespace

std::byte* Bus::pinned(std::size_t piece) {
  if (!pinned_) pinned_ = machine_.device->allocate_pinned(2 * piece_bytes);
  return pinned_.get() + piece % 2 * piece_bytes;
}

void Bus::copy(void* to, const void* from, std::size_t bytes) {
  Backend& gpu = machine_.main_backend();
  const auto target = [&](std::size_t piece) { return static_cast<std::byte*>(to) + piece * piece_bytes; };
  const auto source = [&](std::size_t piece) {
    return static_cast<const std::byte*>(from) + piece * piece_bytes;
  };
  const auto size = [&](std::size_t piece) { return std::min(piece_bytes, bytes - piece * piece_bytes); };
  const std::size_t pieces = (bytes + piece_bytes - 1) / piece_bytes;

  if (pieces < 2) {
    gpu.copy(to, from, bytes);
  } else if (gpu.on_device(to)) {
    for (std::size_t piece = 0; piece < pieces; ++piece) {
      copy_in_parallel(pinned(piece), source(piece), size(piece), machine_.threads);
      gpu.wait();
      gpu.copy(target(piece), pinned(piece), size(piece));
    }
  } else {
    gpu.copy(pinned(0), source(0), size(0));
    for (std::size_t piece = 0; piece < pieces; ++piece) {
      gpu.wait();
      if (piece + 1 < pieces) gpu.copy(pinned(piece + 1), source(piece + 1), size(piece + 1));
      copy_in_parallel(target(piece), pinned(piece), size(piece), machine_.threads);
    }
  }
  gpu.wait();
}

}  // namespace fvmg
