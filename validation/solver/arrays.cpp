#include "arrays.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fvmg {
namespace {

// From -1 to 1, by SplitMix64's finaliser.
double noise(std::uint64_t stream, Index3 at) {
  std::uint64_t bits = (((stream << 16 | at.k) << 16 | at.j) << 16 | at.i) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return static_cast<double>(bits ^ (bits >> 31)) * 0x1p-63 - 1;
}

}  // namespace

Values tabulate(Box cells, const std::function<double(Index3)>& value) {
  Values values;
  values.reserve(cells.size());
  for (int k = cells.lo.k; k < cells.hi.k; ++k) {
    for (int j = cells.lo.j; j < cells.hi.j; ++j) {
      for (int i = cells.lo.i; i < cells.hi.i; ++i) values.push_back(value({i, j, k}));
    }
  }
  return values;
}

Values part_of(const Values& values, Box whole, Box cells) {
  const Index3 n = whole.extent();
  return tabulate(cells, [&](Index3 cell) {
    const Index3 at = cell - whole.lo;
    return values[at.i + n.i * (at.j + n.j * at.k)];
  });
}

Box faces_of(Box cells, int axis) { return cells.empty() ? cells : Box{cells.lo, cells.hi + along(axis)}; }

double relative_difference(const Values& a, const Values& b) {
  double difference = 0, size = 0;
  for (std::size_t at = 0; at < b.size(); ++at) {
    const double apart = std::abs(a.at(at) - b[at]);
    if (std::isnan(apart)) return apart;
    difference = std::max(difference, apart);
    size = std::max(size, std::abs(b[at]));
  }
  return b.empty() ? 0 : difference / size;
}

Values without_mean(Values values) {
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  for (double& value : values) value -= mean;
  return values;
}

Arrays random_arrays(const Domain& domain, Box cells, std::uint64_t seed) {
  Arrays arrays;
  for (int axis = 0; axis < 3; ++axis) {
    const int period = domain.n[axis] + (domain.periodic(axis) ? 0 : 1);
    // Order 4 extrapolates beta beyond the walls, which magnifies noise up to 31 times.
    arrays.beta[axis] = tabulate(faces_of(cells, axis), [&](Index3 face) {
      return 1 + 0.2 * noise(5 * seed + axis, face.with(axis, face[axis] % period));
    });
  }
  arrays.alpha = tabulate(cells, [&](Index3 cell) { return 1 + 0.5 * noise(5 * seed + 3, cell); });
  arrays.f = tabulate(cells, [&](Index3 cell) { return noise(5 * seed + 4, cell); });
  return arrays;
}

Solution solve_arrays(Multigrid& solver, const Arrays& arrays) {
  solver.set_coefficients(arrays.betas(), arrays.alpha.data());
  solver.set_rhs(arrays.f.data());
  solver.poison();
  Solution solution{solver.solve(), Values(arrays.f.size())};
  solver.get_solution(solution.u.data());
  return solution;
}

std::string Dice::method_and_boundaries() {
  std::string options = " --order " + one_of({"2", "4", "4"});
  options += " --smoother " + one_of({"gsrb", "gsrb", "gsrb", "chebyshev", "jacobi", "l1-jacobi"});
  options += " --sweeps " + one_of({"2", "3", "4", "5"});
  options += " --cycle " + one_of({"f", "f", "v", "w"});
  options += " --cycles " + one_of({"1", "1", "2"});
  for (const char* before : {" --boundary ", ",", ","}) {
    options += before + one_of({"dirichlet,dirichlet", "dirichlet,neumann", "neumann,dirichlet",
                                "neumann,neumann", "periodic,periodic", "periodic,periodic"});
  }
  return options;
}

}  // namespace fvmg
