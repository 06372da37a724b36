// The verdict must reject a broken solver, also at sizes for which it knows no values.
#include <cmath>
#include <limits>

#include "app/verdict.hpp"
#include "on_backend.hpp"

namespace fvmg {
namespace {

// A real back end, which can be made to commit a fault.
class Saboteur final : public Backend {
 public:
  explicit Saboteur(std::shared_ptr<Backend> real) : real_(std::move(real)) {}

  void skip_one_copy_in(int period) { period_ = period; }
  // Every operation gets it, so the solver solves a wrong system, but a consistent one.
  void use_at_every_wall(const WallFormula<double>& formula) {
    formulas_ = {*real_, std::vector(6, formula)};
  }
  int faults() const { return faults_; }

  void run(const Operation<double>& operation) override {
    if (period_ > 0 && std::holds_alternative<CopyCells<double>>(operation) &&
        dice_.between(1, period_) == 1) {
      ++faults_;
      return;
    }
    Operation<double> changed = operation;
    if (formulas_.data() != nullptr) std::visit([this](auto& op) { replace_formulas(op); }, changed);
    real_->run(changed);
  }

  void run(const Operation<float>& operation) override { real_->run(operation); }
  Identity identity() const override { return real_->identity(); }
  bool is_gpu() const override { return real_->is_gpu(); }
  Counters counters() const override { return real_->counters(); }
  std::size_t free_bytes() const override { return real_->free_bytes(); }
  Instruments* instruments() override { return real_->instruments(); }
  void at_level(Index3 n) override { real_->at_level(n); }
  Memory allocate(std::size_t bytes) override {
    allocated += bytes;
    return real_->allocate(bytes);
  }
  Memory allocate_pinned(std::size_t bytes) override { return real_->allocate_pinned(bytes); }
  bool on_device(const void* data) const override { return real_->on_device(data); }
  void copy(void* to, const void* from, std::size_t bytes) override { real_->copy(to, from, bytes); }
  void select(Kernels kernels) override { real_->select(kernels); }
  double reduced(Slot slot) override { return real_->reduced(slot); }
  void wait() override { real_->wait(); }
  void mark() override { real_->mark(); }
  void wait_for_mark() override { real_->wait_for_mark(); }

  std::size_t allocated = 0;

 private:
  template <class Op>
  void replace_formulas(Op& op) {
    if constexpr (std::is_same_v<Op, FillWalls<double>>) {
      op.formulas = formulas_.data();
      ++faults_;
    } else if constexpr (requires { op.walls; }) {
      replace_formulas(op.walls);
    }
  }

  std::shared_ptr<Backend> real_;
  Array<WallFormula<double>> formulas_;
  Dice dice_{1};
  int period_ = 0, faults_ = 0;
};

// A machine whose main back end is a Saboteur.
struct Rig {
  explicit Rig(Machine real) : machine(std::move(real)) {
    std::shared_ptr<Backend>& main = machine.device ? machine.device : machine.host;
    main = saboteur = std::make_shared<Saboteur>(main);
  }

  Machine machine;
  std::shared_ptr<Saboteur> saboteur;
};

class FaultFixture : public OnBackend {
 protected:
  // The fault begins after a sound set-up.
  Verdict verdict_on(const std::string& command, const std::function<void(Saboteur&)>& fault = {}) {
    const Options options = options_of(command);
    const Rig rig(machine(options.settings.execution));
    Multigrid solver(options.settings, rig.machine);
    solver.set_problem(options.problem);
    if (fault) fault(*rig.saboteur);
    Verdict verdict = judge(solver, options, measure(solver, rig.machine, options));
    EXPECT_EQ(rig.saboteur->faults() > 0, static_cast<bool>(fault));
    return verdict;
  }

  void expect_valid(const std::string& command, Basis basis) {
    const Verdict verdict = verdict_on(command);
    EXPECT_TRUE(verdict.valid()) << verdict.faults.front().text;
    EXPECT_EQ(verdict.basis, basis);
  }

  // From the most that the verdict can know of a run to the least.
  const std::vector<std::pair<std::string, Basis>> runs{
      {"--n 32", Basis::known_values},
      {"--n 32 --order 2 --smoother chebyshev", Basis::known_values},
      {"--n 80 --order 2", Basis::envelope},
      {"--n 40x24x32", Basis::general_bounds},
      {"--n 24 --order 2 --cycle v --problem constant --boundary periodic,neumann,dirichlet",
       Basis::general_bounds}};
};
FVMG_ON_EACH_BACKEND(Faults, FaultFixture);

TEST_P(Faults, ASkippedExchangeIsRejected) {
  for (const auto& [run, basis] : runs) {
    const std::string command = run + " --box 12" + tiles().front();
    SCOPED_TRACE(command);
    expect_valid(command, basis);
    for (const int period : {1, 2, 16}) {
      const auto skip = [=](Saboteur& backend) { backend.skip_one_copy_in(period); };
      EXPECT_FALSE(verdict_on(command, skip).valid()) << "one in " << period;
    }
  }
}

TEST_P(Faults, AWrongWallFormulaIsRejected) {
  constexpr WallFormula<double> linear{{{-1}, {0, -1}}};
  constexpr WallFormula<double> quadratic{{{-2.5, 0.5}, {-10.5, 2.5}}};
  constexpr WallFormula<double> mistyped_quartic{
      {{-6.4167, 43.0 / 12, -17.0 / 12, 0.25}, {-505.0 / 12, 335.0 / 12, -145.0 / 12, 2.25}}};
  for (const auto& [run, basis] : runs) {
    const std::string command = run + thresholds().front();
    SCOPED_TRACE(command);
    expect_valid(command, basis);
    const bool order_4 = options_of(command).settings.method.order == 4;
    for (const auto& formula :
         order_4 ? std::vector{linear, quadratic, mistyped_quartic} : std::vector{linear}) {
      const auto replace = [&](Saboteur& backend) { backend.use_at_every_wall(formula); };
      EXPECT_FALSE(verdict_on(command, replace).valid()) << "first weight " << formula.weight[0][0];
    }
  }
}

// A careless max norm drops NaN, and reports a residual of zero.
TEST_P(Faults, OneValueInFThatIsNotFiniteMakesTheRunInvalid) {
  for (const std::string& method :
       Texts{"", " --kernels plain", " --cycle v --box 8", " --levels 1 --sweeps 1", " --krylov cg",
             " --precision mixed", " --boundary periodic"}) {
    const std::string command =
        "--n 24x16x16" + method + (method == " --kernels plain" ? "" : next_variant());
    const Options options = options_of(command);
    const Machine& chosen = machine(options.settings.execution);
    const Domain& domain = options.settings.domain;
    Multigrid solver(options.settings, chosen);
    solver.set_problem(options.problem);
    const Values sound = random_arrays(domain, domain.cells(), 1).f;
    for (const auto& [cell, value] : {std::pair<std::size_t, double>{0, std::nan("")},
                                      {sound.size() / 2 + 131, std::nan("")},
                                      {sound.size() - 1, std::numeric_limits<double>::infinity()}}) {
      SCOPED_TRACE(command + ", cell " + std::to_string(cell));
      Values f = sound;
      f[cell] = value;
      solver.set_rhs(f.data());
      const Measurement measurement = measure(solver, chosen, options);
      const Result& result = measurement.sizes.front().result;
      EXPECT_EQ(result.status, Status::stalled);
      EXPECT_EQ(result.iterations, 1);
      EXPECT_FALSE(std::isfinite(result.residual));
      EXPECT_FALSE(std::isfinite(result.rhs_norm));
      EXPECT_FALSE(judge(solver, options, measurement).valid());
    }
  }
}

FVMG_ON_EACH_BACKEND(Allocation, OnBackend);

TEST_P(Allocation, TooLargeAProblemIsRefusedBeforeAny) {
  const Settings settings = options_of("--n 16384").settings;
  const Rig rig(machine());
  const Bytes needed = memory_needed(settings, plan_levels(settings, 1, on_gpu()), 0);
  const std::string refusal = refusal_of([&] { const Multigrid solver(settings, rig.machine); });
  EXPECT_TRUE(
      mentions(refusal, "needs " + std::to_string(on_gpu() ? needed.device : needed.host) + " bytes"));
  EXPECT_TRUE(mentions(refusal, "GiB) are free"));
  EXPECT_EQ(rig.saboteur->allocated, 0U);
}

TEST_P(Allocation, StaysWithinTheEstimateAndOutOfSolves) {
  for (const std::string& command :
       Texts{"--n 48", "--n 48 --box 12 --equation helmholtz", "--n 32 --krylov bicgstab --cycles 1",
             "--n 32 --precision mixed --smoother l1-jacobi --cycles 2"}) {
    SCOPED_TRACE(command);
    const Options options = options_of(command);
    const Rig rig(machine());
    Multigrid solver(options.settings, rig.machine);
    for (const int depth : {2, 1, 0}) solver.select_level(depth);
    const Bytes needed = memory_needed(options.settings, solver.plan(), 0);
    const std::size_t estimate = on_gpu() ? needed.device : needed.host;
    constexpr std::size_t small_tables = 16 << 10;  // of a level, which the estimate leaves out
    EXPECT_LE(rig.saboteur->allocated, estimate + small_tables * solver.plan().size());
    EXPECT_GT(rig.saboteur->allocated, estimate * 3 / 4);

    solver.set_problem(options.problem);
    const std::size_t after_set_up = rig.saboteur->allocated;
    solver.solve();
    EXPECT_EQ(rig.saboteur->allocated, after_set_up);
  }
}

}  // namespace
}  // namespace fvmg
