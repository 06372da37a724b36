// The built-in problems. Nearly all of their fields are sums of products g(x) g(y) g(z), so the host
// tabulates the factors, and a back end only multiplies and adds.
#pragma once

#include <vector>

#include "fvmg/settings.hpp"

namespace fvmg {

enum class Problem {
  hpgmg,     // the benchmark's beta and f
  exact,     // a smooth beta, and the f of a known solution that fits the boundaries
  constant,  // beta = 1, with the benchmark's f
  jump,      // beta = 1000 in a centred sphere of radius 0.3 and 1 outside, with the benchmark's f
};

struct Separable {
  static constexpr int margin = 2;  // factors are tabulated over the ghosts too

  const double* factors = nullptr;  // at [term][axis][margin + index]
  int terms = 0, pitch = 0;

  FVMG_INLINE double operator()(Index3 cell) const {
    double sum = 0;
    for (int term = 0; term < terms; ++term) {
      const double* x = factors + 3 * term * pitch + margin;
      sum += x[cell.i] * x[pitch + cell.j] * x[2 * pitch + cell.k];
    }
    return sum;
  }
  bool operator==(const Separable&) const = default;
};

struct SeparableTable {
  std::vector<double> factors;
  int terms = 0, pitch = 0;
};

// Beta of Problem::jump: on each face, the harmonic mean of its values at the two cell centres.
struct SphereFaces {
  Index3 n;
  double h = 0;
  int axis = 0;

  FVMG_INLINE double at_centre(Index3 cell) const {
    const Index3 twice = 2 * cell + uniform(1) - n;
    const double squared = 1.0 * twice.i * twice.i + 1.0 * twice.j * twice.j + 1.0 * twice.k * twice.k;
    return squared * h * h / 4 < 0.3 * 0.3 ? 1000 : 1;
  }
  FVMG_INLINE double operator()(Index3 face) const {
    return 2 / (1 / at_centre(face) + 1 / at_centre(face - along(axis)));
  }
  bool operator==(const SphereFaces&) const = default;
};

double spacing(const Domain& domain);

// Averages over the faces normal to `axis`, for any problem but jump.
SeparableTable tabulate_beta(Problem problem, const Domain& domain, int axis);
// The rest are averages over cells.
SeparableTable tabulate_rhs(Problem problem, const Domain& domain, Equation equation);
SeparableTable tabulate_exact_solution(const Domain& domain);
// A function of size about 1 whose ghosts the wall formulas of that degree give exactly.
SeparableTable tabulate_wall_polynomial(const Domain& domain, int degree);

}  // namespace fvmg
