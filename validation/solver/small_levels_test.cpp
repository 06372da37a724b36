// A GPU's ways with small levels against the plain one, at the sizes where it changes from one to the next.
#include "cpu/cpu_backend.hpp"
#include "on_backend.hpp"

namespace fvmg {
namespace {

const Texts boundaries{" --boundary neumann,dirichlet,dirichlet,neumann,neumann,dirichlet",
                       " --boundary periodic,dirichlet,neumann", " --boundary periodic"};

LevelPlan finest_on_gpu(const std::string& command) {
  return plan_levels(options_of(command).settings, 1, true).front();
}

// With a second CPU as the device, the plan is a GPU's, and its operations run in their plain forms.
TEST(AssembledRows, GiveTheSolutionOfTheStencil) {
  Machine machine;
  machine.host = open_cpu(1);
  machine.device = open_cpu(1);
  unsigned seed = 0;
  for (const std::string& command : combinations(
           {{"--n 4x4x8", "--n 12x6x10", "--n 16x8x8 --equation helmholtz", "--n 8 --precision mixed"},
            boundaries,
            orders,
            smoothers,
            {" --sweeps 9"}})) {
    SCOPED_TRACE(command);
    const Settings settings = comparable_settings(command);
    const Arrays arrays = random_arrays(settings.domain, settings.domain.cells(), ++seed);
    Multigrid solver(settings, machine);
    ASSERT_TRUE(solver.plan().front().assembled);
    EXPECT_LT(relative_difference(solve_arrays(solver, arrays).u, plain_solution(settings, arrays).u),
              rounding_allowance(settings));
  }
}

FVMG_ON_EACH_BACKEND(SmallLevels, OnBackend);

// One wavefront, one block, a cluster, the largest cluster, and a kernel for each sweep.
TEST_P(SmallLevels, SmoothersOnAssembledRows) {
  unsigned seed = 100;
  for (const std::string& command : combinations({{"--levels 1 --cycle v --cycles 1 --n "},
                                                  {"4x4x2", "8x8x4", "10x6x6", "16x16x8", "14x14x12"},
                                                  {" --sweeps 1", " --sweeps 9"},
                                                  {" --smoother gsrb", " --smoother chebyshev"},
                                                  orders})) {
    ASSERT_TRUE(finest_on_gpu(command).assembled) << command;
    ++seed;
    expect_plain_solution(command + boundaries[seed % boundaries.size()], {""}, seed);
  }
}

TEST_P(SmallLevels, BottomsOfEverySize) {
  unsigned seed = 200;
  for (const std::string& command : combinations(
           {{"--n "}, {"3", "5", "7", "11", "13", "2x3x341", "31x33x31", "22 --precision mixed"}, orders})) {
    ++seed;
    expect_plain_solution(command + boundaries[seed % boundaries.size()], {""}, seed);
  }
}

// Each width leaves two cells for the last brick, or just enough.
TEST_P(SmallLevels, BricksAtWalls) {
  unsigned seed = 300;
  for (const std::string& command : combinations(
           {{"--levels 1 --cycle v --cycles 1 --sweeps 3 --n 66x30x26", "--sweeps 2 --n 68x16x20 --box 34",
             "--sweeps 2 --n 32x16x16 --box 8 --precision mixed"},
            orders,
            smoothers})) {
    ASSERT_TRUE(finest_on_gpu(command).bricks) << command;
    ++seed;
    expect_plain_solution(command + boundaries[seed % boundaries.size()], {""}, seed);
  }
}

// For a memory or race checker, like Sanitize.
FVMG_ON_EACH_BACKEND(SanitizeSmallLevels, OnBackend);

TEST_P(SanitizeSmallLevels, TeamsAndBricks) {
  for (const std::string& command :
       Texts{"--n 16", "--n 14", "--n 13", "--n 20x16x8 --box 10", "--n 16x8x8 --box 8 --smoother jacobi"}) {
    expect_plain_solution(command + " --sweeps 2", {""}, 1);
  }
}

}  // namespace
}  // namespace fvmg
