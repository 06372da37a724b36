// What to solve, by which method, and on what. The defaults are the official HPGMG-FV configuration.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "fvmg/box.hpp"

namespace fvmg {

// The caller asked for something that cannot be done. Every rank throws it together.
struct InputError : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

enum class Boundary : std::uint8_t { dirichlet, periodic, neumann };

// A grid of cubic cells of width h = 1 / min(n). Dirichlet and Neumann values are zero.
struct Domain {
  Index3 n;
  std::array<std::array<Boundary, 2>, 3> boundary{};  // [axis][low face, high face]

  Box cells() const { return {{}, n}; }
  bool periodic(int axis) const { return boundary[axis][0] == Boundary::periodic; }
};

// a alpha u - b div(beta grad u) = f
struct Equation {
  double a = 0, b = 1;
};

enum class Smoother { gsrb, chebyshev, jacobi, l1_jacobi };
enum class Cycle { f, v, w };
enum class Krylov { none, cg, bicgstab };
enum class Precision { full, mixed };

struct Method {
  int order = 4;
  Smoother smoother = Smoother::gsrb;
  int sweeps = 6;  // in one smooth; a GSRB sweep updates one colour
  Cycle cycle = Cycle::f;
  std::optional<int> levels;  // the most to use; with 1, a cycle only smooths
  Krylov krylov = Krylov::none;
  Precision precision = Precision::full;
  std::optional<double> rtol;  // iterate until max|f - A u| < rtol max|f| ...
  int max_iterations = 100;    // ... or give up after this many iterations
  int cycles = 1;              // without rtol: exactly this many iterations
};

enum class BackendKind { automatic, cpu, cuda, hip };
enum class Kernels { tuned, plain };
enum class GpuAwareMpi { automatic, on, off };

struct Execution {
  BackendKind backend = BackendKind::automatic;
  Kernels kernels = Kernels::tuned;
  std::string tile;                // a compiled GPU tile shape; empty picks one for each level
  std::optional<int> box;          // the largest box edge; by default a rank has one box
  std::int64_t cpu_threshold = 0;  // levels with at most this many cells a rank run on the CPU
  GpuAwareMpi gpu_aware_mpi = GpuAwareMpi::automatic;
};

struct Settings {
  Domain domain;
  Equation equation;
  Method method;
  Execution execution;
};

enum class Status {
  completed,  // ran the fixed count of iterations
  converged,  // reached rtol
  stalled,    // stopped improving, diverged, ran out of iterations, or is not finite
};

struct Result {
  Status status = Status::completed;
  int iterations = 0;
  double rhs_norm = 0;          // max|f|
  double residual = 0;          // max|f - A u|, recomputed from the final u
  std::vector<double> history;  // the residual after each iteration
};

}  // namespace fvmg
