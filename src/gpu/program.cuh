// A run of operations on tiny levels, as a program for one block of threads. A launch takes longer than
// any of them, and a barrier within a block does not.
#pragma once

#include <cstring>

#include "gpu/launcher.cuh"

namespace fvmg::gpu {

template <class T, int Order>
using OneBlockOperation =
    std::variant<Sweep<T, Order>, FillWalls<T>, CopyCells<T>, Relax<T, Order>, RestrictResidual<T, Order>, Combine<T>,
                 Interpolate<T, 2>, Interpolate<T, 4>, Restrict<T>, BottomSolve<T, Order>>;

struct Instruction {
  static constexpr int words = (sizeof(OneBlockOperation<double, 4>) + 7) / 8;

  std::uint64_t operation[words];
  std::uint64_t kind;  // its index in OneBlockOperation
};

template <class T, int Order>
struct OneBlock {
  // `program` is in device memory.
  static void launch(const Instruction* program, int length, Launcher& launcher);
};

}  // namespace fvmg::gpu
