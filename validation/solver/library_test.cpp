// The public Solver, as a caller sees it.
#include <cmath>
#include <limits>
#include <numeric>

#include "fvmg/solver.hpp"
#include "on_backend.hpp"

namespace fvmg {
namespace {

class LibraryFixture : public OnBackend {
 protected:
  Settings settings_of(const std::string& command) const {
    Settings settings = options_of(command).settings;
    settings.execution.backend = kind();
    return settings;
  }
  static Arrays arrays_for(const Settings& settings, unsigned seed) {
    return random_arrays(settings.domain, settings.domain.cells(), seed);
  }
  static Solution solve(Solver& solver, const Values& f) {
    Solution solution{{}, Values(f.size(), std::nan(""))};
    solution.result = solver.solve(f.data(), solution.u.data());
    return solution;
  }
};
FVMG_ON_EACH_BACKEND(Library, LibraryFixture);

TEST_P(Library, SetsUpOnceAndSolvesManyTimes) {
  const Settings settings = settings_of("--n 24x16x32 --cycle v --equation helmholtz");
  Arrays arrays = arrays_for(settings, 1);
  Solver solver(settings);
  EXPECT_EQ(solver.local_cells(), settings.domain.cells());
  solver.set_coefficients(arrays.betas(), arrays.alpha.data());
  for (const unsigned seed : {2, 3, 4}) {
    arrays.f = arrays_for(settings, seed).f;
    const Solution found = solve(solver, arrays.f);
    EXPECT_EQ(found.result.status, Status::converged);
    EXPECT_LT(relative_difference(found.u, plain_solution(settings, arrays).u), 1e-8);
  }
}

TEST_P(Library, KeepsNothingOfEarlierCoefficientsOrSolves) {
  for (const std::string& command : combinations(
           {{"--n 16 --equation helmholtz --boundary neumann,periodic,neumann --cycles 2"},
            {" --smoother chebyshev", " --smoother l1-jacobi --precision mixed", " --krylov bicgstab"}})) {
    SCOPED_TRACE(command);
    const Settings settings = settings_of(command);
    Arrays earlier = arrays_for(settings, 1);
    earlier.alpha.assign(earlier.alpha.size(), 0);  // which makes that problem singular
    earlier.f[7] = std::nan("");
    const Arrays later = arrays_for(settings, 2);

    Solver used(settings), fresh(settings);
    used.set_coefficients(earlier.betas(), earlier.alpha.data());
    EXPECT_EQ(solve(used, earlier.f).result.status, Status::stalled);
    used.set_coefficients(later.betas(), later.alpha.data());
    fresh.set_coefficients(later.betas(), later.alpha.data());
    EXPECT_EQ(relative_difference(solve(used, later.f).u, solve(fresh, later.f).u), 0);
  }
}

TEST_P(Library, TakesArraysInTheBackEndsOwnMemory) {
  Backend& backend = machine().main_backend();
  for (const std::string& command :
       combinations({{"--n 20x16x24 --box 10 --equation helmholtz"}, thresholds()})) {
    SCOPED_TRACE(command);
    const Settings settings = settings_of(command);
    const Arrays arrays = arrays_for(settings, 1);
    Solver solver(settings);
    solver.set_coefficients(arrays.betas(), arrays.alpha.data());
    const Solution from_host = solve(solver, arrays.f);

    const Array<double> beta_i(backend, arrays.beta[0]), beta_k(backend, arrays.beta[2]);
    const Array<double> alpha(backend, arrays.alpha), f(backend, arrays.f), u(backend, arrays.f.size());
    EXPECT_EQ(backend.on_device(f.data()), on_gpu());
    Solver other(settings);
    other.set_coefficients({beta_i.data(), arrays.beta[1].data(), beta_k.data()}, alpha.data());
    EXPECT_EQ(other.solve(f.data(), u.data()).history, from_host.result.history);
    Values found(arrays.f.size());
    backend.copy(found.data(), u.data(), found.size() * sizeof(double));
    backend.wait();
    EXPECT_EQ(relative_difference(found, from_host.u), 0);
  }
}

// On a GPU such an array crosses the bus in several pieces, the last of them short.
TEST_P(Library, GivesALargeArrayBackUnchanged) {
  const Settings settings = options_of("--n 256x160x128 --levels 1 --cycle v --cycles 1").settings;
  Multigrid solver(settings, machine(settings.execution));
  Values given(settings.domain.n.product()), taken(given.size());
  std::iota(given.begin(), given.end(), 1.0);
  solver.set_rhs(given.data());
  solver.get_rhs(taken.data());
  EXPECT_TRUE(taken == given);
}

TEST_P(Library, IgnoresTheMeanOfASingularProblem) {
  const Settings settings = settings_of("--n 16 --cycle v --boundary periodic,neumann,neumann");
  Arrays arrays = arrays_for(settings, 1);
  Solver solver(settings);
  solver.set_coefficients(arrays.betas());
  const Solution without = solve(solver, without_mean(arrays.f));
  for (double& value : arrays.f) value += 3;
  const Solution with = solve(solver, arrays.f);
  EXPECT_EQ(with.result.status, Status::converged);
  EXPECT_LT(relative_difference(with.u, without.u), 1e-9);
  EXPECT_LT(relative_difference(with.u, without_mean(with.u)), 1e-13);
}

TEST_P(Library, SolvesAZeroRightHandSide) {
  for (const std::string& method : Texts{"--cycle v", "--rtol 1e-8", "--krylov cg", "--krylov bicgstab"}) {
    const Settings settings = settings_of("--n 8 " + method);
    const Values zero(settings.domain.n.product());
    Solver solver(settings);
    solver.set_coefficients(arrays_for(settings, 1).betas());
    const Solution found = solve(solver, zero);
    EXPECT_EQ(found.result.status, Status::converged) << method;
    EXPECT_TRUE(found.u == zero) << method;
  }
}

// No test inside the solver may be absolute.
TEST_P(Library, SolvesARightHandSideOfAnyScale) {
  for (const std::string& method : Texts{"--cycle v", "--krylov cg", "--krylov bicgstab"}) {
    const Settings settings = settings_of("--n 16 " + method);
    const Arrays arrays = arrays_for(settings, 1);
    Solver solver(settings);
    solver.set_coefficients(arrays.betas());
    const Result unscaled = solve(solver, arrays.f).result;
    for (const double scale : {0x1p-200, 0x1p200}) {
      Values f = arrays.f;
      for (double& value : f) value *= scale;
      const Result scaled = solve(solver, f).result;
      EXPECT_EQ(scaled.status, Status::converged) << method;
      EXPECT_EQ(scaled.residual, scale * unscaled.residual) << method;
    }
  }
}

TEST_P(Library, MovesAndSolvesInPlace) {
  const Settings settings = settings_of("--n 16");
  Arrays arrays = arrays_for(settings, 1);
  Solver first(settings);
  first.set_coefficients(arrays.betas());
  const Solution expected = solve(first, arrays.f);
  Solver second(settings_of("--n 8"));
  second = std::move(first);
  second.solve(arrays.f.data(), arrays.f.data());
  EXPECT_EQ(relative_difference(arrays.f, expected.u), 0);
}

TEST_P(Library, RefusesUnusableCoefficientsWithTheReason) {
  const Settings settings = settings_of("--n 16 --box 8 --equation helmholtz");
  const Arrays sound = arrays_for(settings, 1);
  Solver solver(settings);
  const auto refusal = [&](const std::function<void(Arrays&)>& spoil) {
    Arrays arrays = sound;
    spoil(arrays);
    return refusal_of([&] { solver.set_coefficients(arrays.betas(), arrays.alpha.data()); });
  };
  constexpr double infinity = std::numeric_limits<double>::infinity();
  for (const double value : {0.0, -1.0, infinity, std::nan("")}) {
    for (int axis = 0; axis < 3; ++axis) {
      EXPECT_TRUE(
          mentions(refusal([&](Arrays& bad) { bad.beta[axis].front() = value; }), "beta must be positive"));
      EXPECT_TRUE(
          mentions(refusal([&](Arrays& bad) { bad.beta[axis].back() = value; }), "beta must be positive"));
    }
    if (value == 0) continue;
    EXPECT_TRUE(mentions(refusal([&](Arrays& bad) { bad.alpha[1234] = value; }), "alpha must be finite"));
  }
  // Extrapolated beyond the wall, a thin layer gives a hugely negative beta.
  const auto thin_layer = [&](Arrays& bad) {
    bad.beta[0] =
        tabulate(faces_of(settings.domain.cells(), 0), [](Index3 face) { return face.j == 2 ? 1e4 : 1; });
  };
  EXPECT_TRUE(mentions(refusal(thin_layer), "diagonal"));

  EXPECT_TRUE(mentions(refusal_of([&] { solve(solver, sound.f); }), "set_coefficients"));
  EXPECT_EQ(refusal([](Arrays&) {}), "");
  EXPECT_LT(relative_difference(solve(solver, sound.f).u, plain_solution(settings, sound).u), 1e-11);
}

TEST_P(Library, ThrowsOnMisuseAndPrintsNothing) {
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const Settings settings = settings_of("--n 8 --equation helmholtz");
  Arrays arrays = arrays_for(settings, 1);
  Solver solver(settings);
  const Texts refusals{refusal_of([&] { solve(solver, arrays.f); }),
                       refusal_of([&] { solver.set_coefficients(arrays.betas()); }),
                       refusal_of([&] { solver.set_coefficients({}, arrays.alpha.data()); }),
                       refusal_of([&] { solver.set_coefficients(arrays.betas(), arrays.alpha.data()); }),
                       refusal_of([&] { solver.solve(nullptr, arrays.f.data()); }),
                       refusal_of([&] { solver.solve(arrays.f.data(), nullptr); })};
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
  EXPECT_TRUE(mentions(refusals[0], "set_coefficients"));
  EXPECT_EQ(refusals[3], "");
  for (const int with_null : {1, 2, 4, 5}) EXPECT_TRUE(mentions(refusals[with_null], "null")) << with_null;
}

TEST_P(Library, RefusesBadSettingsByName) {
  const std::vector<std::pair<std::string, std::function<void(Settings&)>>> faults{
      {"n must be", [](Settings& bad) { bad.domain.n = {}; }},
      {"nearest sizes", [](Settings& bad) { bad.domain.n = uniform(430); }},
      {"both faces", [](Settings& bad) { bad.domain.boundary[1][1] = Boundary::periodic; }},
      {"order", [](Settings& bad) { bad.method.order = 3; }},
      {"sweeps", [](Settings& bad) { bad.method.sweeps = 0; }},
      {"levels", [](Settings& bad) { bad.method.levels = 0; }},
      {"cycles", [](Settings& bad) { bad.method.cycles = 0; }},
      {"rtol", [](Settings& bad) { bad.method.rtol = std::nan(""); }},
      {"equation", [](Settings& bad) { bad.equation.a = -1; }},
      {"equation", [](Settings& bad) { bad.equation.b = 0; }},
      {"box", [](Settings& bad) { bad.execution.box = 4; }},
      {"tile", [](Settings& bad) { bad.execution.tile = "round"; }}};
  for (const auto& [reason, spoil] : faults) {
    Settings settings = settings_of("--n 16");
    spoil(settings);
    EXPECT_TRUE(mentions(refusal_of([&] { const Solver solver(settings); }), reason));
  }
}

}  // namespace
}  // namespace fvmg
