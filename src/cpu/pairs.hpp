// Stencils on both colours at once. At order 4 each face's flux is then worked out once, for its two cells.
#pragma once

#include <array>
#include <type_traits>
#include <vector>

#include "backend/operations/smoothers.hpp"
#include "cpu/lookahead.hpp"
#include "cpu/runs.hpp"

namespace fvmg::cpu {

// What a traversal hands to its work: the rows of the matrix for the even and the odd cells of a vector of
// pairs.
template <class Op, class Row>
struct PairVector {
  const Op& op;
  Row even, odd;
  Index3 first;                // pair
  std::ptrdiff_t evens, odds;  // cells left in the row; lanes beyond them hold padding
};

template <class T>
struct BalancedReader : SimdReader<T> {
  static constexpr bool has_inflow = true;

  typename SimdReader<T>::Value inflow;
};

// Goes through a block plane by plane, remembering the fluxes through the far faces of the last row and of
// the last plane.
template <template <class, int> class Op, class T, int Order>
class PairTraversal {
 public:
  PairTraversal(const Op<T, Order>& op, const Block& block, int threads, Field<T> out = {})
      : pass_(op, block.place), ahead_(op, block.place, threads, out), block_(block) {
    // An unaligned row may take a vector more.
    if (shares) under_.resize(std::size_t{1} * block.cells.extent().j * (vectors(block.cells) + 1));
  }

  // Calls work(PairVector) for all of plane k.
  template <class Work>
  void operator()(int k, Work work) {
    Fluxes* under = under_.data();
    ahead_.aim_above(block_, k, 2);
    for_each_strip<T>(block_.plane(k), pass_.place, [&](Box strip) {
      Runs<T> evens(pass_.op.matrix, strip, 0), odds(pass_.op.matrix, strip, 1);
      Fluxes behind[widest_strip<T> / Lanes::count];
      for (int j = strip.lo.j; j < strip.hi.j; ++j, under += shares ? vectors(strip) : 0) {
        const Index3 first = strip.lo.with(1, j);
        const std::ptrdiff_t begin = pass_.place.offset(first);
        Row row{first.with(0, first.i / 2), begin, begin + evens.count, begin + odds.count, behind, under};
        if constexpr (needs_diagonal) row.walls = {evens.wall_weights(j, k), odds.wall_weights(j, k)};
        const auto go = [&](auto colour) FVMG_FLAT {
          if (shares && j == strip.lo.j) near_faces<colour(), 1>(row, behind);
          if (shares && k == block_.cells.lo.k) near_faces<colour(), 2>(row, under);
          along_row<colour()>(row, work);
        };
        colour_of(first) == red ? go(std::integral_constant<int, red>())
                                : go(std::integral_constant<int, black>());
      }
    });
  }

 private:
  using Lanes = SimdLanes<T>;
  using Value = typename Lanes::Value;
  static constexpr bool shares = Order == 4;  // at order 2 a flux costs less than remembering it
  static constexpr bool needs_diagonal = std::is_base_of_v<Smoothing<T>, Op<T, Order>>;

  struct Fluxes {
    Value of[2];  // the even cells and the odd ones
  };
  struct Row {
    Index3 first_pair;
    std::ptrdiff_t begin, even_end, odd_end;
    Fluxes *behind, *under;
    std::array<const T*, 2> walls{};
  };

  static int vectors(Box cells) { return (pairs_of(cells).extent().i + Lanes::count - 1) / Lanes::count; }

  // `Colour` is that of the even cells.
  template <int Colour, class Work>
  [[gnu::noinline]] void along_row(const Row& row, const Work& work) {
    Fluxes *behind = row.behind, *under = row.under;
    for (std::ptrdiff_t offset = row.begin; offset < row.even_end; offset += Lanes::count) {
      const auto& pass = pass_.afresh();
      const auto cells = [&](int odd) FVMG_FLAT {
        ahead_.with_vector();
        return pass.row(Colour ^ odd, odd, offset,
                        needs_diagonal ? row.walls[odd] + (offset - row.begin) : nullptr);
      };
      const auto even = cells(0), odd = cells(1);
      const auto hand_over = [&]<class Rows>(const Rows& evens, const Rows& odds) FVMG_FLAT {
        const Index3 first = row.first_pair + along(0, static_cast<int>(offset - row.begin));
        work(PairVector<Op<T, Order>, Rows>{pass.op, evens, odds, first, row.even_end - offset,
                                            row.odd_end - offset});
      };
      if constexpr (shares) {
        const Fluxes far_j = faces(even, odd, 1, 1), far_k = faces(even, odd, 2, 1);
        const auto balanced = [&](const SimdRow<T, Order>& cell) FVMG_FLAT {
          const Value inflow = balance<Order, T>([&](int axis, int side) FVMG_FLAT {
            if (axis == 0) return flux(cell, axis, side);
            if (axis == 1) return (side > 0 ? far_j : *behind).of[cell.site.odd];
            return (side > 0 ? far_k : *under).of[cell.site.odd];
          });
          return RowOf<T, Order, BalancedReader<T>>{cell.matrix, cell.site, {cell.reader, inflow}};
        };
        hand_over(balanced(even), balanced(odd));
        *behind++ = far_j;
        *under++ = far_k;
      } else {
        hand_over(even, odd);
      }
    }
  }

  // Where a block starts there is nothing to remember yet.
  template <int Colour, int Axis>
  [[gnu::noinline]] void near_faces(const Row& row, Fluxes* fluxes) const {
    for (std::ptrdiff_t offset = row.begin; offset < row.even_end; offset += Lanes::count) {
      const auto& pass = pass_.afresh();
      *fluxes++ = faces(pass.row(Colour, 0, offset), pass.row(Colour ^ 1, 1, offset), Axis, -1);
    }
  }

  FVMG_INLINE static Value flux(const SimdRow<T, Order>& cell, int axis, int side) {
    return face_flux<Order, T>(cell.u(), cell.beta(), axis, side);
  }
  FVMG_INLINE static Fluxes faces(const SimdRow<T, Order>& even, const SimdRow<T, Order>& odd, int axis,
                                  int side) {
    return {{flux(even, axis, side), flux(odd, axis, side)}};
  }

  Pass<Op, T, Order> pass_;
  Lookahead<T> ahead_;
  const Block& block_;
  std::vector<Fluxes> under_;
};

}  // namespace fvmg::cpu
