// What a correct solver's residuals and errors must be: a known value where there is one, else a bound.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "app/benchmark.hpp"

namespace fvmg {

// From the weakest evidence to the strongest.
enum class Basis {
  general_bounds,  // that follow from the method
  envelope,        // of the known values at other sizes
  known_values,    // that HPGMG-FV prints for this very run
};

struct Expectation {
  std::size_t size;  // which of Measurement::sizes
  std::string quantity;
  double value, least, most;
  Basis basis;

  bool met() const { return least <= value && value <= most; }
};

// `solution_norms` holds max|u| for each size.
std::vector<Expectation> expectations(const Options& options, const Measurement& measurement,
                                      const std::vector<double>& solution_norms);

// How far rounding alone can move a residual of `run`.
double residual_rounding(const Options& options, const SizeRun& run, double solution_norm);

}  // namespace fvmg
