// The mean power of a job's GPUs, from their own counters of energy.
#pragma once

#include <cmath>
#include <optional>

#include "app/stopwatch.hpp"
#include "solver/machine.hpp"

namespace fvmg {

class PowerMeter {
 public:
  explicit PowerMeter(const Machine& machine) : machine_(machine), start_(joules()) {}

  // Collective. Since construction, over all the GPUs; nothing unless each has a counter.
  std::optional<double> watts() const {
    const double used = joules() - start_;
    const double total = machine_.ranks.sum(used / stopwatch_.seconds() / machine_.ranks_on_gpu);
    return total > 0 ? std::optional(total) : std::nullopt;
  }

 private:
  double joules() const {
    return machine_.device ? machine_.device->instruments()->joules().value_or(NAN) : NAN;
  }

  const Machine& machine_;
  const double start_;
  const Stopwatch stopwatch_;
};

}  // namespace fvmg
