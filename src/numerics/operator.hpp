// The matrix of one level, A u = mass u - scale net_flux(u), and its diagonal.
#pragma once

#include "grid/field.hpp"
#include "grid/shell.hpp"
#include "numerics/stencil.hpp"
#include "numerics/walls.hpp"

namespace fvmg {

// How many axes, counting from i, may have a wall within reach of a cell. Most cells have none.
constexpr int no_walls = 0, row_ends = 1, any_walls = 3;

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
// A SIMD traversal says which walls are near; a single cell finds out for itself.
template <class T, int Order, class Reader, int WalledAxes = any_walls>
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

  FVMG_INLINE Value product() const {
    const Value flux = net_flux<Order, T>(u(), beta());
    return matrix.apply(u()(here), flux, mass());
  }
  FVMG_INLINE Value residual(Field<T> f) const {
    const Value rhs = read(f);
    return rhs - product();
  }
  // (f - A u) / D, or over `divisor` if that is a field.
  FVMG_INLINE Value correction(Field<T> f, Field<T> divisor = {}) const {
    // The stencil comes before any branch, so that all of its loads are under way together.
    const Value rhs = read(f), flux = net_flux<Order, T>(u(), beta());
    const Value weight = own_weight(), mass_here = mass();
    return (rhs - matrix.apply(u()(here), flux, mass_here)) /
           (divisor ? read(divisor) : matrix.diagonal(weight, mass_here));
  }
  FVMG_INLINE Value diagonal() const { return matrix.diagonal(own_weight(), mass()); }

  FVMG_INLINE Value own_weight() const {
    const Value weight = centre_weight<Order, T>(beta());
    if constexpr (Lanes::count == 1) {
      return weight + matrix.wall_weight(site.cell);
    } else if constexpr (WalledAxes == any_walls) {
      return weight + Lanes::load(matrix.wall_weights + matrix.shell.offset(site.cell));
    } else if constexpr (WalledAxes == row_ends) {
      // Of this colour, only the row's first cell and its last can be in the shell.
      const int last = (matrix.shell.regular.hi.i - site.cell.i + 1) >> 1;
      const Value low = weight + Lanes::only(0, matrix.wall_weight(site.cell));
      if (last <= 0 || last >= Lanes::count) return low;
      return low + Lanes::only(last, matrix.wall_weight(site.cell + along(0, 2 * last)));
    } else {
      return weight;
    }
  }
};

// Reads one cell's stencil straight from the fields.
template <class T>
struct FieldReader {
  using Lanes = OneLane<T>;

  Field<T> field;  // u

  FVMG_INLINE T u(const Site& site, Index3 step) const { return *site.moved(step).in(field); }
  FVMG_INLINE T beta(const Operator<T>& matrix, const Site& site, int axis, Index3 step) const {
    return *site.moved(step).in(matrix.beta(axis));
  }
};

template <class T, int Order>
using MatrixRow = RowOf<T, Order, FieldReader<T>>;

}  // namespace fvmg
