// The CPU takes several sweeps through its cache at once. Each cell must still get each sweep, in its turn.
#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "cpu/blocks.hpp"
#include "cpu/cpu_backend.hpp"
#include "cpu/wavefront.hpp"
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
        alone.add(frustum.first + sweep, frustum.at(sweep));
        cpu::for_each_row(frustum.at(sweep), [&](int j, int k) {
          ASSERT_EQ(at({0, j, k})++, frustum.first + sweep);
        });
      }
    }
  }
  void add(int sweep, Box cells) {
    cpu::for_each_row(cells, [&](int j, int k) {
      ASSERT_GE(least_around({0, j, k}), sweep);
      ASSERT_EQ(at({0, j, k})++, sweep);
    });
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

// A wall's formula reads four cells, which must be swept together.
bool is_thin_at_a_wall(Box cells, Box box) {
  return std::ranges::any_of(std::array{1, 2}, [&](int axis) {
    return cells.extent()[axis] < wall_taps && (cells.lo[axis] == 0 || cells.hi[axis] == box.hi[axis]);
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
      for (const cpu::Frustum& frustum : phase)
        EXPECT_FALSE(is_thin_at_a_wall(frustum.at(frustum.sweeps - 1), box));
      ASSERT_NO_FATAL_FAILURE(progress.add(phase));
    }
    EXPECT_TRUE(progress.all_have(sweeps));
  }
}

class Spy final : public cpu::Sweeper {
 public:
  explicit Spy(std::function<void(int, Box)> on_sweep) : on_sweep_(std::move(on_sweep)) {}
  void expect(Box /*cells*/, bool /*stacked*/, std::int64_t /*updates*/) override {}
  void sweep(int number, Box cells) override { on_sweep_(number, cells); }

 private:
  std::function<void(int, Box)> on_sweep_;
};

// Outside a parallel region, what is passed on runs on the calling thread.
TEST(Wavefront, KeepsTheOrderOfSweepsWheneverAThreadFallsIdle) {
  int helped = 0;
  for (unsigned seed = 0; seed < 30; ++seed) {
    Dice dice(seed);
    const Box box{{}, {64 << dice.between(0, 4), 2 * dice.between(2, 24), 2 * dice.between(10, 40)}};
    const int sweeps = 2 * dice.between(1, 3);
    SCOPED_TRACE("seed " + std::to_string(seed));
    cpu::Crew crew(2, 1 << 24);
    Progress progress(box);
    int calls_left = dice.between(1, 150), pieces = 0;
    const auto on_sweep = [&](int number, Box cells) {
      EXPECT_FALSE(is_thin_at_a_wall(cells, box));
      progress.add(number, cells);
      if (--calls_left == 0) crew.rest();
    };
    const auto make = [&](const cpu::Frustum& /*frustum*/) {
      ++pieces;
      return std::make_unique<Spy>(on_sweep);
    };
    cpu::run_wavefront(cpu::Frustum::of_box({box, box, {}, {}}, box, sweeps), {sizeof(double), make}, crew);
    ASSERT_TRUE(progress.all_have(sweeps));
    helped += pieces > 1 ? 1 : 0;
  }
  EXPECT_GE(helped, 10);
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
