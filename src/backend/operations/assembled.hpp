// Operations on a small level of one box, whose matrix is assembled. None of them reads or fills a ghost.
#pragma once

#include "backend/operations/setup.hpp"
#include "backend/operations/smoothers.hpp"
#include "numerics/sparse_matrix.hpp"

namespace fvmg {

template <class T, int Order>
struct Assemble : OverCells {
  Operator<T> matrix;
  WallMap<T> walls;
  Field<T> divisor;  // in place of the diagonal
  SparseMatrix<T> out;

  FVMG_INLINE void operator()(const Patch& patch, Index3 cell) const {
    const MatrixRow<T, Order> stencil{matrix, Site::at(patch.place, cell), {}};
    FoldedRow<T, Order> folded(walls, cell, stencil.beta());
    const int row = out.row_of(cell);
    const auto move_to = [&](int slot, int place) {
      const int entry = out.entry(row, slot);
      out.weights[entry] = -matrix.scale * folded.weights[place];
      out.addresses[entry] = Address::of(patch.place, folded.cell(place));
      out.columns[entry] = static_cast<std::uint16_t>(out.row_of(folded.cell(place)));
      folded.weights[place] = 0;
    };

    // A neighbour has the same slot in every row, so that consecutive rows read consecutive cells. What the
    // walls bring in takes the slots of the ghosts, and then further ones.
    std::uint64_t taken = 0;
    for (int slot = 0; slot < folded.neighbours; ++slot) {
      const Index3 step = folded.steps[slot];
      const int place = folded.place(walls.inside.contains(cell + step) ? step : Index3{});
      if (folded.weights[place] != 0) taken |= std::uint64_t{1} << slot;
      move_to(slot, place);
    }
    int length = 0;
    for (int place = 0; place < folded.places; ++place) {
      if (folded.weights[place] == 0) continue;
      while ((taken >> length & 1) != 0) ++length;
      move_to(length++, place);
    }
    while (taken >> length != 0) ++length;
    out.heads[row] = {matrix.apply(T(1), folded.flux_of_one, stencil.mass()),
                      1 / (divisor ? stencil.read(divisor) : stencil.diagonal()),
                      Address::of(patch.place, cell), length};
  }
  bool operator==(const Assemble&) const = default;
};

constexpr int both_colours = 2;

// A Sweep of one colour, or a Relax of both.
template <class T>
struct SparseSweep {
  Field<T> u, out;
  int colour = both_colours;
  T step = 1, momentum = 0;

  FVMG_INLINE int first_row(int count) const { return colour == black ? count / 2 : 0; }
  FVMG_INLINE int end_row(int count) const { return colour == red ? count / 2 : count; }
  // The iterate before u is in a cell's `out`, where it matters.
  FVMG_INLINE T before(const T* out_here) const { return momentum != 0 ? *out_here : 0; }
  FVMG_INLINE T update(const RowHead<T>& head, T now, T before, T residual) const {
    return relaxed(now, before, residual * head.inverse_divisor, step, momentum);
  }
  bool operator==(const SparseSweep&) const = default;
};

// Several sweeps in turn, so that a GPU can keep the rows in registers between them. Each waits for the last,
// and so all of them together are one unit of work.
template <class T>
struct SparseSweeps {
  static constexpr int most = 8;

  Parts<Patch> parts;
  SparseMatrix<T> rows;
  Field<T> f;
  int count = 0;
  SparseSweep<T> sweeps[most] = {};

  FVMG_INLINE static Box range(const Patch& /*patch*/) { return {{}, uniform(1)}; }
  FVMG_INLINE void operator()(const Patch& /*patch*/, Index3 /*unit*/) const {
    for (int done = 0; done < count; ++done) {
      const SparseSweep<T>& sweep = sweeps[done];
      for (int row = sweep.first_row(rows.count); row < sweep.end_row(rows.count); ++row) {
        const RowHead<T> head = rows.heads[row];
        T* const out = head.address.in(sweep.out);
        *out =
            sweep.update(head, *head.address.in(sweep.u), sweep.before(out), rows.residual(row, sweep.u, f));
      }
    }
  }
  bool operator==(const SparseSweeps&) const = default;
};

// coarse_f = restrict(f - A u), and coarse_u = 0 if that is a field.
template <class T>
struct SparseRestrictResidual : OverCoarseCells {
  SparseMatrix<T> rows;
  Field<T> u, f, coarse_f, coarse_u;

  FVMG_INLINE void store(const Patch& patch, Index3 cell, T mean) const {
    patch.coarse.at(coarse_f, cell) = mean;
    if (coarse_u) patch.coarse.at(coarse_u, cell) = 0;
  }
  FVMG_INLINE void operator()(const Patch& patch, Index3 cell) const {
    store(patch, cell, mean_of_children(patch, cell, [&](const Site& child) FVMG_FLAT {
            return rows.residual(rows.row_of(child.cell), u, f);
          }));
  }
  bool operator==(const SparseRestrictResidual&) const = default;
};

// fine = interpolate(coarse), or fine += that. The unit of work is a fine cell.
template <class T, int Degree>
struct FoldedInterpolate {
  Parts<Patch> parts;
  WallMap<T> coarse_walls;
  Field<T> coarse, fine;
  bool add = false;

  FVMG_INLINE static Box range(const Patch& patch) { return patch.cells; }
  FVMG_INLINE void apply(const Patch& patch, const Parents<T, Degree>& parents, T& value) const {
    const T start = add ? value : 0;
    value = start + parents.interpolate([&](Index3 cell) FVMG_FLAT { return patch.coarse.at(coarse, cell); });
  }
  FVMG_INLINE void operator()(const Patch& patch, Index3 cell) const {
    apply(patch, {coarse_walls, cell}, patch.place.at(fine, cell));
  }
  bool operator==(const FoldedInterpolate&) const = default;
};

}  // namespace fvmg
