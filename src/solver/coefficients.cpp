#include "solver/coefficients.hpp"

#include <limits>
#include <string>

namespace fvmg {
namespace {

constexpr double least_positive = std::numeric_limits<double>::min();

// Refuses on all ranks if any holds a value below `least`, or one that is not finite.
void require_at_least(Level<double>& level, Field<double> x, Index3 faces, double least,
                      const Communicator& ranks, const std::string& otherwise) {
  level.run(AnyOutOfRange{{level.view.boxes, faces}, x, least});
  if (ranks.max(level.reduced_here(Slot::scratch)) != 0) throw InputError(otherwise);
}

// With beta zero along a Neumann wall, every term of the flux through it vanishes. Ghosts alone would let
// the tangential term of order 4 leak.
void close_neumann_walls(Level<double>& level) {
  const Domain& domain = level.layout.domain();
  for (const WallFace& wall : level.layout.wall_faces()) {
    if (domain.boundary[wall.axis][wall.side] != Boundary::neumann) continue;
    const Box faces = wall.cells.shifted(along(wall.axis, wall.side == 0 ? 1 : 0));
    const Parts<Patch> one_patch{nullptr, 1, faces.extent(), {faces, faces, wall.place, {}}};
    level.run(Sample<Separable>{{one_patch, {}}, level.view.matrix.beta(wall.axis), {}});
  }
}

void fill_coefficient_ghosts(Level<double>& level) {
  const Operator<double>& matrix = level.view.matrix;
  const FillWalls<double> walls = level.walls({});
  for (int axis = 0; axis < 3; ++axis) {
    level.exchange_deep(matrix.beta(axis));
    if (level.order == 4)
      level.run(ExtrapolateBeta{walls.parts, matrix.beta(axis), axis, walls.n, walls.inside});
  }
  if (matrix.mass) level.exchange(matrix.mass);
}

template <class T>
void weigh_walls(Level<T>& level) {
  const Operator<T>& matrix = level.view.matrix;
  const PartTable<Patch> shell(level.backend,
                               level.layout.shell(matrix.shell.regular, level.plan.fused ? 1 : 0));
  const Array<T> shares(level.backend, tabulate_shares<T>(level.layout.domain(), level.order));
  with_order(level.order, [&](auto Order) {
    level.run(WeighWalls<T, Order()>{{shell.parts(), {}}, matrix, {shares.data()}, level.walls({}).formulas});
  });
}

// Only some levels keep the result, but every level must have one.
void invert_diagonal(Level<double>& level, const Communicator& ranks) {
  const Field<double> inverse = level.view.inverse_diagonal ? level.view.inverse_diagonal : level.spare;
  with_order(level.order, [&](auto Order) {
    level.run(InvertDiagonal<Order()>{{level.view.boxes, {}}, level.view.matrix, inverse});
  });
  require_at_least(level, inverse, {}, least_positive, ranks,
                   "the coefficients make the diagonal zero or negative on the level " +
                       std::to_string(level.layout.domain().n.i) +
                       " cells wide: beta changes too sharply near a wall for this order");
}

void bound_spectrum(Level<double>& level) {
  level.spectral_bound = with_order(level.order, [&](auto Order) {
    return level.reduce(BoundSpectrum<Order()>{
        {level.view.boxes, {}}, level.view.matrix, level.wall_map(Order()), level.l1_divisor});
  });
  if (level.l1_divisor) level.exchange(level.l1_divisor);
}

template <class T>
void assemble(Level<T>& level) {
  if (!level.plan.assembled) return;
  with_order(level.order, [&](auto Order) {
    level.run(Assemble<T, Order()>{{level.view.boxes, {}},
                                   level.view.matrix,
                                   level.wall_map(Order()),
                                   level.plan.bottom ? Field<T>{} : level.l1_divisor,
                                   level.view.rows});
  });
}

void round_matrix(Level<double>& level, Level<float>& low) {
  const auto round = [&](Field<double> from, Field<float> to) {
    if (from) low.run(Combine<float, double>{{low.storage.parts()}, to, 1, from});
  };
  for (int axis = 0; axis < 3; ++axis) round(level.view.matrix.beta(axis), low.view.matrix.beta(axis));
  round(level.view.matrix.mass, low.view.matrix.mass);
  round(level.view.inverse_diagonal, low.view.inverse_diagonal);
  round(level.l1_divisor, low.l1_divisor);
  weigh_walls(low);
  assemble(low);
  low.spectral_bound = level.spectral_bound;
  low.view.singular = level.view.singular;
}

bool is_singular(Level<double>& finest, const Communicator& ranks) {
  if (has_dirichlet_wall(finest.layout.domain())) return false;
  const Field<double> mass = finest.view.matrix.mass;
  return !mass || ranks.max(finest.reduce(MaxNorm<double>{{finest.view.boxes}, mass})) == 0;
}

}  // namespace

void build_matrices(Cycles& cycles, const Communicator& ranks) {
  Hierarchy<double>& grids = cycles.full;
  Level<double>& finest = grids.levels.front();
  for (int axis = 0; axis < 3; ++axis) {
    require_at_least(finest, finest.view.matrix.beta(axis), along(axis), least_positive, ranks,
                     "beta must be positive and finite on every face");
  }
  const bool helmholtz = static_cast<bool>(finest.view.matrix.mass);
  if (helmholtz) {
    require_at_least(finest, finest.view.matrix.mass, {}, 0, ranks, "alpha must be finite and not negative");
  }
  close_neumann_walls(finest);
  const bool singular = is_singular(finest, ranks);
  const Smoother smoother = cycles.method.smoother;

  for (int depth = 0; depth <= grids.coarsest(); ++depth) {
    Level<double>& level = grids.levels[depth];
    if (depth > 0) {
      Transfer<double>& transfer = grids.transfers[depth - 1];
      for (int axis = 0; axis < 3; ++axis) transfer.restrict_beta(axis);
      if (helmholtz) transfer.restrict(grids.levels[depth - 1].view.matrix.mass, level.view.matrix.mass);
    }
    level.view.singular = singular;
    fill_coefficient_ghosts(level);
    weigh_walls(level);
    invert_diagonal(level, ranks);
    if (smoother == Smoother::chebyshev || smoother == Smoother::l1_jacobi) bound_spectrum(level);
    assemble(level);
    if (cycles.rounded) round_matrix(level, cycles.rounded->levels[depth]);
    level.backend.wait();  // kernels may read a matrix before earlier kernels have ended
  }
}

}  // namespace fvmg
