// The linear system that every solver is given: order 2, Poisson, with Dirichlet walls.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "numerics/problem.hpp"

namespace fvmg::comparison {

using Values = std::vector<double>;

// Calls visit(cell), with i fastest.
template <class Visit>
void for_each_cell(Box cells, Visit visit) {
  for (int k = cells.lo.k; k < cells.hi.k; ++k) {
    for (int j = cells.lo.j; j < cells.hi.j; ++j) {
      for (int i = cells.lo.i; i < cells.hi.i; ++i) visit(Index3{i, j, k});
    }
  }
}

// The steps from a cell to the columns of its row.
constexpr std::array<Index3, 7> stencil{
    {{0, 0, 0}, {-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}}};

class System {
 public:
  System(Problem problem, int n);

  int n() const { return n_; }
  Box cells() const { return {{}, uniform(n_)}; }
  // The planes of this rank, in the peers' decomposition.
  Box slab() const;
  std::int64_t number(Index3 cell) const { return cell.i + n_ * (cell.j + std::int64_t{n_} * cell.k); }
  System coarsened() const { return {problem_, n_ / 2}; }

  Values beta(int axis, Box cells) const;
  Values f(Box cells) const;
  // Written from the definition and with none of fvmg's kernels. Zero for a column beyond a wall.
  std::array<double, stencil.size()> row(Index3 cell) const;

  // Collective. The whole of a vector, from each rank's part.
  Values assemble(Box part, const Values& values) const;
  // Collective. max|f - A u| / max|f|, for a whole u; infinite if it is not a number.
  double relative_residual(const Values& u) const;

 private:
  Problem problem_;
  int n_;
  std::array<SeparableTable, 3> beta_;
  SeparableTable f_;
};

}  // namespace fvmg::comparison
