#include "numerics/problem.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>

namespace fvmg {
namespace {

constexpr double w = 2 * std::numbers::pi;

// One factor of a product, for the cell that runs from x to x + h along an axis.
using Factor = std::function<double(int axis, double x)>;

class Tabulator {
 public:
  explicit Tabulator(const Domain& domain) : h_(spacing(domain)) {
    table_.pitch = std::max({domain.n.i, domain.n.j, domain.n.k}) + 2 * Separable::margin;
  }

  // Adds weight times the product of `factor` over the axes, with `special` in its place along one of them.
  Tabulator& add(double weight, const Factor& factor, int special_axis = -1, const Factor& special = {}) {
    for (int axis = 0; axis < 3; ++axis) {
      for (int index = 0; index < table_.pitch; ++index) {
        const double value =
            (axis == special_axis ? special : factor)(axis, (index - Separable::margin) * h_);
        table_.factors.push_back(axis == 0 ? weight * value : value);
      }
    }
    ++table_.terms;
    return *this;
  }
  const SeparableTable& table() const { return table_; }

 private:
  double h_;
  SeparableTable table_;
};

double one(int /*axis*/, double /*x*/) { return 1; }

Factor at_centre(double h, const Factor& g) {
  return [=](int axis, double x) { return g(axis, x + h / 2); };
}

// By three-point Gauss quadrature: sixth order, and exact for quartics.
Factor averaged(double h, const Factor& g) {
  return [=](int axis, double x) {
    const double centre = x + h / 2, offset = std::sqrt(0.15) * h;
    return (5 * g(axis, centre - offset) + 8 * g(axis, centre) + 5 * g(axis, centre + offset)) / 18;
  };
}

// The average of dg/dx.
Factor differenced(double h, const Factor& g) {
  return [=](int axis, double x) { return (g(axis, x + h) - g(axis, x)) / h; };
}

Factor times(const Factor& a, const Factor& b) {
  return [=](int axis, double x) { return a(axis, x) * b(axis, x); };
}

double length(const Domain& domain, int axis) { return domain.n[axis] * spacing(domain); }

// The exact solution is a product of waves that fit the boundaries. This is one, or its derivative.
Factor wave(const Domain& domain, bool derivative) {
  return [=](int axis, double x) {
    const auto [low, high] = domain.boundary[axis];
    const double frequency = (low == high ? w : 0.75 * w) / length(domain, axis);
    const double phase = low == Boundary::dirichlet ? 0 : low == Boundary::neumann ? w / 4 : 1;
    return derivative ? frequency * std::cos(frequency * x + phase) : std::sin(frequency * x + phase);
  };
}

// Its beta is 1 + (1/4) the product of these, which varies along every wall.
Factor ripple(const Domain& domain) {
  return [=](int axis, double x) { return std::cos(w * x / length(domain, axis) + 0.5); };
}

// f = F + (h^2 / 24) laplacian(F), where F is the product of sin^7(w x) over the axes.
SeparableTable benchmark_rhs(const Domain& domain) {
  const double h = spacing(domain);
  const Factor g = at_centre(h, [](int, double x) { return std::pow(std::sin(w * x), 7); });
  const Factor curvature = at_centre(h, [](int, double x) {
    const double s = std::sin(w * x), c = std::cos(w * x);
    return w * w * (42 * std::pow(s, 5) * c * c - 7 * std::pow(s, 7));
  });
  Tabulator f(domain);
  f.add(1, g);
  for (int axis = 0; axis < 3; ++axis) f.add(h * h / 24, g, axis, curvature);
  return f.table();
}

// f = a u - b div(beta grad u), by the divergence theorem.
SeparableTable exact_rhs(const Domain& domain, Equation equation) {
  const double h = spacing(domain);
  const Factor g = wave(domain, false), dg = wave(domain, true), s = ripple(domain);
  Tabulator f(domain);
  f.add(equation.a, averaged(h, g));
  for (int axis = 0; axis < 3; ++axis) {
    f.add(-equation.b, averaged(h, g), axis, differenced(h, dg));
    f.add(-equation.b / 4, averaged(h, times(s, g)), axis, differenced(h, times(s, dg)));
  }
  return f.table();
}

// On 0 <= t <= 1: zero at a Dirichlet end, and flat at a Neumann one.
double wall_polynomial(Boundary low, Boundary high, int degree, double t) {
  if (low == Boundary::periodic) return std::sin(w * t + 1);
  if (low != high) {
    if (low == Boundary::neumann) t = 1 - t;
    return degree == 2 ? t * (2 - t) : t * (1 + t * (1 + t * (1 - 1.5 * t))) / 1.5;
  }
  if (low == Boundary::dirichlet) return t * (1 - t) * (degree == 2 ? 4 : 2 + t * (1 + 3 * t));
  return degree == 2 ? 1 : 0.5 + t * t * (0.5 + t * (1 - t));
}

}  // namespace

double spacing(const Domain& domain) { return 1.0 / std::min({domain.n.i, domain.n.j, domain.n.k}); }

SeparableTable tabulate_beta(Problem problem, const Domain& domain, int axis) {
  const double h = spacing(domain);
  Tabulator beta(domain);
  beta.add(1, one);
  if (problem == Problem::exact) beta.add(0.25, averaged(h, ripple(domain)), axis, ripple(domain));
  if (problem == Problem::hpgmg) {
    const Factor sine = [](int, double x) { return std::sin(w * x); };
    beta.add((1 - w * w * h * h / 12) / 4, at_centre(h, sine), axis, sine);
  }
  return beta.table();
}

SeparableTable tabulate_rhs(Problem problem, const Domain& domain, Equation equation) {
  return problem == Problem::exact ? exact_rhs(domain, equation) : benchmark_rhs(domain);
}

SeparableTable tabulate_exact_solution(const Domain& domain) {
  return Tabulator(domain).add(1, averaged(spacing(domain), wave(domain, false))).table();
}

SeparableTable tabulate_wall_polynomial(const Domain& domain, int degree) {
  const Factor polynomial = [&](int axis, double x) {
    return wall_polynomial(domain.boundary[axis][0], domain.boundary[axis][1], degree,
                           x / length(domain, axis));
  };
  return Tabulator(domain).add(1, averaged(spacing(domain), polynomial)).table();
}

}  // namespace fvmg
