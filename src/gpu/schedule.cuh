// Turns a sequence of operations into the launches that carry it out.
#pragma once

#include <functional>
#include <span>
#include <variant>
#include <vector>

#include "gpu/launcher.cuh"
#include "gpu/program.cuh"

namespace fvmg::gpu {

struct MemoryCopy {
  void* to;
  const void* from;
  std::size_t bytes;
  bool operator==(const MemoryCopy&) const = default;
};

using Command = std::variant<Operation<double>, Operation<float>, MemoryCopy>;

struct Schedule {
  // The one-block kernels' instructions, which the caller puts in device memory and passes to each step.
  std::vector<Instruction> instructions;
  std::vector<std::function<void(Launcher&, const Instruction*)>> steps;
};

Schedule schedule(std::span<const Command> commands, Kernels kernels, const Launcher& launcher);

}  // namespace fvmg::gpu
