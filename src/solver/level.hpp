// One level of the hierarchy on one rank: its fields, its matrix, and the upkeep of its ghosts.
#pragma once

#include <optional>
#include <vector>

#include "backend/backend.hpp"
#include "comm/exchange.hpp"
#include "solver/level_arrays.hpp"

namespace fvmg {

// Calls work(std::integral_constant<int, order>), so that a choice made at run time can pick a template.
template <class Work>
decltype(auto) with_order(int order, Work work) {
  return order == 4 ? work(std::integral_constant<int, 4>{}) : work(std::integral_constant<int, 2>{});
}

// Which ghosts of u a stencil needs from an exchange.
enum class Ghosts { for_one_sweep, for_two };

// A level's boxes: whole, and split so that work on the inner parts can hide messages.
struct Cover {
  Cover() = default;
  Cover(Backend& backend, const Layout& layout, const std::vector<Patch>& boxes, bool overlaps);

  PartTable<Patch> whole, inner, outer;
};

template <class T>
class Level : public LevelArrays<T> {
 public:
  // `ranks` are the ones with cells on this level. An idle rank has a Level too, on which nothing happens.
  Level(const Settings& settings, const LevelPlan& plan, const Machine& machine, Communicator ranks);

  const LevelPlan& plan;
  const int order;
  const Layout layout;
  const Network network;
  Backend& backend;
  const bool overlaps;  // work with messages, where the block is large enough
  const Cover cover;
  const PartTable<Patch> storage;
  PartTable<Patch> wall_rows;  // these two on a tiled level only
  PartTable<WallFace> wall_row_faces;
  double spectral_bound = 0;  // for Chebyshev

  using LevelArrays<T>::u, LevelArrays<T>::f, LevelArrays<T>::view;

  bool idle() const { return view.boxes.count == 0; }
  Field<T> new_field();
  KrylovVectors<Field<T>> new_vectors(int count) {
    return krylov_vectors(count, [&] { return new_field(); });
  }
  // Sets ghosts and padding too.
  void fill(Field<T> x, T value) { run(Combine<T>{{storage.parts()}, x, 0, {}, 0, value}); }

  // Wall ghosts as the operator reads them, and as an interpolation of that degree does.
  FillWalls<T> walls(Field<T> x) const;
  FillWalls<T> interpolation_walls(Field<T> x, int degree) const;
  // The same formulas, to be folded into weights.
  WallMap<T> wall_map(int degree) const;
  // Brings in the ghosts that other boxes hold, their wall ghosts included.
  void exchange(Field<T> x) {
    exchange_.begin(x, x, x == handed_over_);
    exchange_.finish();
  }
  // As deep as a fused pass reads, where there is one.
  void exchange_deep(Field<T> x) { (plan.fused ? *deep_exchange_ : exchange_)(x, x); }
  void refresh(Field<T> x) {
    run(walls(x));
    exchange(x);
  }
  // A fused pass reads f on the rim beyond each box.
  void rhs_changed() {
    if (plan.fused) exchange(f);
  }
  Handover handover() const { return plan.hands_over ? layout.handover() : Handover{}; }
  // After an operation that wrote `x` with handover(). Until the next one, an exchange has less to copy.
  void handed_over(Field<T> x) { handed_over_ = plan.hands_over ? x : Field<T>{}; }
  const Parts<Copy>& periodic_copies() const { return exchange_.local_copies(); }

  // Exchanges the ghosts of u, and calls work(parts, last) on `boxes`: first where no message is needed.
  template <class Work>
  void with_ghosts(const Cover& boxes, Ghosts wanted, Work work) {
    Exchange<T>& ghosts = wanted == Ghosts::for_one_sweep ? exchange_ : *deep_exchange_;
    ghosts.begin(u, u, u == handed_over_);
    if (boxes.inner.parts().count > 0) work(boxes.inner.parts(), false);
    ghosts.finish();
    work(boxes.outer.parts(), true);
  }

  template <class Op>
  void run(const Op& operation) {
    if (idle()) return;
    handed_over_ = {};
    backend.at_level(layout.domain().n);
    backend.run(Operation<T>(operation));
  }
  // This rank's share of the last reduction into `slot`.
  double reduced_here(Slot slot) { return idle() ? 0 : backend.reduced(slot); }
  double largest(Slot slot) { return ranks_.max(reduced_here(slot)); }
  // Over the ranks with cells on this level.
  template <class Op>
  double reduce(const Op& operation) {
    run(operation);
    return std::is_same_v<ResultOf<Op>, Sum> ? ranks_.sum(reduced_here(operation.slot))
                                             : largest(operation.slot);
  }
  // Calls work(space) with this level's fields as a VectorSpace.
  template <class Work>
  decltype(auto) as_vectors(Work work) {
    return with_order(order, [&](auto Order) { return work(VectorSpace<T, Order(), Level>{view, *this}); });
  }

 private:
  Communicator ranks_;
  int skew_;
  std::vector<Memory> arrays_;
  PartTable<WallFace> wall_faces_;
  Array<WallFormula<T>> quadratic_, quartic_;
  Exchange<T> exchange_;
  std::optional<Exchange<T>> deep_exchange_;
  Field<T> handed_over_;
};

// One smooth: method.sweeps sweeps of method.smoother on u.
template <class T>
void smooth(Level<T>& level, const Method& method);

}  // namespace fvmg
