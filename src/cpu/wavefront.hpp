// Takes all the sweeps of a frustum through the cache together. Each trails the one before it by a row and a
// plane, and so finds the coefficients still there.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "cpu/crew.hpp"
#include "cpu/frustum.hpp"

namespace fvmg::cpu {

// Does the arithmetic of a frustum's sweeps, on one thread.
class Sweeper {
 public:
  virtual ~Sweeper() = default;

  // The cells of each sweep in the tile that starts now, and in the next, which may be `stacked` on it.
  virtual void expect(std::span<const Box> now, std::span<const Box> next, bool stacked) = 0;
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
