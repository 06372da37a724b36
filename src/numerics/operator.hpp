// The matrix of one level, A u = mass u - scale net_flux(u), and its diagonal.
#pragma once

#include "grid/field.hpp"
#include "grid/shell.hpp"
#include "numerics/stencil.hpp"
#include "numerics/walls.hpp"

namespace fvmg {

template <class T>
struct Operator {
  Field<T> beta_i, beta_j, beta_k;
  Field<T> mass;              // a alpha; absent for Poisson
  T scale = 0;                // b / h^2
  Shell shell;                // the cells whose diagonal a wall affects
  T* wall_weights = nullptr;  // what the walls add to the own weight of each
  RowEndSlots row_end_slots;
  T* row_end_gains = nullptr;  // only where a GPU fuses red and black at order 4
  bool tiled = false;          // a GPU's tuned kernels stream this level through shared memory
  bool bricks = false;         // or they take it a brick at a time

  FVMG_INLINE Field<T> beta(int axis) const { return axis == 0 ? beta_i : axis == 1 ? beta_j : beta_k; }

  template <class Value>
  FVMG_INLINE Value apply(Value u_here, Value flux, Value mass_here) const {
    return mass_here * u_here - scale * flux;
  }

  FVMG_INLINE T wall_weight(Index3 cell) const {
    return shell.regular.contains(cell) ? 0 : wall_weights[shell.offset(cell)];
  }

  template <class Value>
  FVMG_INLINE Value diagonal(Value own_weight, Value mass_here) const {
    return mass_here - scale * own_weight;
  }

  bool operator==(const Operator&) const = default;
};

// The row of A at a site, and its product with u. `Reader` gives the stencil's values around the site.
template <class T, int Order, class Reader>
struct RowOf {
  using Lanes = typename Reader::Lanes;
  using Value = typename Lanes::Value;

  const Operator<T>& matrix;
  Site site;
  Reader reader;

  FVMG_INLINE Value read(Field<T> field) const { return Lanes::load(site.in(field)); }
  FVMG_INLINE Value mass() const { return matrix.mass ? read(matrix.mass) : Value(0); }
  FVMG_INLINE auto u() const {
    return [this](Index3 step) FVMG_FLAT { return reader.u(site, step); };
  }
  FVMG_INLINE auto beta() const {
    return [this](int axis, Index3 step) FVMG_FLAT { return reader.beta(matrix, site, axis, step); };
  }

  // A traversal that shares each face's flux between its two cells has this ready.
  FVMG_INLINE Value inflow() const {
    if constexpr (Reader::has_inflow) {
      return reader.inflow;
    } else {
      return net_flux<Order, T>(u(), beta());
    }
  }

  FVMG_INLINE Value product() const {
    const Value flux = inflow();
    return matrix.apply(u()(here), flux, mass());
  }
  FVMG_INLINE Value residual(Field<T> f) const {
    const Value rhs = read(f);
    return rhs - product();
  }
  // (f - A u) / D, or over `divisor` if that is a field.
  FVMG_INLINE Value correction(Field<T> f, Field<T> divisor = {}) const {
    // The stencil comes before any branch, so that all of its loads are under way together.
    const Value rhs = read(f), flux = inflow();
    const Value weight = own_weight(), mass_here = mass();
    return (rhs - matrix.apply(u()(here), flux, mass_here)) /
           (divisor ? read(divisor) : matrix.diagonal(weight, mass_here));
  }
  FVMG_INLINE Value diagonal() const { return matrix.diagonal(own_weight(), mass()); }

  FVMG_INLINE Value own_weight() const {
    return centre_weight<Order, T>(beta()) + reader.wall_weight(matrix, site);
  }
};

// Reads one cell's stencil straight from the fields.
template <class T>
struct FieldReader {
  using Lanes = OneLane<T>;
  static constexpr bool has_inflow = false;

  Field<T> field;  // u

  FVMG_INLINE T u(const Site& site, Index3 step) const { return *site.moved(step).in(field); }
  FVMG_INLINE T beta(const Operator<T>& matrix, const Site& site, int axis, Index3 step) const {
    return *site.moved(step).in(matrix.beta(axis));
  }
  FVMG_INLINE T wall_weight(const Operator<T>& matrix, const Site& site) const {
    return matrix.wall_weight(site.cell);
  }
};

template <class T, int Order>
using MatrixRow = RowOf<T, Order, FieldReader<T>>;

}  // namespace fvmg
