// No combination of options crashes, hangs, or is called wrong by the verdict.
#include <map>
#include <random>

#include "app/program.hpp"
#include "support.hpp"

namespace fvmg {
namespace {

struct Choices {
  std::string flag;
  unsigned percent;  // of the runs that give it
  std::vector<std::string> values;
};

const Choices all_choices[] = {
    {"--n",
     100,
     {"1", "2", "3", "4", "7", "8", "12", "16", "20", "22", "24", "32", "16x32x16", "24x16x20", "32x4x8"}},
    {"--problem", 50, {"hpgmg", "exact", "constant", "jump"}},
    {"--order", 50, {"2", "4"}},
    {"--equation", 40, {"poisson", "helmholtz"}},
    {"--boundary",
     60,
     {"periodic", "neumann", "periodic,neumann,dirichlet", "neumann,periodic,periodic",
      "dirichlet,neumann,neumann,neumann,neumann,dirichlet"}},
    {"--smoother", 60, {"gsrb", "chebyshev", "jacobi", "l1-jacobi"}},
    {"--sweeps", 40, {"1", "2", "3", "7", "8"}},
    {"--cycle", 50, {"f", "v", "w"}},
    {"--levels", 20, {"1", "2", "3", "20"}},
    {"--cycles", 30, {"1", "2", "5", "20"}},
    {"--rtol", 20, {"1e-2", "1e-7", "1e-20"}},
    {"--max-iterations", 10, {"2", "40"}},
    {"--krylov", 30, {"cg", "bicgstab"}},
    {"--precision", 30, {"mixed"}},
    {"--kernels", 30, {"plain"}},
    {"--box", 30, {"8", "12", "16"}},
    {"--cpu-threshold", 5, {"0", "512"}},
    {"--warmup", 50, {"0"}},
    {"--profile", 3, {""}},
};

std::string draw_command(std::mt19937& random) {
  std::string command = "--seconds 0";
  for (const auto& [flag, percent, values] : all_choices) {
    if (random() % 100 < percent) command += " " + flag + " " + values[random() % values.size()];
  }
  return command;
}

TEST(RandomOptions, EndInAValidRunAReportedStallOrAClearRefusal) {
  constexpr int runs = 300;
  std::mt19937 random(20270102);
  std::map<int, int> count_by_status;
  for (int run = 0; run < runs; ++run) {
    const std::string command = draw_command(random);
    SCOPED_TRACE("fvmg " + command);
    const Outcome outcome = run_fvmg(command);
    ++count_by_status[outcome.status];
    EXPECT_EQ(outcome.out.find("DOF/s=") != std::string::npos, outcome.status == exit_valid);
    EXPECT_EQ(outcome.err.empty(), outcome.status == exit_valid);
    if (outcome.status == exit_failed) {
      EXPECT_THAT(outcome.err,
                  testing::MatchesRegex("(fvmg: [0-9x]+: the solve [^\n]* relative residual [^\n]*\n)+"));
    } else if (outcome.status == exit_bad_input) {
      EXPECT_THAT(outcome.err, testing::MatchesRegex("fvmg: [^\n]{20,}\n"));
    }
  }
  EXPECT_GT(count_by_status[exit_valid], runs / 2);
  EXPECT_GT(count_by_status[exit_failed], 0);
  EXPECT_GT(count_by_status[exit_bad_input], 0);
}

}  // namespace
}  // namespace fvmg
