// Results do not depend on the ranks. Ranks that share a GPU take turns on it, so those cases are few.
#include <mpi.h>

#include <cmath>
#include <sstream>

#include "app/program.hpp"
#include "app/verdict.hpp"
#include "fvmg/solver.hpp"
#include "on_backend.hpp"
#include "support/world.hpp"

namespace fvmg {
namespace {

// On one rank, where it is cheapest and is at hand for all.
Values whole_solution(const Settings& settings, unsigned seed, const Communicator& ranks) {
  const Domain& domain = settings.domain;
  Values u(domain.n.product());
  if (ranks.rank() == 0) u = plain_solution(settings, random_arrays(domain, domain.cells(), seed)).u;
  ranks.broadcast(std::as_writable_bytes(std::span(u)));
  return u;
}

class OnAllRanks : public OnBackend {
 protected:
  OnAllRanks() { ranks = test_world(); }

  // On a GPU: the tiled kernels on every level, and the coarse levels on the CPU.
  Texts with_and_without_cpu_levels() {
    return on_gpu() ? Texts{any_tile(), " --cpu-threshold 4096"} : Texts{""};
  }
  std::string any_tile() { return tiles().at(ranks.size() % tiles().size()); }

  // The first `count` ranks solve seeded random data together, and must get the one-rank solution.
  void expect_one_rank_solution(const std::string& command, int count, unsigned seed) {
    const Settings settings = comparable_settings(command);
    SCOPED_TRACE(command + ", on " + std::to_string(count) + " ranks, with seed " + std::to_string(seed));
    Machine group = machine(settings.execution);
    group.ranks = ranks.first(count);
    group.one_node = false;  // or a CPU would not overlap work with messages
    if (ranks.rank() >= count) return;

    Multigrid solver(settings, group);
    const Box mine = solver.local_cells(), all = settings.domain.cells();
    EXPECT_EQ(group.ranks.sum(static_cast<double>(mine.size())), static_cast<double>(all.size()));
    const Solution found = solve_arrays(solver, random_arrays(settings.domain, mine, seed));
    const Values expected = part_of(whole_solution(settings, seed, group.ranks), all, mine);
    EXPECT_LT(relative_difference(found.u, expected), rounding_allowance(settings));
  }

  // Whether some rank works on part of the finest level while its messages travel.
  bool overlaps(const std::string& command) const {
    const Settings settings = options_of(command).settings;
    const Layout layout(plan_levels(settings, ranks.size(), on_gpu()).front().decomposition, ranks.rank(),
                        {});
    return ranks.max(layout.split_for_overlap(layout.patches()).inner.empty() ? 0 : 1) > 0;
  }
};
FVMG_ON_EACH_BACKEND(Ranks, OnAllRanks);

TEST_P(Ranks, ReferenceValuesHoldWithEverySmoother) {
  for (const std::string& variant : with_and_without_cpu_levels()) {
    SCOPED_TRACE(variant);
    const Execution execution = options_of(variant).settings.execution;
    for (const Smoother smoother : {Smoother::gsrb, Smoother::chebyshev, Smoother::jacobi}) {
      expect_known_values(known_row(48, 4, smoother), execution, machine(execution));
    }
    // The original has no such smoother.
    expect_one_rank_solution("--n 32 --smoother l1-jacobi --sweeps 2" + variant, ranks.size(), 1);
  }
}

TEST_P(Ranks, ReferenceValuesHoldForBoxesAndTheOtherProblems) {
  const Execution boxes = options_of("--box 10" + any_tile()).settings.execution;
  expect_known_values(known_row(48, 4, Smoother::gsrb), boxes, machine(boxes));
  if (on_gpu()) return;
  for (const KnownValues& row : known_values()) {
    const Method& method = row.settings.method;
    const bool v_cycles = method.cycle == Cycle::v && method.smoother == Smoother::gsrb;
    if (row.settings.domain.n.i <= 32 || v_cycles) expect_known_values(row, {}, machine());
  }
}

TEST_P(Ranks, RandomCasesGiveTheOneRankSolution) {
  for (int turn = 0; turn < (on_gpu() ? 3 : 24); ++turn) {
    const unsigned seed = 100 * ranks.size() + turn;
    Dice dice(seed);
    std::string command = "--n ";
    for (const char* after : {"x", "x", ""}) {
      command += dice.one_of({"4", "16", "20", "24", "32", "40", "48", "68"}) + after;
    }
    command += dice.method_and_boundaries();
    command += dice.one_of({"", "", " --box 8", " --box 14", " --box 24"});
    command += dice.one_of({"", "", " --equation helmholtz", " --precision mixed"});
    const int count = turn % 3 == 2 ? dice.between(1, ranks.size()) : ranks.size();
    expect_one_rank_solution(command + next_variant(), count, seed);
  }
}

TEST_P(Ranks, WorkOverlapsMessagesAlongEachAxis) {
  const int count = ranks.size();
  const Texts grids{std::to_string(256 * count) + "x16x16", "16x" + std::to_string(48 * count) + "x16",
                    "16x16x" + std::to_string(32 * count),
                    "16x" + std::string(count > 4 ? "384x128" : "192x128")};
  const Texts methods{" --sweeps 3 --boundary periodic,dirichlet,periodic",
                      " --sweeps 2 --order 2 --box 20 --boundary dirichlet,neumann,neumann",
                      " --sweeps 2 --smoother chebyshev --precision mixed"};
  for (std::size_t grid = 0; grid < grids.size(); ++grid) {
    for (std::size_t method = 0; method < (on_gpu() ? 1 : methods.size()); ++method) {
      const std::string command = "--n " + grids[grid] + methods[method] + any_tile();
      EXPECT_EQ(overlaps(command), count > 1) << command;
      expect_one_rank_solution(command, count, 2);
    }
  }
}

// In blocks this thick, a CPU's first pass gets ahead of the messages.
TEST_P(Ranks, WholeSmoothsInThickBlocksGiveTheOneRankSolution) {
  const std::string grid =
      "--n 16x96x" + std::to_string(48 * ranks.size()) + " --levels 1 --cycle v --cycles 1";
  for (const char* boundary : {" --boundary dirichlet", " --boundary neumann,periodic,periodic"})
    expect_one_rank_solution(grid + boundary + any_tile(), ranks.size(), 4);
}

TEST_P(Ranks, KrylovMethodsAndASharedBottomGiveTheOneRankSolution) {
  expect_one_rank_solution("--n 32 --sweeps 2 --cycles 2 --krylov bicgstab --boundary neumann", ranks.size(),
                           3);
  if (on_gpu()) return;
  expect_one_rank_solution("--n 32 --cycles 3 --krylov cg --order 2", ranks.size(), 4);
  expect_one_rank_solution("--n 72x64x64 --levels 2 --order 2 --sweeps 2", ranks.size(), 5);
}

TEST_P(Ranks, MayOutnumberTheBoxes) {
  expect_known_values(known_row(16, 4, Smoother::gsrb), {}, machine());
  for (const std::string& command : Texts{"--n 8", "--n 8x8x16 --boundary periodic"}) {
    EXPECT_LE(plan_levels(options_of(command).settings, ranks.size(), on_gpu()).front().decomposition.ranks(),
              2);
    expect_one_rank_solution(command, ranks.size(), 6);
  }
}

TEST_P(Ranks, ANotANumberOnOneMakesTheRunInvalidOnAll) {
  const Options options = options_of("--n 32 --sweeps 2");
  Multigrid solver(options.settings, machine());
  solver.set_problem(options.problem);
  Values f = random_arrays(options.settings.domain, solver.local_cells(), 7).f;
  if (ranks.rank() == ranks.size() - 1) f.at(f.size() / 2) = std::nan("");
  solver.set_rhs(f.data());
  const Measurement measurement = measure(solver, machine(), options);
  EXPECT_TRUE(std::isnan(measurement.sizes.front().result.residual));
  EXPECT_TRUE(std::isnan(measurement.sizes.front().result.rhs_norm));
  EXPECT_FALSE(judge(solver, options, measurement).valid());
}

// Two solvers at once, on the even and the odd ranks in reverse order. On the smaller grid some are idle.
TEST_P(Ranks, TheLibrarySolvesOnTheCallersCommunicator) {
  const unsigned half = ranks.rank() % 2;
  MPI_Comm communicator = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, static_cast<int>(half), -ranks.rank(), &communicator);
  for (const std::string& grid : Texts{"--n 16x24x32", "--n 8"}) {
    Settings settings = options_of(grid + " --cycle v --rtol 1e-4").settings;
    settings.execution.backend = kind();
    const Domain& domain = settings.domain;
    const Solution expected = plain_solution(settings, random_arrays(domain, domain.cells(), half));

    Solver solver(settings, MPI_Comm_c2f(communicator));
    const Arrays arrays = random_arrays(domain, solver.local_cells(), half);
    solver.set_coefficients(arrays.betas());
    Values u(arrays.f.size());
    const Result result = solver.solve(arrays.f.data(), u.data());
    EXPECT_EQ(result.status, Status::converged);
    EXPECT_EQ(result.history.size(), expected.result.history.size());
    EXPECT_NEAR(result.residual, expected.result.residual, 1e-12);
    EXPECT_LT(relative_difference(u, part_of(expected.u, domain.cells(), solver.local_cells())), 1e-11);
  }
  MPI_Comm_free(&communicator);
}

TEST_P(Ranks, BadArraysOnOneAreRefusedOnAll) {
  Settings settings = options_of("--n 32").settings;
  settings.execution.backend = kind();
  Solver solver(settings, MPI_Comm_c2f(MPI_COMM_WORLD));
  Arrays arrays = random_arrays(settings.domain, solver.local_cells(), 8);
  const bool culprit = ranks.rank() == ranks.size() - 1;
  const std::array<const double*, 3> betas = culprit ? std::array<const double*, 3>{} : arrays.betas();
  EXPECT_TRUE(mentions(refusal_of([&] { solver.set_coefficients(betas); }), "null"));
  if (culprit) arrays.beta[1].at(5) = -1;
  EXPECT_TRUE(
      mentions(refusal_of([&] { solver.set_coefficients(arrays.betas()); }), "beta must be positive"));
}

TEST_P(Ranks, TheProgramSpeaksOnceAndEndsAlikeOnAll) {
  const auto expect_outcome = [&](const std::string& command, int status, const std::string& text) {
    SCOPED_TRACE(command);
    std::ostringstream out, err;
    EXPECT_EQ(run_program(words_of(command + (on_gpu() ? "" : " --backend cpu")), ranks, out, err), status);
    if (ranks.rank() == 0) {
      EXPECT_TRUE(mentions(status == exit_valid ? out.str() : err.str(), text));
    } else {
      EXPECT_EQ(out.str() + err.str(), "");
    }
  };
  expect_outcome("--n 32 --seconds 0 --warmup 0", exit_valid, "MPI=" + std::to_string(ranks.size()));
  expect_outcome("--n 16 --cycle v --max-iterations 1", exit_failed, "--max-iterations");
  const bool culprit = ranks.rank() == ranks.size() - 1;
  expect_outcome(culprit ? "--input absent-on-this-node.toml" : "--n 32", exit_bad_input,
                 "absent-on-this-node");
}

}  // namespace
}  // namespace fvmg
