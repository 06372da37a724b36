// The smoothers, as sequences of sweeps. With z = (f - A u) / D, each sweep moves u some way along z.
#include <utility>

#include "solver/level.hpp"

namespace fvmg {
namespace {

// Runs `sweep`, which reads u and writes spare, so that `result` holds the new iterate and its walls.
template <class T, class Op>
void run_sweep(Level<T>& level, Op sweep, Field<T> result, bool fused = false) {
  level.with_ghosts(level.cover, fused, [&](const Parts<Patch>& parts, bool last) {
    static_cast<Smoothing<T>&>(sweep) = {{parts},
                                         level.view.matrix,
                                         level.u,
                                         level.f,
                                         level.spare,
                                         level.walls(result),
                                         level.cover.inner.parts(),
                                         last,
                                         level.wall_rows.parts(),
                                         level.wall_row_faces.parts()};
    level.run(sweep);
  });
}

// Gauss-Seidel: red, black, red, ... Where the level fuses them, two sweeps share a pass over memory.
template <class T, int Order>
void gsrb(Level<T>& level, int sweeps) {
  int done = 0;
  for (; level.plan.fused && done + 2 <= sweeps; done += 2) {
    run_sweep(level, RedBlack<T, Order>{}, level.spare, true);
    std::swap(level.u, level.spare);
  }
  for (; done < sweeps; ++done) {
    const int colour = done % 2 == 0 ? red : black;
    const Field<T> result = level.u.with(colour, level.spare);
    run_sweep(level, Sweep<T, Order>{{}, colour}, result);
    level.spare = level.spare.with(colour, std::exchange(level.u, result));
  }
}

// u += step z + momentum (u - the u before it)
template <class T, int Order>
void relax(Level<T>& level, double step, double momentum = 0) {
  run_sweep(level, Relax<T, Order>{{}, static_cast<T>(step), static_cast<T>(momentum), level.l1_divisor},
            level.spare);
  std::swap(level.u, level.spare);
}

// The polynomial of that degree which is smallest on the upper seven eighths of the spectrum of A / D.
template <class T, int Order>
void chebyshev(Level<T>& level, int degree) {
  const double centre = level.spectral_bound * 9 / 16, radius = level.spectral_bound * 7 / 16;
  relax<T, Order>(level, 1 / centre);
  double rho = radius / centre;
  for (int sweep = 1; sweep < degree; ++sweep) {
    const double previous = std::exchange(rho, 1 / (2 * centre / radius - rho));
    relax<T, Order>(level, 2 * rho / radius, rho * previous);
  }
}

template <class T, int Order>
void jacobi(Level<T>& level, int sweeps, double weight) {
  for (int sweep = 0; sweep < sweeps; ++sweep) relax<T, Order>(level, weight);
}

}  // namespace

template <class T>
void smooth(Level<T>& level, const Method& method) {
  with_order(level.order, [&](auto Order) {
    switch (method.smoother) {
      case Smoother::gsrb:
        return gsrb<T, Order()>(level, method.sweeps);
      case Smoother::chebyshev:
        return chebyshev<T, Order()>(level, method.sweeps);
      case Smoother::jacobi:
        return jacobi<T, Order()>(level, method.sweeps, 2.0 / 3);
      case Smoother::l1_jacobi:
        return jacobi<T, Order()>(level, method.sweeps, 1);
    }
  });
}

template void smooth(Level<float>&, const Method&);
template void smooth(Level<double>&, const Method&);

}  // namespace fvmg
