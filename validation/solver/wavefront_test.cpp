// The CPU takes several sweeps through its cache at once. Each cell must still get each sweep, in its turn.
#include <algorithm>
#include <vector>

#include "cpu/blocks.hpp"
#include "cpu/cpu_backend.hpp"
#include "cpu/frustum.hpp"
#include "on_backend.hpp"

namespace fvmg {
namespace {

// How many sweeps each row of a box between walls has had.
class Progress {
 public:
  explicit Progress(Box box) : rows_(box.with(0, 0, 1)), sweeps_(rows_.size()) {}

  // The frusta of one phase run at the same time, so none may count on another.
  void add(const cpu::Phase& phase) {
    const Progress before = *this;
    for (const cpu::Frustum& frustum : phase) {
      Progress alone = before;
      for (int sweep = 0; sweep < frustum.sweeps; ++sweep) {
        cpu::for_each_row(frustum.at(sweep), [&](int j, int k) {
          const Index3 row{0, j, k};
          ASSERT_GE(alone.least_around(row), frustum.first + sweep);
          ASSERT_EQ(at(row)++, frustum.first + sweep);
          ++alone.at(row);
        });
      }
    }
  }
  bool all_have(int sweeps) const { return std::ranges::count(sweeps_, sweeps) == rows_.size(); }

 private:
  int& at(Index3 row) { return sweeps_.at(row.j + rows_.hi.j * row.k); }
  int least_around(Index3 row) {
    int least = at(row);
    cpu::for_each_row(intersection(rows_, Box{row, row + uniform(1)}.grown(1)), [&](int j, int k) {
      least = std::min(least, at({0, j, k}));
    });
    return least;
  }

  Box rows_;
  std::vector<int> sweeps_;
};

// A wall's formula reads four cells, which one frustum must hold.
bool is_thin_at_a_wall(const cpu::Frustum& frustum, Box box) {
  const Box top = frustum.at(frustum.sweeps - 1);
  return std::ranges::any_of(std::array{1, 2}, [&](int axis) {
    return top.extent()[axis] < wall_taps && (top.lo[axis] == 0 || top.hi[axis] == box.hi[axis]);
  });
}

TEST(Frusta, GiveEachRowEachSweepAfterItsNeighboursHadTheOneBefore) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    const Box box{{}, {4 << dice.between(0, 12), 2 * dice.between(2, 36), 2 * dice.between(2, 36)}};
    const int sweeps = 2 * dice.between(1, 3), threads = dice.between(1, 24);
    SCOPED_TRACE("seed " + std::to_string(seed));
    cpu::Schedule schedule;
    cpu::share_out({cpu::Frustum::of_box({box, box, {}, {}}, box, sweeps)}, threads, schedule);

    Progress progress(box);
    for (const cpu::Phase& phase : schedule) {
      EXPECT_LE(std::ssize(phase), threads);
      for (const cpu::Frustum& frustum : phase) EXPECT_FALSE(is_thin_at_a_wall(frustum, box));
      ASSERT_NO_FATAL_FAILURE(progress.add(phase));
    }
    EXPECT_TRUE(progress.all_have(sweeps));
  }
}

// Large enough for peaks and valleys, and for boxes in which the first pass gets ahead of the exchanges.
TEST(Wavefront, GivesThePlainSolutionOnAnyThreads) {
  const Texts commands{
      "--n 48x80x72 --sweeps 6 --boundary neumann,dirichlet,dirichlet,neumann,neumann,dirichlet",
      "--n 48x80x72 --sweeps 10 --boundary periodic --equation helmholtz",
      "--n 32x96x96 --sweeps 7 --box 48 --boundary periodic,dirichlet,neumann",
      "--n 32x96x96 --sweeps 6 --box 48 --order 2 --precision mixed",
      "--n 512x24x20 --sweeps 6 --box 256 --boundary periodic,dirichlet,dirichlet"};
  unsigned seed = 0;
  for (const std::string& command : commands) {
    const Settings settings = options_of(command + " --levels 1 --cycle v --cycles 1").settings;
    const Arrays arrays = random_arrays(settings.domain, settings.domain.cells(), ++seed);
    const Solution expected = plain_solution(settings, arrays);
    for (const int threads : {1, 2, 6}) {
      SCOPED_TRACE(command + " on " + std::to_string(threads) + " threads");
      Machine machine;
      machine.host = open_cpu(threads);
      Multigrid solver(settings, machine);
      EXPECT_LT(relative_difference(solve_arrays(solver, arrays).u, expected.u),
                rounding_allowance(settings));
    }
  }
}

}  // namespace
}  // namespace fvmg
