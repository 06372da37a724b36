// What can be measured on a GPU.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace fvmg {

// Text is empty, and a number zero, where the vendor's libraries do not tell.
struct CardFacts {
  std::string driver, runtime;
  int clock_mhz = 0, memory_clock_mhz = 0;  // at their peak
  int power_cap_watts = 0;
};

class Instruments {
 public:
  virtual ~Instruments() = default;

  virtual CardFacts facts() = 0;
  // The card's own count of the energy that it has used, for all processes.
  virtual std::optional<double> joules() = 0;

  // Once the work given so far has ended, the GPU reads its clock into log[++log[0]], in its own memory.
  virtual void stamp(std::uint64_t* log) = 0;
  // Nested ranges, for the vendor's profiler. Inside one, each operation is launched as soon as it is given.
  virtual void push_range(const std::string& name) = 0;
  virtual void pop_range() = 0;

  // Starts y += x, over an even count of values from allocate().
  virtual void add_arrays(double* y, const double* x, std::int64_t count) = 0;
  // Starts a kernel of nothing but arithmetic in double precision, and returns its count of flops.
  virtual double multiply_add() = 0;
};

}  // namespace fvmg
