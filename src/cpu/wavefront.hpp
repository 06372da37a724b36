// Takes all the sweeps of a frustum through the cache together. Each trails the one before it by a row and a
// plane, and so finds the coefficients still there.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "cpu/crew.hpp"
#include "cpu/frustum.hpp"

namespace fvmg::cpu {

// Does the arithmetic of a frustum's sweeps, on one thread.
class Sweeper {
 public:
  virtual ~Sweeper() = default;

  // These cells come after the next `updates`. `stacked`: the cells under them come just before them.
  virtual void expect(Box cells, bool stacked, std::int64_t updates) = 0;
  // `number` counts from the frustum's first sweep.
  virtual void sweep(int number, Box cells) = 0;
};

struct Sweepers {
  int value_bytes;
  std::function<std::unique_ptr<Sweeper>(const Frustum&)> make;
};

// Idle threads of the crew may take over parts of it.
void run_wavefront(const Frustum& frustum, const Sweepers& sweepers, Crew& crew);

}  // namespace fvmg::cpu
