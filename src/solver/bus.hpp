// Moves a caller's large array between the host and the GPU.
#pragma once

#include <cstddef>

#include "solver/machine.hpp"

namespace fvmg {

// The driver would copy ordinary memory to pinned memory on one thread, at a fifth of the bus's speed. This
// does it on all of the rank's threads, one piece while the last is on the bus.
class Bus {
 public:
  explicit Bus(const Machine& machine) : machine_(machine) {}

  // Returns when the copy has ended.
  void copy(void* to, const void* from, std::size_t bytes);

 private:
  std::byte* pinned(std::size_t piece);

  const Machine& machine_;
  Memory pinned_;
};

}  // namespace fvmg
