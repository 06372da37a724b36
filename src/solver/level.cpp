#include "solver/level.hpp"

#include <utility>

#include "numerics/problem.hpp"

namespace fvmg {
namespace {

template <class T>
Array<WallFormula<T>> upload_formulas(Backend& backend, const Domain& domain, int degree) {
  const auto formulas = wall_formulas<T>(domain, degree);
  return {backend, std::vector(formulas.begin(), formulas.end())};
}

Route ghost_route(const LevelPlan& plan, int order, bool fused) {
  return {plan.decomposition, plan.decomposition, exchange_depth(order, fused), order / 2};
}

}  // namespace

Cover::Cover(Backend& backend, const Layout& layout, const std::vector<Patch>& boxes)
    : whole(backend, boxes) {
  const OverlapSplit split = layout.split_for_overlap(boxes);
  inner = {backend, split.inner};
  outer = split.inner.empty() ? whole : PartTable<Patch>(backend, split.outer);
}

template <class T>
Level<T>::Level(const Settings& settings, const LevelPlan& plan, const Machine& machine, Communicator ranks)
    : plan(plan),
      order(settings.method.order),
      layout(plan.decomposition, machine.ranks.rank(), plan.padding),
      network{machine.ranks, machine.gpu_aware_mpi},
      backend(plan.on_gpu ? *machine.device : *machine.host),
      cover(backend, layout, layout.patches()),
      storage(backend, layout.storage()),
      wall_rows(backend, layout.wall_rows(order / 2)),
      wall_row_faces(backend, layout.wall_faces_of_rows(order / 2)),
      ranks_(std::move(ranks)),
      // A GPU's tiles read 32 bytes before each row, and run fastest if those start a line.
      skew_(plan.on_gpu && settings.execution.kernels == Kernels::tuned ? 32 / sizeof(T) : 0),
      wall_faces_(backend, layout.wall_faces()),
      quadratic_(upload_formulas<T>(backend, layout.domain(), 2)),
      quartic_(upload_formulas<T>(backend, layout.domain(), 4)),
      exchange_(ghost_route(plan, order, false), plan.padding, backend, backend, network) {
  if (plan.fused)
    deep_exchange_.emplace(ghost_route(plan, order, true), plan.padding, backend, backend, network);
  view.boxes = cover.whole.parts();
  view.cells = static_cast<double>(layout.domain().n.product());

  Operator<T>& matrix = view.matrix;
  for (Field<T>* field : {&u, &spare, &f, &matrix.beta_i, &matrix.beta_j, &matrix.beta_k})
    *field = new_field();
  if (settings.equation.a != 0) matrix.mass = new_field();
  if (settings.method.smoother == Smoother::l1_jacobi) l1_divisor = new_field();
  if (plan.fused && settings.method.smoother == Smoother::chebyshev) {
    before = new_field();
    between = new_field();
  }
  if (plan.bottom) {
    bottom_vectors = new_vectors(6);
    view.inverse_diagonal = new_field();
  }

  matrix.shell = {regular_cells(layout.domain(), order), layout.block()};
  matrix.wall_weights = arrays_.emplace_back(backend, std::vector<T>(matrix.shell.size())).data();
  if (needs_row_end_gains(plan, order)) {
    matrix.row_end_slots = {layout.block()};
    matrix.row_end_gains = arrays_.emplace_back(backend, matrix.row_end_slots.size()).data();
  }
  matrix.tiled = plan.tiled;
  const double h = spacing(layout.domain());
  matrix.scale = static_cast<T>(settings.equation.b / (h * h));
}

// Filling it now puts each page near the thread that will use it.
template <class T>
Field<T> Level<T>::new_field() {
  const auto new_colour = [&] {
    return arrays_.emplace_back(backend, layout.colour_size() + skew_).data() + skew_;
  };
  const Field<T> field{new_colour(), new_colour()};
  fill(field, 0);
  return field;
}

template <class T>
KrylovVectors<Field<T>> Level<T>::new_vectors(int count) {
  KrylovVectors<Field<T>> vectors;
  for (Field<T>* field : {&vectors.r, &vectors.z, &vectors.p, &vectors.v, &vectors.shadow, &vectors.t}) {
    if (count-- > 0) *field = new_field();
  }
  return vectors;
}

template <class T>
FillWalls<T> Level<T>::walls(Field<T> x) const {
  FillWalls<T> fill = interpolation_walls(x, order);
  fill.corners = false;
  return fill;
}

template <class T>
FillWalls<T> Level<T>::interpolation_walls(Field<T> x, int degree) const {
  const Domain& domain = layout.domain();
  return {wall_faces_.parts(),       view.boxes, x,   (degree == 4 ? quartic_ : quadratic_).data(), domain.n,
          clear_of_walls(domain, 0), degree / 2, true};
}

template class Level<float>;
template class Level<double>;

}  // namespace fvmg
