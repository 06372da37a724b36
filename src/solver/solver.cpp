#include "fvmg/solver.hpp"

#include "solver/multigrid.hpp"

namespace fvmg {

struct Solver::State {
  State(const Settings& settings, const Communicator& ranks)
      : machine(open_machine(settings.execution, ranks)), multigrid(settings, machine) {}

  Machine machine;
  Multigrid multigrid;
  bool has_coefficients = false;
};

Solver::Solver(const Settings& settings, std::optional<int> mpi_communicator)
    : state_(std::make_unique<State>(
          settings, mpi_communicator ? Communicator::from_handle(*mpi_communicator) : Communicator())) {}
Solver::Solver(Solver&&) noexcept = default;
Solver& Solver::operator=(Solver&&) noexcept = default;
Solver::~Solver() = default;

Box Solver::local_cells() const { return state_->multigrid.local_cells(); }

void Solver::set_coefficients(std::array<const double*, 3> beta, const double* alpha) {
  state_->has_coefficients = false;
  state_->multigrid.set_coefficients(beta, alpha);
  state_->has_coefficients = true;
}

Result Solver::solve(const double* f, double* u) {
  if (!state_->has_coefficients) throw InputError("solve() needs set_coefficients() to have succeeded first");
  Multigrid& multigrid = state_->multigrid;
  multigrid.set_rhs(f);
  const Result result = multigrid.solve();
  multigrid.get_solution(u);
  return multigrid.shared(result);
}

}  // namespace fvmg
