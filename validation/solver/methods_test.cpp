// Every method converges where it should, and stops where it cannot.
#include <algorithm>
#include <cmath>

#include "on_backend.hpp"

namespace fvmg {
namespace {

class MethodFixture : public OnBackend {
 protected:
  // Returns the iterations taken. The residual is checked afresh, as a method's own can drift.
  int expect_convergence(const std::string& command, int most_iterations) {
    SCOPED_TRACE(command);
    const Options options = options_of(command);
    Multigrid solver(options.settings, machine(options.settings.execution));
    solver.set_problem(options.problem);
    solver.poison();
    const Result result = solver.solve();
    EXPECT_EQ(result.status, Status::converged);
    EXPECT_LE(result.iterations, most_iterations);
    EXPECT_EQ(std::ssize(result.history), result.iterations);
    const double rtol = options.settings.method.rtol.value();
    EXPECT_LT(result.residual, rtol * result.rhs_norm);
    EXPECT_NEAR(solver.plain_residual(), result.residual, 0.1 * rtol * result.rhs_norm);
    return result.iterations;
  }
};
FVMG_ON_EACH_BACKEND(Methods, MethodFixture);

TEST_P(Methods, SingularProblemsConvergeWithEverySmoother) {
  for (const std::string& command : combinations({{"--cycle v --problem exact"},
                                                  {" --n 16", " --n 24", " --n 32"},
                                                  {" --boundary periodic", " --boundary neumann"},
                                                  orders,
                                                  smoothers})) {
    expect_convergence(command + next_variant(), 20);
  }
}

TEST_P(Methods, EveryCycleConvergesAloneAndAsAPreconditioner) {
  for (const std::string& command : combinations({{"--n 32 --rtol 1e-10"},
                                                  {" --cycle f", " --cycle v", " --cycle w"},
                                                  {"", " --krylov cg", " --krylov bicgstab"},
                                                  {" --order 2 --boundary neumann", " --order 4"}})) {
    expect_convergence(command + next_variant(), 12);
  }
}

TEST_P(Methods, AWCycleGainsMoreThanAVCycle) {
  const std::string common = "--n 32 --order 2 --problem exact --sweeps 2 --cycles 2";
  EXPECT_LT(solved(common + " --cycle w").residual, solved(common + " --cycle v").residual);
}

TEST_P(Methods, KrylovMethodsSpeedUpAWeakCycle) {
  for (const std::string& command :
       combinations({{"--n 32 --cycle v --smoother l1-jacobi --sweeps 2"}, orders})) {
    const int alone = expect_convergence(command, 60);
    expect_convergence(command + " --krylov cg", alone - 1);
    expect_convergence(command + " --krylov bicgstab", alone / 2);
  }
}

TEST_P(Methods, FewLevelsConverge) {
  for (const std::string& command : combinations(
           {{"--n 32 --cycle v"}, {" --levels 2", " --levels 3"}, {"", " --boundary periodic --box 8"}})) {
    expect_convergence(command + next_variant(), 12);
  }
}

TEST_P(Methods, ABottomTooLargeForOneBoxConverges) {
  const std::string command = "--n 72x64x64 --box 24 --order 2 --cycle v --levels 2 --rtol 1e-6";
  const LevelPlan bottom = plan_levels(options_of(command).settings, 1, on_gpu()).back();
  EXPECT_GT(bottom.decomposition.domain().n.product(), max_bottom_cells);
  EXPECT_GT(bottom.decomposition.boxes(0).count(), 1);
  expect_convergence(command, 8);
}

TEST_P(Methods, OneLevelOnlySmoothsAndStillPreconditions) {
  const std::string command =
      "--n 16 --order 2 --levels 1 --cycle v --problem exact --boundary neumann,periodic,dirichlet";
  const int alone = expect_convergence(command + " --max-iterations 1000", 1000);
  EXPECT_GT(alone, 30);
  expect_convergence(command + " --krylov bicgstab", alone / 2);
}

TEST_P(Methods, AFixedCountRunsExactlyThatMany) {
  for (const std::string& command : combinations(
           {{"--n 16 --cycles 3"}, {" --cycle f", " --cycle v", " --krylov cg", " --krylov bicgstab"}})) {
    SCOPED_TRACE(command);
    const Result result = solved(command);
    EXPECT_EQ(result.status, Status::completed);
    EXPECT_EQ(result.iterations, 3);
    EXPECT_TRUE(std::ranges::is_sorted(result.history, std::greater()));
    EXPECT_EQ(result.residual, result.history.back());
  }
}

TEST_P(Methods, AnUnreachableToleranceStallsSoonAndSaysHowFarItGot) {
  for (const std::string& command : combinations({{"--n 16 --rtol 1e-30 --max-iterations 1000"},
                                                  {" --cycle f", " --cycle v", " --cycle v --precision mixed",
                                                   " --krylov cg", " --krylov bicgstab"},
                                                  {"", " --boundary periodic"}})) {
    SCOPED_TRACE(command);
    const Result result = solved(command);
    EXPECT_EQ(result.status, Status::stalled);
    EXPECT_LT(result.iterations, 50);
    EXPECT_LT(result.residual, 1e-12 * result.rhs_norm);
  }
}

TEST_P(Methods, TheLimitOnIterationsIsAStall) {
  const Result result = solved("--n 16 --cycle v --max-iterations 2");
  EXPECT_EQ(result.status, Status::stalled);
  EXPECT_EQ(result.iterations, 2);
}

TEST_P(Methods, MixedPrecisionReachesTheSameTolerances) {
  for (const std::string& command : combinations(
           {{"--n 32 --rtol 1e-11"},
            {" --cycle v", " --cycle f --order 2", " --cycle w --smoother chebyshev --equation helmholtz",
             " --krylov cg --smoother l1-jacobi", " --krylov bicgstab --order 2"},
            {"", " --boundary neumann"}})) {
    const int in_double = expect_convergence(command, 20);
    expect_convergence(command + " --precision mixed" + next_variant(), in_double + 1);
  }
}

TEST_P(Methods, MixedPrecisionHasTheRichardsonErrorOfDouble) {
  for (const int order : {2, 4}) {
    const std::string command = "--n 64 --precision mixed --order " + std::to_string(order) + next_variant();
    const double in_double = known_row(64, order, Smoother::gsrb).richardson_error;
    const double mixed = measured(command).richardson_error().value();
    EXPECT_NEAR(mixed, in_double, 0.01 * in_double) << command;
    EXPECT_GT(std::abs(mixed - in_double), 1e-12 * in_double) << "floats were not used: " << command;
  }
}

TEST_P(Methods, TheJumpProblemNeedsAKrylovMethod) {
  const std::string command = "--n 64 --problem jump --order 2 --cycle v --rtol 1e-8";
  expect_convergence(command + " --krylov bicgstab", 12);
  expect_convergence(command + " --krylov cg", 30);
  EXPECT_EQ(solved(command + " --max-iterations 30").status, Status::stalled);
}

}  // namespace
}  // namespace fvmg
