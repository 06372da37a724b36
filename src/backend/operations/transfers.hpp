// Operations between a level and the next coarser one.
#pragma once

#include "backend/operations/ghosts.hpp"
#include "backend/operations/reduction.hpp"
#include "grid/parts.hpp"
#include "numerics/interpolation.hpp"

namespace fvmg {

// Operations whose unit of work is a coarse cell and its eight children. The patches are the fine level's.
struct OverCoarseCells {
  Parts<Patch> parts;

  FVMG_INLINE static Box range(const Patch& patch) { return patch.cells.coarsened(); }
  bool operator==(const OverCoarseCells&) const = default;
};

// The lowest child of a coarse cell is always red.
FVMG_INLINE Site first_child(const Patch& patch, Index3 cell) {
  return {2 * cell, red, 0, patch.place.offset(2 * cell), patch.place.row, patch.place.plane};
}
FVMG_INLINE constexpr Index3 to_child(int child) { return {child & 1, (child >> 1) & 1, child >> 2}; }

template <class Value>
FVMG_INLINE auto mean_of_children(const Patch& patch, Index3 cell, Value value) {
  const Site first = first_child(patch, cell);
  auto sum = value(first);
  FVMG_UNROLL_STENCILS
  for (int child = 1; child < 8; ++child) sum += value(first.moved(to_child(child)));
  return sum / 8;
}

// coarse = the mean of the eight fine cells. The max norm of `fine` comes with it, for free.
template <class T>
struct Restrict : OverCoarseCells {
  Field<T> fine, coarse;
  Slot slot = Slot::scratch;

  FVMG_INLINE Largest operator()(const Patch& patch, Index3 cell) const {
    Largest norm;
    patch.coarse.at(coarse, cell) = mean_of_children(patch, cell, [&](const Site& child) FVMG_FLAT {
      norm.merge(Largest::of(*child.in(fine)));
      return *child.in(fine);
    });
    return norm;
  }
  bool operator==(const Restrict&) const = default;
};

// fine = interpolate(coarse), or fine += that. The ghosts of `coarse` are fresh, corners too. Like a
// smoother, it ends by filling the walls of its result.
template <class T, int Degree>
struct Interpolate : OverCoarseCells {
  Field<T> coarse, fine;
  bool add = false;
  FillWalls<T> walls;
  Parts<WallFace> wall_row_faces;
  Handover handover;   // for a GPU's tuned kernel: no level hands over without it
  bool tiled = false;  // the level is large enough for a GPU to see to the ends of rows as it goes
  int run = 1;  // coarse cells along k in a unit of work; neighbours there share most of their arithmetic
  static constexpr bool last = true;

  FVMG_INLINE Box range(const Patch& patch) const {
    const Box cells = patch.cells.coarsened();
    return cells.with(2, 0, (cells.extent().k + run - 1) / run);
  }
  FVMG_INLINE void operator()(const Patch& patch, Index3 unit) const {
    const Index3 first = unit.with(2, patch.cells.lo.k / 2 + unit.k * run);
    const int left = patch.cells.hi.k / 2 - first.k;
    split_run(patch, first, run < left ? run : left, [&](int plane) FVMG_FLAT {
      return [&, site = Site::at(patch.coarse, first + along(2, plane))](int di, int dj) FVMG_FLAT {
        return *site.moved({di, dj, 0}).in(coarse);
      };
    });
  }

  // Splits `count` cells along k. around(plane)(di, dj) is the coarse value that far from `first`.
  template <class Around>
  FVMG_INLINE void split_run(const Patch& patch, Index3 first, int count, Around around) const {
    constexpr int reach = Degree / 2;
    Quarters window[Degree + 1];
    FVMG_UNROLL
    for (int k = -reach; k < reach; ++k) window[k + reach + 1] = split_plane(around(k));
    Site site = first_child(patch, first);
    for (int k = 0; k < count; ++k, site = site.moved(along(2, 2))) {
      T values[8];  // read first, as they come from furthest away
      FVMG_UNROLL
      for (int child = 0; child < 8; ++child) values[child] = add ? *site.moved(to_child(child)).in(fine) : 0;
      FVMG_UNROLL
      for (int slot = 0; slot < Degree; ++slot) window[slot] = window[slot + 1];
      window[Degree] = split_plane(around(k + reach));
      FVMG_UNROLL
      for (int child = 0; child < 8; ++child) {
        const auto halves =
            split_cell<Degree, T>([&](int dk) FVMG_FLAT { return window[reach + dk].of[child & 3]; });
        values[child] += child < 4 ? halves.low : halves.high;
      }
      FVMG_UNROLL
      for (int child = 0; child < 8; ++child) *site.moved(to_child(child)).in(fine) = values[child];
    }
  }

  struct Quarters {
    T of[4];  // numbered like the lower four children
  };

  // Splits a coarse cell along i and then along j.
  template <class Plane>
  FVMG_INLINE static Quarters split_plane(Plane at) {
    const auto row = [&](int dj) FVMG_FLAT {
      return split_cell<Degree, T>([&](int di) FVMG_FLAT { return at(di, dj); });
    };
    const auto left = split_cell<Degree, T>([&](int dj) FVMG_FLAT { return row(dj).low; });
    const auto right = split_cell<Degree, T>([&](int dj) FVMG_FLAT { return row(dj).high; });
    return {{left.low, right.low, left.high, right.high}};
  }
  bool operator==(const Interpolate&) const = default;
};

}  // namespace fvmg
