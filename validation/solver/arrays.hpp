// A caller's side of a solve: dense arrays, filled from formulas or from a seed.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "solver/multigrid.hpp"

namespace fvmg {

using Values = std::vector<double>;

// value(cell) over `cells`, with i fastest.
Values tabulate(Box cells, const std::function<double(Index3)>& value);
// The part over `cells` of an array over `whole`.
Values part_of(const Values& values, Box whole, Box cells);
// The faces normal to `axis` of `cells`.
Box faces_of(Box cells, int axis);

// max|a - b| / max|b|, which is NaN if any value is.
double relative_difference(const Values& a, const Values& b);
Values without_mean(Values values);

struct Arrays {
  std::array<Values, 3> beta;
  Values alpha, f;

  std::array<const double*, 3> betas() const { return {beta[0].data(), beta[1].data(), beta[2].data()}; }
};

// Noise, so that a kernel that reads a wrong neighbour cannot be nearly right. A value depends only on the
// seed and its global index, so all decompositions get the same problem.
Arrays random_arrays(const Domain& domain, Box cells, std::uint64_t seed);

struct Solution {
  Result result;
  Values u;
};

Solution solve_arrays(Multigrid& solver, const Arrays& arrays);

// Random choices that are the same with every standard library, which its distributions are not.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  int between(int least, int most) { return least + static_cast<int>(engine_() % (most - least + 1)); }
  std::string one_of(const std::vector<std::string>& choices) { return choices[engine_() % choices.size()]; }
  // The options for a method of one or two cycles, and for a kind of boundary on each face.
  std::string method_and_boundaries();

 private:
  std::mt19937 engine_;
};

}  // namespace fvmg
