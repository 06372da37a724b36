// A small level's matrix, assembled row by row with its ghosts folded in. That takes ten times the bytes of
// beta, but a product then needs no ghosts, and so no step to fill them.
#pragma once

#include <cstdint>

#include "grid/field.hpp"

namespace fvmg {

// The most entries off the diagonal, which a cell in a corner has.
FVMG_INLINE constexpr int row_width(int order) { return order == 4 ? 36 : 6; }

// Where a cell is in any field of its level.
struct Address {
  int code = 0;

  FVMG_INLINE static Address of(const Placement& place, Index3 cell) {
    return {2 * static_cast<int>(place.offset(cell)) + colour_of(cell)};
  }
  FVMG_INLINE int colour() const { return code & 1; }
  template <class T>
  FVMG_INLINE T* in(Field<T> field) const {
    return field.of(colour()) + (code >> 1);
  }
};

// (A u)(cell) = sum u(cell) + the total over its entries of weight (u(entry) - u(cell))
// Weights that multiply differences lose less to rounding.
template <class T>
struct RowHead {
  T sum = 0;
  T inverse_divisor = 0;  // of the diagonal, or of what L1-Jacobi has in its place
  Address address;
  int length = 0;  // the slots in use
};

template <class T>
struct SparseMatrix {
  Index3 n;
  int count = 0, width = 0;  // of rows, and of the slots in each
  RowHead<T>* heads = nullptr;
  T* weights = nullptr;
  Address* addresses = nullptr;
  std::uint16_t* columns = nullptr;  // the same cells by their rows, where those are few enough

  // Red cells come first, on any level that is smoothed.
  FVMG_INLINE int row_of(Index3 cell) const {
    const int index = cell.i + n.i * (cell.j + n.j * cell.k);
    return n.i % 2 == 0 ? colour_of(cell) * (count / 2) + index / 2 : index;
  }
  FVMG_INLINE int entry(int row, int slot) const { return slot * count + row; }

  FVMG_INLINE T residual(int row, Field<T> u, Field<T> f) const {
    const RowHead<T> head = heads[row];
    const T own = *head.address.in(u);
    T product = head.sum * own;
    for (int slot = 0; slot < head.length; ++slot)
      product += weights[entry(row, slot)] * (*addresses[entry(row, slot)].in(u)-own);
    return *head.address.in(f)-product;
  }
  bool operator==(const SparseMatrix&) const = default;
};

}  // namespace fvmg
