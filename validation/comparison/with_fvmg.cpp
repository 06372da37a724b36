// fvmg, through its public interface. A solve includes copying f in and u out.
#include <fmt/format.h>
#include <mpi.h>

#include <optional>
#include <utility>

#include "app/options.hpp"
#include "app/values.hpp"
#include "contender.hpp"
#include "fvmg/solver.hpp"

namespace fvmg::comparison {
namespace {

class Fvmg final : public Contender {
 public:
  Fvmg(const System& system, const std::string& options) : system_(system) {
    settings_ = read_options(split("--order 2 --backend cpu --cycles 1 " + options, ' ')).settings;
    settings_.domain.n = uniform(system.n());
    build();
  }

  void plan(int iterations) override {
    if (std::exchange(settings_.method.cycles, iterations) != iterations) build();
  }
  void solve() override { solver_->solve(f_.data(), u_.data()); }
  Values solution() const override { return system_.assemble(solver_->local_cells(), u_); }

 private:
  void build() {
    const Box cells = solver_.emplace(settings_, MPI_Comm_c2f(MPI_COMM_WORLD)).local_cells();
    solver_->set_coefficients(
        {system_.beta(0, cells).data(), system_.beta(1, cells).data(), system_.beta(2, cells).data()});
    f_ = system_.f(cells);
    u_.resize(f_.size());
  }

  const System& system_;
  Settings settings_;
  std::optional<Solver> solver_;
  Values f_, u_;
};

std::vector<std::string> many_settings() {
  std::vector<std::string> settings;
  for (const char* precision : {"double", "mixed"}) {
    for (const char* method : {"--cycle v", "--cycle f", "--cycle w", "--krylov cg", "--krylov bicgstab",
                               "--cycle v --smoother chebyshev", "--cycle f --smoother chebyshev"}) {
      for (const int sweeps : {2, 3, 4, 6, 8}) {
        settings.push_back(fmt::format("{} --sweeps {} --precision {}", method, sweeps, precision));
      }
    }
  }
  return settings;
}

}  // namespace

std::vector<Entry> fvmg_entries(bool search) {
  const std::vector<std::string> fastest{"--cycle f --sweeps 6 --precision double",
                                         "--cycle f --sweeps 6 --precision mixed",
                                         "--cycle w --sweeps 6 --precision mixed",
                                         "--cycle v --sweeps 4 --precision mixed",
                                         "--cycle v --smoother chebyshev --sweeps 2 --precision mixed",
                                         "--cycle f --smoother chebyshev --sweeps 8 --precision mixed"};
  std::vector<Entry> entries;
  for (const std::string& options : search ? many_settings() : fastest) {
    entries.push_back(
        {options, [=](const System& system) { return std::make_unique<Fvmg>(system, options); }});
  }
  return entries;
}

}  // namespace fvmg::comparison
