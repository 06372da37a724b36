// Tuned kernels against plain ones, on random data and at sizes that fit no vector or tile.
#include "on_backend.hpp"

namespace fvmg {
namespace {

class KernelFixture : public OnBackend {
 protected:
  // Every tile shape, and on a GPU also its plain kernels and its own choice of kernels.
  Texts all_kernels() {
    Texts variants = tiles();
    if (on_gpu()) variants.insert(variants.end(), {"", " --kernels plain"});
    return variants;
  }
};
FVMG_ON_EACH_BACKEND(TunedAgainstPlain, KernelFixture);

const std::string walls_of_both_kinds = " --boundary neumann,dirichlet,dirichlet,neumann,neumann,dirichlet";

// With one level a cycle only smooths, so no coarse correction can hide what a sweep did.
TEST_P(TunedAgainstPlain, SmoothersOnRowsJustLongerThanATile) {
  unsigned seed = 0;
  for (const std::string& command : combinations(
           {{"--n 66x18x10" + walls_of_both_kinds, "--n 130x10x12 --boundary periodic,dirichlet,periodic"},
            orders,
            smoothers,
            {" --levels 1 --cycle v --cycles 1 --sweeps 3"}})) {
    expect_plain_solution(command, all_kernels(), ++seed);
  }
}

// On any card, some of these columns march whole and the rest are cut into pieces.
TEST_P(TunedAgainstPlain, MoreColumnsThanRunAtOnce) {
  unsigned seed = 50;
  for (const std::string& command :
       combinations({{"--n 8x2560x12 --levels 1 --cycle v --cycles 1 --sweeps 2"},
                     orders,
                     {" --smoother gsrb", " --smoother chebyshev"}})) {
    expect_plain_solution(command, tiles(), ++seed);
  }
}

TEST_P(TunedAgainstPlain, BoxesThatHandOverTheEndsOfTheirRows) {
  unsigned seed = 70;
  for (const std::string& command :
       combinations({{"--n 48x48x48", "--n 32x16x32 --boundary periodic",
                      "--n 48x32x16 --boundary neumann,periodic,periodic"},
                     {" --levels 1 --cycle v --cycles 1 --sweeps 7", " --precision mixed"}})) {
    expect_plain_solution(command, combinations({{" --box 16"}, tiles()}), ++seed);
  }
}

// A CPU cuts the first into blocks along j and k, and on up to five threads prefetches on it. The second has
// several strips in a row, whatever the width of a vector.
TEST_P(TunedAgainstPlain, LevelsOfSeveralBlocksAndStrips) {
  unsigned seed = 50;
  for (const std::string& command :
       combinations({{"--n 400x24x72", "--n 1552x16x8"},
                     {" --cycle v --cycles 1 --sweeps 3"},
                     {walls_of_both_kinds, " --boundary periodic --equation helmholtz"},
                     {"", " --order 2", " --smoother chebyshev --precision mixed"}})) {
    expect_plain_solution(command, {next_variant()}, ++seed);
  }
}

TEST_P(TunedAgainstPlain, NarrowAxesAndOddBottoms) {
  unsigned seed = 100;
  for (const std::string& command : combinations({{"--n "},
                                                  {"2", "3", "2x16x16", "16x2x16", "16x16x3", "4x8x6",
                                                   "6x12x12", "20x28x44", "22", "66x10x14", "130x12x8"},
                                                  orders,
                                                  {walls_of_both_kinds, " --boundary periodic"}})) {
    expect_plain_solution(command, {next_variant()}, ++seed);
  }
}

TEST_P(TunedAgainstPlain, AnyCountOfSweeps) {
  unsigned seed = 200;
  for (const std::string& command :
       combinations({{"--n 16 --boundary dirichlet,periodic,neumann"},
                     {" --smoother gsrb", " --smoother chebyshev"},
                     {" --sweeps 1", " --sweeps 2", " --sweeps 5", " --sweeps 7"}})) {
    expect_plain_solution(command, {next_variant(), " --box 8" + next_variant()}, ++seed);
  }
}

TEST_P(TunedAgainstPlain, MixedPrecision) {
  unsigned seed = 300;
  for (const std::string& command :
       combinations({{"--precision mixed --sweeps 3"},
                     {" --n 132x12x20" + walls_of_both_kinds, " --n 40x24x16 --box 12 --boundary periodic"},
                     orders,
                     {" --smoother gsrb", " --smoother l1-jacobi"}})) {
    expect_plain_solution(command, all_kernels(), ++seed);
  }
}

TEST_P(TunedAgainstPlain, RandomCases) {
  for (unsigned seed = 400; seed < 460; ++seed) {
    Dice dice(seed);
    std::string command = "--n " + dice.one_of({"8", "12", "16", "24", "34", "40", "64", "68", "72", "136"});
    for (int axis = 1; axis < 3; ++axis)
      command += "x" + dice.one_of({"4", "8", "10", "12", "16", "24", "36"});
    command += dice.method_and_boundaries();
    command += dice.one_of({"", " --equation helmholtz"});
    const std::string box = " --box " + std::to_string(dice.between(8, 34));
    expect_plain_solution(command, {next_variant(), box + next_variant()}, seed);
  }
}

FVMG_ON_EACH_BACKEND(Repeatability, OnBackend);

// At order 4 a cell reads others of its own colour, so a careless sweep is a race.
TEST_P(Repeatability, EverySolveGivesTheSameBits) {
  for (const std::string& command :
       combinations({{"--n 72x40x32",
                      "--n 32 --box 16 --boundary periodic --krylov bicgstab --cycles 2 --precision mixed",
                      "--n 44 --smoother chebyshev --sweeps 3"},
                     tiles_and_thresholds()})) {
    SCOPED_TRACE(command);
    const Settings settings = options_of(command).settings;
    const Arrays arrays = random_arrays(settings.domain, settings.domain.cells(), 1);
    Multigrid solver(settings, machine(settings.execution));
    const Solution first = solve_arrays(solver, arrays);
    Values u(first.u.size());
    for (int again = 0; again < 3; ++again) {
      EXPECT_EQ(solver.solve().history, first.result.history);
      solver.get_solution(u.data());
      EXPECT_TRUE(u == first.u);
    }
  }
}

// Every kind of kernel in few launches, for a memory or race checker: --gtest_filter='Sanitize*/gpu'
FVMG_ON_EACH_BACKEND(Sanitize, OnBackend);

TEST_P(Sanitize, EachTile) {
  for (const std::string& order : orders) {
    expect_plain_solution("--n 72x20x16 --sweeps 2" + walls_of_both_kinds + order, tiles(), 1);
  }
  expect_plain_solution("--n 24x16x16 --sweeps 2 --precision mixed", tiles(), 2);
}

TEST_P(Sanitize, EachSmoother) {
  for (const std::string& command :
       combinations({{"--n 16 --sweeps 3 --equation helmholtz"}, smoothers, orders})) {
    expect_plain_solution(command, {tiles().front()}, 3);
  }
  expect_plain_solution("--n 16 --sweeps 2 --smoother chebyshev --precision mixed", {tiles().back()}, 4);
}

TEST_P(Sanitize, Boxes) {
  expect_plain_solution("--n 24x20x16 --sweeps 2 --box 10 --boundary periodic,neumann,dirichlet",
                        {tiles().back(), ""}, 5);
}

TEST_P(Sanitize, PlainKernels) {
  for (const std::string& order : orders) {
    expect_plain_solution("--n 40x32x32 --sweeps 2 --boundary periodic" + order, {" --kernels plain"}, 6);
  }
}

TEST_P(Sanitize, Thresholds) { expect_plain_solution("--n 32 --sweeps 2", thresholds(), 7); }

TEST_P(Sanitize, KrylovMethodsAndAnOddBottom) {
  for (const std::string& krylov : Texts{"cg", "bicgstab"}) {
    expect_plain_solution("--n 20 --sweeps 2 --cycles 1 --krylov " + krylov, {""}, 8);
  }
}

TEST_P(Sanitize, BuiltInProblems) {
  for (const std::string& problem : Texts{"hpgmg", "exact --boundary neumann", "jump --order 2"}) {
    const Measurement measurement = measured("--n 16 --sweeps 2 --problem " + problem);
    EXPECT_EQ(measurement.sizes.size(), 3U) << problem;
    EXPECT_EQ(measurement.sizes.back().result.status, Status::completed) << problem;
  }
}

}  // namespace
}  // namespace fvmg
