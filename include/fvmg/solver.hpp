// The library: set up once, and solve many times. Errors are exceptions; it never prints or exits.
#pragma once

#include <array>
#include <memory>
#include <optional>

#include "fvmg/settings.hpp"

namespace fvmg {

// Arrays are dense, with i fastest, over the cells of local_cells(). Each may be in host or device memory,
// and work that fills a device array must have ended before the call. Every call is collective.
class Solver {
 public:
  // `mpi_communicator` is MPI_Comm_c2f(communicator). Without one, this process solves alone.
  explicit Solver(const Settings& settings, std::optional<int> mpi_communicator = {});
  Solver(Solver&& other) noexcept;
  Solver& operator=(Solver&& other) noexcept;
  ~Solver();

  // This rank's share of the grid. It may be empty, and the rank's arrays are then not read.
  Box local_cells() const;

  // beta[d] holds averages over the faces normal to axis d, so it has one more entry along that axis.
  // alpha holds cell averages, and is read only if Equation::a is not zero.
  void set_coefficients(std::array<const double*, 3> beta, const double* alpha = nullptr);

  // Solves from zero. If the problem is singular, the mean of f is ignored and u has none.
  Result solve(const double* f, double* u);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fvmg
