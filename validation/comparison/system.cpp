#include "system.hpp"

#include <mpi.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace fvmg::comparison {
namespace {

double value_at(const SeparableTable& table, Index3 cell) {
  return Separable{table.factors.data(), table.terms, table.pitch}(cell);
}

Values sample(const SeparableTable& table, Box cells) {
  Values values;
  values.reserve(cells.size());
  for_each_cell(cells, [&](Index3 cell) { values.push_back(value_at(table, cell)); });
  return values;
}

}  // namespace

System::System(Problem problem, int n)
    : problem_(problem), n_(n), f_(tabulate_rhs(problem, {uniform(n)}, {})) {
  for (int axis = 0; axis < 3; ++axis) beta_[axis] = tabulate_beta(problem, {uniform(n)}, axis);
}

Box System::slab() const {
  int rank = 0, ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  return cells().with(2, n_ * rank / ranks, n_ * (rank + 1) / ranks);
}

Values System::beta(int axis, Box cells) const {
  return sample(beta_[axis], {cells.lo, cells.hi + along(axis)});
}

Values System::f(Box cells) const { return sample(f_, cells); }

// The sum over faces of beta (u - its neighbour) / h^2. Beyond a wall the neighbour is (-5 u1 + u2) / 2.
std::array<double, stencil.size()> System::row(Index3 cell) const {
  std::array<double, stencil.size()> weights{};
  for (int axis = 0; axis < 3; ++axis) {
    for (const int side : {0, 1}) {
      const int outwards = 1 + 2 * axis + side, inwards = 2 + 2 * axis - side;
      const double conductance = value_at(beta_[axis], cell + along(axis, side)) * n_ * n_;
      if (cells().contains(cell + stencil[outwards])) {
        weights[0] += conductance;
        weights[outwards] -= conductance;
      } else {
        weights[0] += 3.5 * conductance;
        weights[inwards] -= 0.5 * conductance;
      }
    }
  }
  return weights;
}

Values System::assemble(Box part, const Values& values) const {
  Values whole(cells().size());
  auto next = values.begin();
  for_each_cell(part, [&](Index3 cell) { whole[number(cell)] = *next++; });
  MPI_Allreduce(MPI_IN_PLACE, whole.data(), static_cast<int>(whole.size()), MPI_DOUBLE, MPI_SUM,
                MPI_COMM_WORLD);
  return whole;
}

double System::relative_residual(const Values& u) const {
  std::array<double, 2> largest{};  // of the residual, and of f
  for_each_cell(slab(), [&](Index3 cell) {
    const auto weights = row(cell);
    const double f = value_at(f_, cell);
    double residual = f;
    for (std::size_t entry = 0; entry < stencil.size(); ++entry) {
      if (weights[entry] != 0) residual -= weights[entry] * u[number(cell + stencil[entry])];
    }
    if (std::isnan(residual)) residual = std::numeric_limits<double>::infinity();
    largest = {std::max(largest[0], std::abs(residual)), std::max(largest[1], std::abs(f))};
  });
  MPI_Allreduce(MPI_IN_PLACE, largest.data(), 2, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return largest[0] / largest[1];
}

}  // namespace fvmg::comparison
