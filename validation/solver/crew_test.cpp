// Threads that help each other out must do all the work, once, with the same result whoever does it.
//
// These tests also run with OMP_THREAD_LIMIT=1. One thread then takes the shares in turn, and the later ones
// always find an earlier one idle.
#include "cpu/crew.hpp"

#include <atomic>
#include <vector>

#include "cpu/cpu_backend.hpp"
#include "on_backend.hpp"

namespace fvmg {
namespace {

constexpr std::int64_t large_level = 1 << 24, small_level = 1 << 15;

TEST(Crew, DoesEachItemOnce) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    const int threads = dice.between(1, 6), items = dice.between(0, 200);
    cpu::Crew crew(threads, seed % 4 == 0 ? small_level : large_level);
    std::vector<std::atomic<int>> visits(items);
    cpu::in_parallel(threads, [&](int share) {
      crew.take_share(share, items, 1000, [&](int item) { ++visits.at(item); });
    });
    for (const std::atomic<int>& count : visits) ASSERT_EQ(count, 1) << "seed " << seed;
  }
}

TEST(Crew, PassesOnWorkOnlyWhileAThreadIsIdle) {
  cpu::Crew crew(2, large_level);
  EXPECT_FALSE(crew.should_pass_on(1000));
  crew.rest();
  EXPECT_TRUE(crew.should_pass_on(1000));
  EXPECT_FALSE(crew.should_pass_on(0));
}

TEST(Crew, LeavesSmallLevelsInTheirCaches) {
  EXPECT_FALSE(cpu::Crew(2, small_level).helps());
  EXPECT_FALSE(cpu::Crew(1, large_level).helps());
}

// Just large enough for help: in one stack of tiles, in several, and in many boxes.
TEST(Crew, GivesThePlainSolutionWithTheSameBitsEachTime) {
  const Texts commands{"--n 32x128x192 --boundary neumann,dirichlet,dirichlet,neumann,neumann,dirichlet",
                       "--n 192x32x128 --boundary periodic --equation helmholtz",
                       "--n 96x64x128 --box 32 --smoother chebyshev --order 2"};
  unsigned seed = 0;
  for (const std::string& command : commands) {
    SCOPED_TRACE(command);
    const Settings settings = options_of(command).settings;
    const Arrays arrays = random_arrays(settings.domain, settings.domain.cells(), ++seed);
    Machine machine;
    machine.host = open_cpu(3);
    Multigrid solver(settings, machine);
    const Values u = solve_arrays(solver, arrays).u;
    EXPECT_LT(relative_difference(u, plain_solution(settings, arrays).u), rounding_allowance(settings));
    EXPECT_TRUE(solve_arrays(solver, arrays).u == u);
  }
}

}  // namespace
}  // namespace fvmg
