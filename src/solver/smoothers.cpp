// The smoothers, as sequences of sweeps. With z = (f - A u) / D, each sweep moves u some way along z.
#include <utility>

#include "solver/level.hpp"

namespace fvmg {
namespace {

constexpr int colour_of_sweep(int index) { return index % 2 == 0 ? red : black; }

// Runs `sweep`, which reads u and writes spare, so that `result` holds the new iterate and its walls.
template <class T, class Op>
void run_sweep(Level<T>& level, Op sweep, Field<T> result, Ghosts ghosts = Ghosts::for_one_sweep) {
  level.with_ghosts(level.cover, ghosts, [&](const Parts<Patch>& parts, bool last) {
    static_cast<Smoothing<T>&>(sweep) = {{parts},
                                         level.view.matrix,
                                         level.u,
                                         level.f,
                                         level.spare,
                                         level.walls(result),
                                         level.cover.inner.parts(),
                                         last,
                                         level.wall_rows.parts(),
                                         level.wall_row_faces.parts(),
                                         level.view.inverse_diagonal};
    level.run(sweep);
  });
}

// u += step z + momentum (u - the u before it)
template <class T>
using Factors = typename RelaxTwice<T>::Factors;

// On an assembled level, sweeps go to the back end several at a time. Takes their factors from next().
template <class T, class Next>
void sweep_rows(Level<T>& level, int sweeps, bool by_colour, Next next) {
  for (int done = 0; done < sweeps;) {
    SparseSweeps<T> batch{level.view.boxes, level.view.rows, level.f};
    for (; done < sweeps && batch.count < batch.most; ++done) {
      const auto [step, momentum] = next();
      const int colour = by_colour ? colour_of_sweep(done) : both_colours;
      batch.sweeps[batch.count++] = {level.u, level.spare, colour, step, momentum};
      if (colour != black) std::swap(level.u.reds, level.spare.reds);
      if (colour != red) std::swap(level.u.blacks, level.spare.blacks);
    }
    level.run(batch);
  }
}

// Gauss-Seidel: red, black, red, ... Where the level fuses them, two sweeps share a pass over memory.
template <class T, int Order>
void gsrb(Level<T>& level, int sweeps) {
  if (level.plan.assembled) return sweep_rows(level, sweeps, true, [] { return Factors<T>{}; });
  int done = 0;
  for (; level.plan.fused && done + 2 <= sweeps; done += 2) {
    run_sweep(level, RedBlack<T, Order>{{}, level.handover(), done / 2, sweeps / 2}, level.spare,
              Ghosts::for_two);
    std::swap(level.u, level.spare);
    level.handed_over(level.u);
  }
  for (; done < sweeps; ++done) {
    const int colour = colour_of_sweep(done);
    const Field<T> result = level.u.with(colour, level.spare);
    run_sweep(level, Sweep<T, Order>{{}, colour}, result);
    level.spare = level.spare.with(colour, std::exchange(level.u, result));
  }
}

// Takes the factors of each sweep from next().
template <class T, int Order, class Next>
void relax(Level<T>& level, int sweeps, Next next) {
  if (level.plan.assembled) return sweep_rows(level, sweeps, false, next);
  int done = 0;
  for (; level.plan.fused && done + 2 <= sweeps; done += 2) {
    const RelaxTwice<T> pass{
        {}, next(), next(), level.l1_divisor, level.before, done + 2 < sweeps ? level.between : Field<T>{}};
    if (pass.first.momentum != 0) level.exchange(level.before);
    run_sweep(level, pass, level.spare, Ghosts::for_two);
    std::swap(level.u, level.spare);
    std::swap(level.before, level.between);
  }
  // A single sweep finds the iterate before u where it is about to write.
  if (done < sweeps && level.before) std::swap(level.before, level.spare);
  for (; done < sweeps; ++done) {
    const auto [step, momentum] = next();
    run_sweep(level, Relax<T, Order>{{}, step, momentum, level.l1_divisor}, level.spare);
    std::swap(level.u, level.spare);
  }
}

// The sweeps make up the polynomial that is smallest on the upper seven eighths of the spectrum of A / D.
template <class T>
auto chebyshev(double spectral_bound) {
  const double centre = spectral_bound * 9 / 16, radius = spectral_bound * 7 / 16;
  return [=, rho = 0.0]() mutable {
    if (rho == 0) {
      rho = radius / centre;
      return Factors<T>{static_cast<T>(1 / centre)};
    }
    const double previous = std::exchange(rho, 1 / (2 * centre / radius - rho));
    return Factors<T>{static_cast<T>(2 * rho / radius), static_cast<T>(rho * previous)};
  };
}

template <class T>
auto jacobi(double weight) {
  return [=] { return Factors<T>{static_cast<T>(weight)}; };
}

}  // namespace

template <class T>
void smooth(Level<T>& level, const Method& method) {
  with_order(level.order, [&](auto Order) {
    switch (method.smoother) {
      case Smoother::gsrb:
        return gsrb<T, Order()>(level, method.sweeps);
      case Smoother::chebyshev:
        return relax<T, Order()>(level, method.sweeps, chebyshev<T>(level.spectral_bound));
      case Smoother::jacobi:
        return relax<T, Order()>(level, method.sweeps, jacobi<T>(2.0 / 3));
      case Smoother::l1_jacobi:
        return relax<T, Order()>(level, method.sweeps, jacobi<T>(1));
    }
  });
}

template void smooth(Level<float>&, const Method&);
template void smooth(Level<double>&, const Method&);

}  // namespace fvmg
