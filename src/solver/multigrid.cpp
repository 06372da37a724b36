#include "solver/multigrid.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "solver/bus.hpp"
#include "solver/coefficients.hpp"
#include "solver/iteration.hpp"

namespace fvmg {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

std::vector<LevelPlan> plan_that_fits(const Settings& settings, const Machine& machine) {
  std::vector<LevelPlan> plan = plan_levels(settings, machine.ranks.size(), machine.device != nullptr);
  const std::string shortfall =
      memory_shortfall(machine, memory_needed(settings, plan, machine.ranks.rank()));
  if (!shortfall.empty()) throw InputError(shortfall);
  return plan;
}

template <class T>
void poison_fields(Level<T>& level, std::initializer_list<Field<T>> fields) {
  for (const Field<T> field : fields) {
    if (field) level.fill(field, static_cast<T>(not_a_number));
  }
}

template <class T>
void poison_vectors(Level<T>& level, const KrylovVectors<Field<T>>& vectors) {
  poison_fields(level, {vectors.r, vectors.p, vectors.v, vectors.z, vectors.shadow, vectors.t});
}

template <class T>
void poison_levels(Hierarchy<T>& grids, int from, bool keep_rhs) {
  for (int depth = from; depth <= grids.coarsest(); ++depth) {
    Level<T>& level = grids.levels[depth];
    poison_fields(level, {level.u, level.spare, level.before, level.between,
                          keep_rhs && depth == from ? Field<T>{} : level.f});
    poison_vectors(level, level.bottom_vectors);
  }
}

}  // namespace

struct Multigrid::State {
  State(const Settings& wanted, const Machine& given)
      : settings(wanted),
        machine(given),
        plan(plan_that_fits(settings, machine)),
        cycles{settings.method, {settings, plan, machine}, {}} {
    if (settings.method.precision == Precision::mixed) cycles.rounded.emplace(settings, plan, machine);
    use(settings.execution.kernels);
  }

  Level<double>& level(int depth) { return cycles.full.levels[depth]; }
  Level<double>& top() { return level(selected); }

  void use(Kernels kernels) const {
    machine.host->select(kernels);
    machine.main_backend().select(kernels);
  }

  // Moves a caller's array into or out of a field of the finest level.
  void copy_dense(Field<double> field, Index3 faces, const double* from, double* to) {
    Level<double>& finest = level(0);
    const bool missing = !finest.idle() && from == nullptr && to == nullptr;
    machine.ranks.refuse_together(missing ? "an array is null on a rank that has cells" : "");
    if (finest.idle()) return;
    const Box all{finest.layout.block().lo, finest.layout.block().hi + faces};
    if (machine.main_backend().on_device(from != nullptr ? from : to) == finest.backend.is_gpu()) {
      finest.run(CopyDense{{finest.view.boxes, faces}, field, all, from, to});
      finest.backend.wait();
      return;
    }
    // The array is in the other memory. Half of it at a time fits in one colour of the spare field.
    double* const buffer = finest.spare.reds;
    const int middle = (all.lo.k + all.hi.k) / 2;
    std::int64_t done = 0;
    for (const Box half : {all.with(2, all.lo.k, middle), all.with(2, middle, all.hi.k)}) {
      const std::size_t bytes = half.size() * sizeof(double);
      if (from != nullptr) bus.copy(buffer, from + done, bytes);
      finest.run(
          CopyDense{{finest.view.boxes, faces}, field, half, from != nullptr ? buffer : nullptr, buffer});
      if (to != nullptr) bus.copy(to + done, buffer, bytes);
      finest.backend.wait();
      done += half.size();
    }
  }

  const Settings settings;
  const Machine machine;
  const std::vector<LevelPlan> plan;
  Cycles cycles;
  Bus bus{machine};
  std::map<int, KrylovVectors<Field<double>>> outer_vectors;  // by depth
  int selected = 0;
};

Multigrid::Multigrid(const Settings& settings, const Machine& machine)
    : state_(std::make_unique<State>(settings, machine)) {
  select_level(0);
}

Multigrid::~Multigrid() = default;

const std::vector<LevelPlan>& Multigrid::plan() const { return state_->plan; }

Box Multigrid::local_cells() const { return state_->level(0).layout.block(); }

void Multigrid::set_coefficients(std::array<const double*, 3> beta, const double* alpha) {
  Level<double>& finest = state_->level(0);
  const Operator<double>& matrix = finest.view.matrix;
  for (int axis = 0; axis < 3; ++axis)
    state_->copy_dense(matrix.beta(axis), along(axis), beta[axis], nullptr);
  if (matrix.mass) {
    state_->copy_dense(matrix.mass, {}, alpha, nullptr);
    finest.run(Combine<double>{{finest.view.boxes}, matrix.mass, 0, {}, state_->settings.equation.a});
  }
  build_matrices(state_->cycles, state_->machine.ranks);
}

void Multigrid::set_rhs(const double* f) {
  state_->copy_dense(state_->level(0).f, {}, f, nullptr);
  accept_rhs();
}

void Multigrid::get_solution(double* u) { state_->copy_dense(state_->level(0).u, {}, nullptr, u); }

void Multigrid::get_rhs(double* f) { state_->copy_dense(state_->level(0).f, {}, nullptr, f); }

// The residual moves on to u, since a copy out of a GPU needs the spare field as its buffer.
void Multigrid::get_residual(double* residual) {
  Level<double>& finest = state_->level(0);
  finest.as_vectors([&](auto space) { space.residual(finest.spare, finest.u, finest.f); });
  finest.run(Combine<double>{{finest.view.boxes}, finest.u, 1, finest.spare});
  get_solution(residual);
}

void Multigrid::set_problem(Problem problem) {
  Level<double>& finest = state_->level(0);
  const Operator<double>& matrix = finest.view.matrix;
  const Domain& domain = state_->settings.domain;
  for (int axis = 0; axis < 3; ++axis) {
    if (problem == Problem::jump) {
      finest.run(Sample<SphereFaces>{
          {finest.view.boxes, along(axis)}, matrix.beta(axis), {domain.n, spacing(domain), axis}});
    } else {
      LevelFunction(finest, tabulate_beta(problem, domain, axis)).sample_into(matrix.beta(axis), along(axis));
    }
  }
  if (matrix.mass) finest.fill(matrix.mass, state_->settings.equation.a);
  build_matrices(state_->cycles, state_->machine.ranks);
  LevelFunction(finest, tabulate_rhs(problem, domain, state_->settings.equation)).sample_into(finest.f);
  accept_rhs();
}

// A singular problem has a solution only if f has no mean.
void Multigrid::accept_rhs() {
  Level<double>& finest = state_->level(0);
  finest.as_vectors([&](auto space) { space.project(finest.f); });
  select_level(0);
}

void Multigrid::select_level(int depth) {
  State& state = *state_;
  if (depth < 0 || depth > state.cycles.full.coarsest())
    throw InputError("there is no level " + std::to_string(depth));
  for (int finer = 0; finer < depth; ++finer) {
    state.cycles.full.transfers[finer].restrict(state.level(finer).f, state.level(finer + 1).f);
  }
  state.selected = depth;
  state.top().rhs_changed();
  if (!state.outer_vectors.contains(depth)) {
    state.outer_vectors[depth] = state.top().new_vectors(outer_vector_count(state.settings.method));
  }
  state.machine.main_backend().wait();  // so that the first solve is the same sequence of graphs as the rest
}

Result Multigrid::solve() {
  if (state_->top().idle()) return {};
  state_->use(state_->settings.execution.kernels);
  return iterate(state_->cycles, state_->selected, state_->outer_vectors[state_->selected]);
}

Result Multigrid::shared(Result result) const {
  const Communicator& ranks = state_->machine.ranks;
  if (state_->top().plan.decomposition.ranks() == ranks.size()) return result;
  ranks.broadcast_values(&result.status);
  ranks.broadcast_values(&result.iterations);
  ranks.broadcast_values(&result.rhs_norm);
  result.history.resize(result.iterations);
  ranks.broadcast_values(result.history.data(), result.history.size());
  result.residual = result.history.back();
  return result;
}

void Multigrid::poison() {
  poison_levels(state_->cycles.full, state_->selected, true);
  if (state_->cycles.rounded) poison_levels(*state_->cycles.rounded, state_->selected, false);
  poison_vectors(state_->top(), state_->outer_vectors[state_->selected]);
}

double Multigrid::plain_residual() {
  Level<double>& level = state_->top();
  state_->use(Kernels::plain);
  poison_fields(level, {level.spare});
  level.run(Combine<double>{{level.view.boxes}, level.spare, 1, level.u});
  level.as_vectors([&](auto space) { space.residual({}, level.spare, level.f); });
  const double residual = level.reduced_here(Slot::scratch);
  state_->use(state_->settings.execution.kernels);
  return state_->machine.ranks.max(residual);
}

double Multigrid::solution_norm() {
  Level<double>& level = state_->top();
  return state_->machine.ranks.max(level.reduce(MaxNorm<double>{{level.view.boxes}, level.u}));
}

double Multigrid::solution_fingerprint() {
  Level<double>& level = state_->top();
  return state_->machine.ranks.max(level.reduce(Dot<double>{{level.view.boxes}, level.u, level.u}));
}

double Multigrid::ghost_error() {
  Largest worst;
  for (int depth = state_->selected; depth <= state_->cycles.full.coarsest(); ++depth) {
    Level<double>& level = state_->level(depth);
    const Domain& domain = level.layout.domain();
    if (std::min({domain.n.i, domain.n.j, domain.n.k}) < level.order) break;  // the formulas drop in degree
    const LevelFunction polynomial(level, tabulate_wall_polynomial(domain, level.order));
    poison_fields(level, {level.u});
    polynomial.sample_into(level.u);
    level.refresh(level.u);
    worst.merge(Largest::of(polynomial.distance_to(level.u, level.order / 2)));
  }
  return state_->machine.ranks.max(worst.value());
}

double Multigrid::exact_error() {
  Level<double>& level = state_->top();
  return state_->machine.ranks.max(
      LevelFunction(level, tabulate_exact_solution(level.layout.domain())).distance_to(level.u));
}

double Multigrid::richardson_error() {
  const int finer = state_->selected - 1;
  if (finer < 0) throw InputError("the finest level has no finer one to compare with");
  Level<double>& level = state_->top();
  state_->cycles.full.transfers[finer].restrict(state_->level(finer).u, level.spare);
  level.run(Combine<double>{{level.view.boxes}, level.spare, 1, level.u, -1});
  return state_->machine.ranks.max(level.reduce(MaxNorm<double>{{level.view.boxes}, level.spare}));
}

}  // namespace fvmg
