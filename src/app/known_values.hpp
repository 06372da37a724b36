// The results that the original HPGMG-FV prints: the rows of known_values.csv.
#pragma once

#include <array>
#include <vector>

#include "fvmg/settings.hpp"

namespace fvmg {

struct KnownValues {
  Settings settings;  // that reproduce this row for Problem::hpgmg
  int cycles = 1;     // that the solve takes
  // max|f - A u|: after one F-cycle at n, n/2 and n/4, or after the first three V-cycles at n.
  std::array<double, 3> residuals{};
  double richardson_error = 0, richardson_order = 0;  // of an F-cycle
};

const std::vector<KnownValues>& known_values();

// How far rounding can take a correct solver from a known value. A wrong wall formula or order of sweeps
// misses by orders of magnitude more.
inline double residual_tolerance(int n, double known) { return 2e-17 * n * n + 1e-9 * known; }
inline double error_tolerance(double known) { return 1e-14 + 1e-9 * known; }

}  // namespace fvmg
