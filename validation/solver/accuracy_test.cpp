// The back ends share their formulas, and so would agree on a wrong one. These tests hold them to
// independent truths: the original's digits, polynomials, and the order of the error.
#include <cmath>
#include <cstdlib>

#include "cpu/cpu_backend.hpp"
#include "numerics/interpolation.hpp"
#include "numerics/walls.hpp"
#include "on_backend.hpp"

namespace fvmg {
namespace {

FVMG_ON_EACH_BACKEND(ReferenceValues, OnBackend);

TEST_P(ReferenceValues, EveryRowHolds) {
  const bool all_rows = std::getenv("FVMG_ALL_ROWS") != nullptr;
  int rows = 0;
  for (const KnownValues& row : known_values()) {
    const bool small = row.settings.domain.n.i <= 64;
    if (!small && !all_rows) continue;
    ++rows;
    expect_known_values(row, {}, machine());
    if (!on_gpu() || !small) continue;
    const std::string variant = next_variant();
    SCOPED_TRACE(variant);
    const Execution execution = options_of(variant).settings.execution;
    expect_known_values(row, execution, machine(execution));
  }
  EXPECT_GE(rows, 60);
}

// On coarser levels these boxes would be of odd width, where red and black are easily swapped.
TEST_P(ReferenceValues, HoldForAnyBoxSize) {
  for (const Smoother smoother : {Smoother::gsrb, Smoother::chebyshev}) {
    for (const std::string& box : combinations({{" --box "}, {"8", "10", "12", "16", "24"}})) {
      const Texts variants = smoother == Smoother::gsrb ? tiles_and_thresholds() : Texts{next_variant()};
      for (const std::string& variant : variants) {
        SCOPED_TRACE(box + variant);
        const Execution execution = options_of(box + variant).settings.execution;
        expect_known_values(known_row(48, 4, smoother), execution, machine(execution));
      }
    }
  }
}

TEST_P(ReferenceValues, HoldForAnyTileThresholdAndKernels) {
  Texts variants = tiles_and_thresholds();
  variants.insert(variants.end(), {" --kernels plain", " --kernels plain --box 12"});
  for (const std::string& variant : variants) {
    SCOPED_TRACE(variant);
    const Execution execution = options_of(variant).settings.execution;
    for (const Smoother smoother : {Smoother::gsrb, Smoother::chebyshev}) {
      expect_known_values(known_row(48, 4, smoother), execution, machine(execution));
    }
  }
}

TEST_P(ReferenceValues, HoldForAnyThreadCount) {
  for (const int threads : {1, 2, 3, 7}) {
    Machine threaded = machine();
    threaded.threads = threads;
    threaded.host = open_cpu(threads);
    for (const std::string& box : Texts{"", " --box 16"}) {
      SCOPED_TRACE(std::to_string(threads) + " threads" + box);
      const Execution execution =
          options_of(on_gpu() ? "--cpu-threshold 32768" + box : box).settings.execution;
      for (const Smoother smoother : {Smoother::gsrb, Smoother::chebyshev}) {
        expect_known_values(known_row(48, 4, smoother), execution, threaded);
      }
    }
  }
}

struct Polynomial {
  Values coefficients;  // of 1, t, t^2, ...

  double integral(double t) const {
    double sum = 0;
    for (std::size_t power = coefficients.size(); power > 0; --power) {
      sum = (sum + coefficients[power - 1] / static_cast<double>(power)) * t;
    }
    return sum;
  }
  double mean(double from, double to) const { return (integral(to) - integral(from)) / (to - from); }
  double slope(double t) const {
    double sum = 0;
    for (std::size_t power = coefficients.size() - 1; power > 0; --power) {
      sum = sum * t + coefficients[power] * static_cast<double>(power);
    }
    return sum;
  }
  Polynomial times_t() const {
    Polynomial product = *this;
    product.coefficients.insert(product.coefficients.begin(), 0);
    return product;
  }
};

// On 0 <= t <= 1: zero at a Dirichlet end, and flat at a Neumann one.
Polynomial fitting(std::array<Boundary, 2> ends, int degree) {
  const bool low = ends[0] == Boundary::dirichlet, high = ends[1] == Boundary::dirichlet;
  if (ends[0] == Boundary::periodic) return {{1}};
  if (low && high) return {degree == 2 ? Values{0, 1, -1} : Values{0, 1, 1, 1, -3}};
  if (low) return {degree == 2 ? Values{0, 2, -1} : Values{0, 1, 1, 1, -1.5}};
  if (high) return {degree == 2 ? Values{1, 0, -1} : Values{1, 0, 1, 1, -3}};
  return {degree == 2 ? Values{1} : Values{1, 0, 1, 2, -2}};
}

// u is a product of polynomials in t = x / length, and beta is linear in each t. Integrated exactly.
class PolynomialProblem {
 public:
  PolynomialProblem(const Settings& settings, int degree, bool beta_varies_across_faces)
      : domain_(settings.domain), equation_(settings.equation), across_(beta_varies_across_faces) {
    for (int axis = 0; axis < 3; ++axis) {
      u_[axis] = fitting(domain_.boundary[axis], degree);
      t_u_[axis] = u_[axis].times_t();
    }
  }

  Values solution() const {
    return tabulate(domain_.cells(), [&](Index3 cell) { return u(cell); });
  }
  Arrays arrays() const {
    Arrays arrays;
    for (int axis = 0; axis < 3; ++axis) {
      arrays.beta[axis] =
          tabulate(faces_of(domain_.cells(), axis), [&](Index3 at) { return beta(axis, at); });
    }
    arrays.alpha.assign(domain_.n.product(), alpha);
    arrays.f = tabulate(domain_.cells(), [&](Index3 cell) {
      double outflow = 0;
      for (int axis = 0; axis < 3; ++axis) outflow += flux(axis, cell + along(axis)) - flux(axis, cell);
      return equation_.a * alpha * u(cell) - equation_.b * outflow / spacing(domain_);
    });
    return arrays;
  }

 private:
  static constexpr double alpha = 1.5;

  double t(int axis, double index) const { return index / domain_.n[axis]; }
  double mean(const Polynomial& p, int axis, Index3 cell) const {
    return p.mean(t(axis, cell[axis]), t(axis, cell[axis] + 1));
  }
  double u(Index3 cell) const { return mean(u_[0], 0, cell) * mean(u_[1], 1, cell) * mean(u_[2], 2, cell); }

  // d beta / dt along `axis`, on the faces with that `normal`
  double gradient(int normal, int axis) const {
    return domain_.periodic(axis) || (axis != normal && !across_) ? 0 : 0.2 + 0.1 * axis + 0.05 * normal;
  }
  double beta(int normal, Index3 face) const {
    double sum = 1;
    for (int axis = 0; axis < 3; ++axis) {
      sum += gradient(normal, axis) * t(axis, face[axis] + (axis == normal ? 0 : 0.5));
    }
    return sum;
  }
  // The mean of beta du/dx over a face.
  double flux(int normal, Index3 face) const {
    const int p = (normal + 1) % 3, q = (normal + 2) % 3;
    const double here = t(normal, face[normal]), u_p = mean(u_[p], p, face), u_q = mean(u_[q], q, face);
    const double weighted = (1 + gradient(normal, normal) * here) * u_p * u_q +
                            gradient(normal, p) * mean(t_u_[p], p, face) * u_q +
                            gradient(normal, q) * u_p * mean(t_u_[q], q, face);
    return weighted * u_[normal].slope(here) / (domain_.n[normal] * spacing(domain_));
  }

  Domain domain_;
  Equation equation_;
  bool across_;
  std::array<Polynomial, 3> u_, t_u_;
};

class PolynomialFixture : public OnBackend {
 protected:
  double error(const std::string& options, int degree, bool beta_varies_across_faces, Equation equation) {
    Settings settings = options_of("--n 16x8x12 --cycle v --rtol 1e-12" + options).settings;
    settings.equation = equation;
    const PolynomialProblem problem(settings, degree, beta_varies_across_faces);
    Multigrid solver(settings, machine(settings.execution));
    const Solution found = solve_arrays(solver, problem.arrays());
    EXPECT_EQ(found.result.status, Status::converged);
    const bool singular = equation.a == 0 && !has_dirichlet_wall(settings.domain);
    return relative_difference(found.u, singular ? without_mean(problem.solution()) : problem.solution());
  }

  void expect_exact(int order, int degree, bool beta_varies_across_faces) {
    for (const std::string& boundary :
         Texts{"dirichlet", "neumann", "periodic", "periodic,neumann,dirichlet", "dirichlet,periodic,neumann",
               "neumann,dirichlet,dirichlet,neumann,neumann,dirichlet"}) {
      const std::string options =
          " --order " + std::to_string(order) + " --boundary " + boundary + next_variant();
      SCOPED_TRACE(options);
      EXPECT_LT(error(options, degree, beta_varies_across_faces, {.a = 3, .b = 0.7}), 1e-10);
      const bool only_a_constant_fits = boundary == "periodic" || (boundary == "neumann" && degree == 2);
      if (only_a_constant_fits) continue;
      EXPECT_LT(error(options, degree, beta_varies_across_faces, {}), 1e-10);
    }
  }
};
FVMG_ON_EACH_BACKEND(Polynomials, PolynomialFixture);

TEST_P(Polynomials, Order2IsExactForQuadratics) { expect_exact(2, 2, false); }
TEST_P(Polynomials, Order4IsExactForQuartics) { expect_exact(4, 4, false); }
TEST_P(Polynomials, Order4IsExactWhereBetaVariesAcrossFaces) { expect_exact(4, 2, true); }

// The tests above would notice a missing term.
TEST_P(Polynomials, Order2IsNotExactForWhatNeedsOrder4) {
  EXPECT_GT(error(" --order 2", 4, false, {}), 1e-5);
  EXPECT_GT(error(" --order 2", 2, true, {}), 1e-5);
}

Polynomial monomial(int power) { return power == 0 ? Polynomial{{1}} : monomial(power - 1).times_t(); }

template <int Degree>
void expect_exact_interpolation() {
  for (int power = 0; power <= Degree; ++power) {
    const Polynomial u = monomial(power);
    const auto children = split_cell<Degree, double>([&](int cell) { return u.mean(cell, cell + 1); });
    EXPECT_NEAR(children.low, u.mean(0, 0.5), 1e-14) << "degree " << Degree << ", x^" << power;
    EXPECT_NEAR(children.high, u.mean(0.5, 1), 1e-14) << "degree " << Degree << ", x^" << power;
  }
}

TEST(Formulas, InterpolationIsExactToItsDegree) {
  expect_exact_interpolation<2>();
  expect_exact_interpolation<4>();
}

TEST(Formulas, WallsAreExactToTheDegreeThatTheirWidthAllows) {
  for (const Boundary boundary : {Boundary::dirichlet, Boundary::neumann}) {
    for (const auto [asked, width, degree] :
         {std::array{4, 8, 4}, {4, 4, 4}, {4, 3, 2}, {4, 2, 2}, {2, 8, 2}, {2, 2, 2}, {2, 1, 1}}) {
      Domain domain{uniform(width)};
      domain.boundary.fill({boundary, boundary});
      for (const WallFormula<double>& formula : wall_formulas<double>(domain, asked)) {
        for (int power = 0; power <= degree; ++power) {
          if (power == (boundary == Boundary::dirichlet ? 0 : 1)) continue;  // breaks the wall's condition
          const Polynomial u = monomial(power);
          for (int ghost = 0; ghost < (degree == 4 ? 2 : 1); ++ghost) {
            EXPECT_NEAR(formula.ghost(ghost, [&](int cell) { return u.mean(cell, cell + 1); }),
                        u.mean(-ghost - 1, -ghost), 1e-12)
                << "degree " << asked << ", width " << width << ", x^" << power << ", ghost " << ghost;
          }
        }
      }
    }
  }
}

TEST(Formulas, BetaIsExtrapolatedExactlyToTheDegreeThatTheWidthAllows) {
  for (const auto [width, degree] : {std::array{8, 4}, {5, 4}, {4, 3}, {3, 1}, {2, 1}, {1, 0}}) {
    for (int power = 0; power <= degree; ++power) {
      const Polynomial beta = monomial(power);
      EXPECT_NEAR(extrapolate<double>(width, [&](int cell) { return beta.mean(cell, cell + 1); }),
                  beta.mean(-1, 0), 1e-12)
          << "width " << width << ", x^" << power;
    }
  }
}

FVMG_ON_EACH_BACKEND(ObservedOrder, OnBackend);

// The exact problem's beta varies along every wall.
TEST_P(ObservedOrder, IsTheNominalOneForEachKindOfBoundary) {
  for (const std::string& command : combinations(
           {{"--n 64 --problem exact --cycle v --rtol 1e-9"},
            orders,
            {" --boundary dirichlet", " --boundary periodic", " --boundary neumann",
             " --boundary dirichlet,neumann,periodic,periodic,neumann,dirichlet --equation helmholtz"}})) {
    SCOPED_TRACE(command);
    const std::vector<SizeRun> sizes = measured(command).sizes;
    ASSERT_EQ(sizes.size(), 3U);
    const double observed = std::log2(sizes[1].exact_error.value() / sizes[0].exact_error.value());
    EXPECT_NEAR(observed, options_of(command).settings.method.order, 0.2);
  }
}

}  // namespace
}  // namespace fvmg
