#include "solver/level.hpp"

#include <utility>

#include "grid/tile_shape.hpp"
#include "numerics/problem.hpp"

namespace fvmg {
namespace {

template <class T>
Array<WallFormula<T>> upload_formulas(Backend& backend, const Domain& domain, int degree) {
  const auto formulas = wall_formulas<T>(domain, degree);
  return {backend, std::vector(formulas.begin(), formulas.end())};
}

}  // namespace

Cover::Cover(Backend& backend, const Layout& layout, const std::vector<Patch>& boxes, bool overlaps)
    : whole(backend, boxes) {
  const OverlapSplit split = overlaps ? layout.split_for_overlap(boxes) : OverlapSplit{};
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
      // A kernel on bricks is too short to hide a message. Within a node, a CPU has to copy its messages
      // itself.
      overlaps(plan.on_gpu ? !plan.bricks : !machine.one_node),
      cover(backend, layout, layout.patches(), overlaps),
      storage(backend, layout.storage()),
      ranks_(std::move(ranks)),
      // A GPU's tiles read 32 bytes before each row, and run fastest if those start a line.
      skew_(plan.tiled && settings.execution.kernels == Kernels::tuned ? halo_bytes / sizeof(T) : 0),
      wall_faces_(backend, layout.wall_faces()),
      quadratic_(upload_formulas<T>(backend, layout.domain(), 2)),
      quartic_(upload_formulas<T>(backend, layout.domain(), 4)),
      exchange_(ghost_route(plan, order, false), plan.padding, backend, backend, network) {
  if (plan.fused)
    deep_exchange_.emplace(ghost_route(plan, order, true), plan.padding, backend, backend, network);
  if (plan.tiled) {
    wall_rows = {backend, layout.wall_rows(order / 2)};
    wall_row_faces = {backend, layout.wall_faces_of_rows(order / 2)};
  }
  view.boxes = cover.whole.parts();
  view.cells = static_cast<double>(layout.domain().n.product());

  const auto new_array = [&]<class U>(U*& array, std::size_t count) {
    const int values = static_cast<int>((count * sizeof(U) + sizeof(T) - 1) / sizeof(T));
    T* const data = Array<T>(arrays_.emplace_back(backend.allocate(values * sizeof(T)))).data();
    // Zeroed where it lies, as one long row whose two colours coincide.
    const Box row{{}, {2 * values, 1, 1}};
    run(Combine<T>{{{nullptr, 1, row.extent(), {row, row, {}, {}}}}, {data, data}, 0, {}});
    array = reinterpret_cast<U*>(data);
  };
  this->allocate(
      settings, plan, layout, [&] { return new_field(); }, new_array);
  view.matrix.tiled = plan.tiled;
  view.matrix.bricks = plan.bricks;
  const double h = spacing(layout.domain());
  view.matrix.scale = static_cast<T>(settings.equation.b / (h * h));
}

// Filling it now puts each page near the thread that will use it.
template <class T>
Field<T> Level<T>::new_field() {
  const auto new_colour = [&] {
    return Array<T>(arrays_.emplace_back(backend.allocate((layout.colour_size() + skew_) * sizeof(T))))
               .data() +
           skew_;
  };
  const Field<T> field{new_colour(), new_colour()};
  fill(field, 0);
  return field;
}

template <class T>
FillWalls<T> Level<T>::walls(Field<T> x) const {
  FillWalls<T> fill = interpolation_walls(x, order);
  fill.corners = false;
  return fill;
}

template <class T>
FillWalls<T> Level<T>::interpolation_walls(Field<T> x, int degree) const {
  const auto [formulas, n, inside] = wall_map(degree);
  return {wall_faces_.parts(), view.boxes, x, formulas, n, inside, degree / 2, true};
}

template <class T>
WallMap<T> Level<T>::wall_map(int degree) const {
  return {(degree == 4 ? quartic_ : quadratic_).data(), layout.domain().n,
          clear_of_walls(layout.domain(), 0)};
}

template class Level<float>;
template class Level<double>;

}  // namespace fvmg
