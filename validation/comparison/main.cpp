// Times fvmg, hypre and PETSc on one linear system, to one true residual. See docs/comparison.md.
#include <HYPRE_utilities.h>
#include <fmt/format.h>
#include <mpi.h>
#include <petscsys.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <iostream>
#include <limits>
#include <optional>

#include "app/stopwatch.hpp"
#include "app/values.hpp"
#include "comm/session.hpp"
#include "contender.hpp"

namespace fvmg::comparison {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

struct Choices {
  int n = 128, repeats = 3;
  double rtol = 1e-10;
  std::string problem = "hpgmg";
  bool search = false;
};

class Race {
 public:
  Race(const Choices& choices, Communicator ranks)
      : choices_(choices),
        ranks_(std::move(ranks)),
        system_(read_choice<Problem>(choices.problem), choices.n) {}

  // Whether every library reached the tolerance, with the same solution.
  bool run() {
    say(fmt::format(
        "{}^3, problem {}, order 2, relative residual below {}, {} ranks, hypre {}, PETSc {}.{}.{}\n",
        choices_.n, choices_.problem, choices_.rtol, ranks_.size(), HYPRE_RELEASE_VERSION,
        PETSC_VERSION_MAJOR, PETSC_VERSION_MINOR, PETSC_VERSION_SUBMINOR));
    say("library   solve s  set-up s  iterations  residual  difference  setting");
    const double fvmg = fastest("fvmg", fvmg_entries(choices_.search));
    const double hypre = fastest("hypre", hypre_entries(choices_.search));
    const double petsc = fastest("PETSc", petsc_entries(choices_.search));
    say(fmt::format("\nfastest: fvmg {:.4f} s, hypre {:.4f} s, PETSc {:.4f} s", fvmg, hypre, petsc));
    const bool valid = agree_ && std::max({fvmg, hypre, petsc}) < never;
    say(valid ? fmt::format("the solutions agree, and fvmg is {:.2f} times as fast as the faster peer",
                            std::min(hypre, petsc) / fvmg)
              : "INVALID: the solutions differ, or a library did not reach the tolerance");
    return valid;
  }

 private:
  void say(const std::string& line) const {
    if (ranks_.rank() == 0) std::cout << line << '\n' << std::flush;
  }

  double seconds_for(const std::function<void()>& work) const {
    ranks_.barrier();
    const Stopwatch stopwatch;
    work();
    return ranks_.max(stopwatch.seconds());
  }

  // The libraries' own tests use different norms. So this finds a count of iterations that meets the one
  // test where one fewer does not, guessing from the rate so far.
  std::optional<int> iterations_needed(Contender& contender) const {
    constexpr int first_guess = 4, most = 60;
    int too_few = 0, enough = most + 1;
    for (int count = first_guess; enough - too_few > 1;) {
      contender.plan(count);
      contender.solve();
      const double residual = system_.relative_residual(contender.solution());
      (residual < choices_.rtol ? enough : too_few) = count;
      const double guess = residual < 1 ? count * std::log(choices_.rtol) / std::log(residual) : most;
      count = static_cast<int>(std::max(std::min(std::ceil(guess), enough - 1.0), too_few + 1.0));
    }
    return enough <= most ? std::optional(enough) : std::nullopt;
  }

  // max|u - the first solution of all| / max|that|
  double difference_from_first(const Values& u) {
    if (first_.empty()) first_ = u;
    double difference = 0, size = 0;
    for (std::size_t at = 0; at < u.size(); ++at) {
      difference = std::max(difference, std::abs(u[at] - first_[at]));
      size = std::max(size, std::abs(first_[at]));
    }
    return difference / size;
  }

  double solve_seconds(const std::string& library, const Entry& entry) {
    std::unique_ptr<Contender> contender;
    const double set_up = seconds_for([&] { contender = entry.set_up(system_); });
    const std::optional<int> iterations = iterations_needed(*contender);
    if (!iterations) {
      say(fmt::format("{:7} {:>53}  {}", library, "does not reach the tolerance", entry.setting));
      return never;
    }
    contender->plan(*iterations);
    double seconds = never;
    for (int repeat = 0; repeat < choices_.repeats; ++repeat) {
      seconds = std::min(seconds, seconds_for([&] { contender->solve(); }));
    }
    const Values u = contender->solution();
    const double residual = system_.relative_residual(u), difference = difference_from_first(u);
    // Each error is at most |A^-1| rtol |f|, and on these problems |A^-1| |f| is under 50 |u|.
    agree_ = agree_ && residual < choices_.rtol && difference < 100 * choices_.rtol;
    say(fmt::format("{:7} {:9.4f} {:9.3f} {:11} {:9.1e} {:11.1e}  {}", library, seconds, set_up, *iterations,
                    residual, difference, entry.setting));
    return seconds;
  }

  double fastest(const std::string& library, const std::vector<Entry>& entries) {
    double best = never;
    for (const Entry& entry : entries) best = std::min(best, solve_seconds(library, entry));
    return best;
  }

  Choices choices_;
  Communicator ranks_;
  System system_;
  Values first_;
  bool agree_ = true;
};

}  // namespace
}  // namespace fvmg::comparison

int main(int argc, char** argv) {
  const fvmg::Session session;
  fvmg::comparison::Choices choices;
  CLI::App parser("Times fvmg, hypre's PFMG and PETSc's PCMG on the same order-2 problem.");
  parser.option_defaults()->always_capture_default();
  parser.add_option("--n", choices.n, "Cells a side")->check(CLI::Range(16, 512));
  parser.add_option("--problem", choices.problem)->check(CLI::IsMember({"hpgmg", "constant"}));
  parser.add_option("--rtol", choices.rtol, "max|f - A u| / max|f| to reach")->check(CLI::Range(1e-14, 0.1));
  parser.add_option("--repeats", choices.repeats, "Solves to take the fastest of")
      ->check(CLI::Range(1, 1000));
  parser.add_flag("--search", choices.search, "Try some 260 settings, and not only the fastest few");
  try {
    parser.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (session.world().rank() == 0) parser.exit(error);
    return error.get_exit_code() == 0 ? 0 : 2;
  }

  try {
    if (HYPRE_Init() != 0 || PetscInitializeNoArguments() != 0)
      throw std::runtime_error("a peer does not start");
    const bool valid = fvmg::comparison::Race(choices, session.world()).run();
    (void)PetscFinalize();
    HYPRE_Finalize();
    return valid ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "fvmg_compare: " << error.what() << '\n';
    session.abort(1);
  }
}
