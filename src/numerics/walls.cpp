#include "numerics/walls.hpp"

#include <algorithm>

#include "grid/layout.hpp"

namespace fvmg {
namespace {

using Formula = WallFormula<double>;

// Each fits a polynomial to the cell averages and the wall's condition, and averages it over the ghosts.
constexpr Formula dirichlet_quartic{
    {{-77.0 / 12, 43.0 / 12, -17.0 / 12, 3.0 / 12}, {-505.0 / 12, 335.0 / 12, -145.0 / 12, 27.0 / 12}}};
constexpr Formula dirichlet_quadratic{{{-5.0 / 2, 1.0 / 2}, {}}};
constexpr Formula dirichlet_linear{{{-1}, {}}};
constexpr Formula neumann_quartic{
    {{5.0 / 10, 9.0 / 10, -5.0 / 10, 1.0 / 10}, {-75.0 / 10, 145.0 / 10, -75.0 / 10, 15.0 / 10}}};
constexpr Formula neumann_quadratic{{{1}, {0, 1}}};
constexpr Formula neumann_constant{{{1}, {1}}};

// The width is the level's and never a box's, so results do not depend on the decomposition.
const Formula& formula_for(Boundary boundary, int degree, int width) {
  const bool dirichlet = boundary == Boundary::dirichlet;
  if (degree == 4 && width >= 4) return dirichlet ? dirichlet_quartic : neumann_quartic;
  if (width >= 2) return dirichlet ? dirichlet_quadratic : neumann_quadratic;
  return dirichlet ? dirichlet_linear : neumann_constant;
}

// How much of cell `index` is in the value at `index + step`.
double share(const Domain& domain, int order, int axis, int index, int step) {
  const int n = domain.n[axis], at = index + step;
  if (domain.periodic(axis) || (0 <= at && at < n)) return step % n == 0 ? 1 : 0;
  const int side = at < 0 ? 0 : 1;
  const int ghost = side == 0 ? -1 - at : at - n, cell = side == 0 ? index : n - 1 - index;
  return formula_for(domain.boundary[axis][side], order, n).weight[ghost][cell];
}

}  // namespace

template <class T>
std::array<WallFormula<T>, 6> wall_formulas(const Domain& domain, int degree) {
  std::array<WallFormula<T>, 6> formulas{};
  for (int wall = 0; wall < 6; ++wall) {
    const Formula& exact = formula_for(domain.boundary[wall / 2][wall % 2], degree, domain.n[wall / 2]);
    for (int ghost = 0; ghost < 2; ++ghost)
      std::ranges::copy(exact.weight[ghost], formulas[wall].weight[ghost]);
  }
  return formulas;
}

template <class T>
std::vector<T> tabulate_shares(const Domain& domain, int order) {
  const int reach = order / 2;
  std::vector<T> table(Shares<T>::position(0, -2, std::max({domain.n.i, domain.n.j, domain.n.k}) + 1));
  for (int axis = 0; axis < 3; ++axis) {
    for (int index = 0; index < domain.n[axis]; ++index) {
      for (int step = -reach; step <= reach; ++step)
        table[Shares<T>::position(axis, step, index)] =
            static_cast<T>(share(domain, order, axis, index, step));
    }
  }
  return table;
}

Box regular_cells(const Domain& domain, int order) {
  Box regular = clear_of_walls(domain, order / 2);
  for (int axis = 0; axis < 3; ++axis) {
    if (domain.n[axis] <= order / 2) regular = regular.with(axis, 0, 0);
  }
  return regular;
}

template std::array<WallFormula<float>, 6> wall_formulas(const Domain&, int);
template std::array<WallFormula<double>, 6> wall_formulas(const Domain&, int);
template std::vector<float> tabulate_shares(const Domain&, int);
template std::vector<double> tabulate_shares(const Domain&, int);

}  // namespace fvmg
