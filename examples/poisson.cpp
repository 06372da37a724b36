// Sets up -laplacian(u) = f on the unit cube once, solves it for three right-hand sides, and checks each
// answer. It uses a GPU if there is one.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fvmg/solver.hpp>
#include <numbers>
#include <vector>

constexpr int n = 64;

// The cell averages of sin(w x) sin(w y) sin(w z), with i fastest.
std::vector<double> wave(fvmg::Box cells, double w) {
  const auto mean = [w](int i) { return (std::cos(w * i / n) - std::cos(w * (i + 1) / n)) * n / w; };
  std::vector<double> values;
  for (int k = cells.lo.k; k < cells.hi.k; ++k) {
    for (int j = cells.lo.j; j < cells.hi.j; ++j) {
      for (int i = cells.lo.i; i < cells.hi.i; ++i) values.push_back(mean(i) * mean(j) * mean(k));
    }
  }
  return values;
}

int main() try {
  fvmg::Settings settings;  // by default order 4, with u = 0 on the walls
  settings.domain.n = {n, n, n};
  settings.method.cycle = fvmg::Cycle::v;
  settings.method.rtol = 1e-10;

  fvmg::Solver solver(settings);  // under MPI: solver(settings, MPI_Comm_c2f(communicator))
  const fvmg::Box cells = solver.local_cells();

  // beta lives on faces, so each array is one longer along its own axis.
  const auto ones = [&](int axis) {
    return std::vector((cells.extent() + fvmg::along(axis)).product(), 1.0);
  };
  solver.set_coefficients({ones(0).data(), ones(1).data(), ones(2).data()});

  for (const int mode : {1, 2, 3}) {
    const double w = mode * std::numbers::pi;
    const std::vector<double> f = wave(cells, w);
    std::vector<double> u(f.size());
    const fvmg::Result result = solver.solve(f.data(), u.data());

    double error = 0;  // the exact u is f / (3 w^2)
    for (std::size_t at = 0; at < u.size(); ++at)
      error = std::max(error, std::abs(3 * w * w * u[at] - f[at]));
    std::printf("mode %d: %d cycles, relative error %.1e\n", mode, result.iterations, error);
    if (result.status != fvmg::Status::converged || error > std::pow(w / n, 4)) return 1;
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
