// How each choice is spelled, in options, reports and result files alike.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "fvmg/settings.hpp"
#include "numerics/problem.hpp"

namespace fvmg {

// Each list follows the order of its enumeration.
constexpr auto spellings(BackendKind) { return std::array{"auto", "cpu", "cuda", "hip"}; }
constexpr auto spellings(Boundary) { return std::array{"dirichlet", "periodic", "neumann"}; }
constexpr auto spellings(Cycle) { return std::array{"f", "v", "w"}; }
constexpr auto spellings(GpuAwareMpi) { return std::array{"auto", "on", "off"}; }
constexpr auto spellings(Kernels) { return std::array{"tuned", "plain"}; }
constexpr auto spellings(Krylov) { return std::array{"none", "cg", "bicgstab"}; }
constexpr auto spellings(Precision) { return std::array{"double", "mixed"}; }
constexpr auto spellings(Problem) { return std::array{"hpgmg", "exact", "constant", "jump"}; }
constexpr auto spellings(Smoother) { return std::array{"gsrb", "chebyshev", "jacobi", "l1-jacobi"}; }
constexpr auto spellings(Status) { return std::array{"completed", "converged", "stalled"}; }

template <class Choice>
constexpr std::string_view name_of(Choice choice) {
  return spellings(choice)[static_cast<std::size_t>(choice)];
}

constexpr Equation poisson{.a = 0, .b = 1};
constexpr Equation helmholtz{.a = 1, .b = 1};

constexpr std::string_view name_of(Equation equation) { return equation.a == 0 ? "poisson" : "helmholtz"; }

}  // namespace fvmg
