#include "grid/decomposition.hpp"

#include <algorithm>
#include <cmath>

namespace fvmg {
namespace {

int divide_up(int a, int b) { return (a + b - 1) / b; }

// Halves the largest prime factor, so that 27 ranks become 9 and 18, and end as a lattice.
int ranks_in_low_half(int ranks) {
  int factor = ranks;
  for (int divisor = 2; divisor * divisor <= factor; ++divisor) {
    while (factor % divisor == 0 && factor > divisor) factor /= divisor;
  }
  return ranks / factor * (factor / 2);
}

// If `extent` is a lattice of cubes, one for each rank: the longest axis on which a cut falls between cubes.
std::optional<int> axis_between_cubes(Index3 extent, int ranks, int low_ranks) {
  const int side = static_cast<int>(std::lround(std::cbrt(static_cast<double>(extent.product()) / ranks)));
  if (side <= 0) return {};
  const Index3 cubes{extent.i / side, extent.j / side, extent.k / side};
  if (side * cubes != extent || cubes.product() != ranks) return {};
  std::optional<int> longest;
  for (int axis = 0; axis < 3; ++axis) {
    const bool between = std::int64_t{cubes[axis]} * low_ranks % ranks == 0;
    if (between && (!longest || cubes[axis] >= cubes[*longest])) longest = axis;
  }
  return longest;
}

// Faces normal to i are strided in memory, so rows are cut last. But weak scaling needs exactly equal
// blocks, and an uneven split gives them only on some axes.
int axis_to_cut(Index3 extent, int ranks, int low_ranks) {
  if (2 * low_ranks != ranks) {
    if (const std::optional<int> axis = axis_between_cubes(extent, ranks, low_ranks)) return *axis;
  }
  if (extent.i > 2 * std::max(extent.j, extent.k)) return 0;
  return extent.j > extent.k ? 1 : 2;
}

}  // namespace

Boxes::Boxes(Box block, std::optional<int> largest_edge) : block_(block) {
  if (block.empty()) return;
  for (int axis = 0; axis < 3; ++axis) {
    pieces_ = pieces_.with(axis, largest_edge ? divide_up(block.extent()[axis], *largest_edge / 2 * 2) : 1);
  }
}

int Boxes::cut(int axis, int piece) const {
  if (piece == pieces_[axis]) return block_.hi[axis];
  return block_.lo[axis] + 2 * (piece * (block_.extent()[axis] / 2) / pieces_[axis]);
}

int Boxes::piece_at(int axis, int index) const {
  const std::int64_t cells_before = index - block_.lo[axis];
  int piece = static_cast<int>(cells_before * pieces_[axis] / block_.extent()[axis]);
  while (cut(axis, piece + 1) <= index) ++piece;
  return piece;
}

Box Boxes::operator[](std::int64_t index) const {
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    const int piece = static_cast<int>(index % pieces_[axis]);
    box = box.with(axis, cut(axis, piece), cut(axis, piece + 1));
    index /= pieces_[axis];
  }
  return box;
}

// Cuts round down, so the last box is as large as any.
Index3 Boxes::largest_extent() const { return count() == 0 ? Index3{} : (*this)[count() - 1].extent(); }

std::vector<std::int64_t> Boxes::touching(Box region) const {
  region = intersection(region, block_);
  if (region.empty()) return {};
  Box pieces;
  for (int axis = 0; axis < 3; ++axis) {
    pieces = pieces.with(axis, piece_at(axis, region.lo[axis]), piece_at(axis, region.hi[axis] - 1) + 1);
  }
  std::vector<std::int64_t> found;
  for (std::int64_t k = pieces.lo.k; k < pieces.hi.k; ++k) {
    for (int j = pieces.lo.j; j < pieces.hi.j; ++j) {
      for (int i = pieces.lo.i; i < pieces.hi.i; ++i) found.push_back(i + pieces_.i * (j + pieces_.j * k));
    }
  }
  return found;
}

Decomposition::Decomposition(const Domain& domain, int ranks, std::optional<int> largest_box)
    : domain_(domain), largest_box_(largest_box) {
  constexpr double balanced = 1.03;
  std::int64_t room = 1;
  for (int axis = 0; axis < 3; ++axis) room *= std::max(1, domain.n[axis] / narrowest_block);
  for (ranks = static_cast<int>(std::min<std::int64_t>(ranks, room));; ranks -= divide_up(ranks, 16)) {
    // Cuts at multiples of a large granule stay even, and so stay in place, for more levels.
    for (int granule = 64; granule >= 2; granule /= 2) {
      blocks_.clear();
      bisect(domain.cells(), ranks, granule);
      if (ranks == 1 || (well_shaped() && (granule == 2 || imbalance() <= balanced))) return;
    }
  }
}

void Decomposition::bisect(Box region, int ranks, int granule) {
  if (ranks == 1) {
    blocks_.push_back(region);
    return;
  }
  const int low_ranks = ranks_in_low_half(ranks);
  const int axis = axis_to_cut(region.extent(), ranks, low_ranks);
  const double fair_cut = region.lo[axis] + 1.0 * region.extent()[axis] * low_ranks / ranks;
  const int cut = granule * static_cast<int>(std::lround(fair_cut / granule));
  bisect(region.with(axis, region.lo[axis], cut), low_ranks, granule);
  bisect(region.with(axis, cut, region.hi[axis]), ranks - low_ranks, granule);
}

// Retraces the bisection: a run of ranks that was split together covers from its first block to its last.
void Decomposition::find(Box region, int first, int count, std::vector<int>& found) const {
  if (intersection(region, {blocks_[first].lo, blocks_[first + count - 1].hi}).empty()) return;
  if (count == 1) {
    found.push_back(first);
    return;
  }
  const int low_ranks = ranks_in_low_half(count);
  find(region, first, low_ranks, found);
  find(region, first + low_ranks, count - low_ranks, found);
}

std::vector<int> Decomposition::ranks_touching(Box region) const {
  std::vector<int> found;
  find(region, 0, ranks(), found);
  return found;
}

double Decomposition::imbalance() const {
  const Box busiest = *std::ranges::max_element(blocks_, {}, &Box::size);
  return static_cast<double>(busiest.size()) * ranks() / static_cast<double>(domain_.n.product());
}

Decomposition Decomposition::coarsened(std::optional<int> largest_box) const {
  Decomposition coarse = *this;
  coarse.domain_.n = halved(domain_.n);
  coarse.largest_box_ = largest_box;
  for (Box& block : coarse.blocks_) block = block.coarsened();
  return coarse;
}

bool Decomposition::well_shaped() const {
  return std::ranges::all_of(blocks_, [&](Box block) {
    const Index3 narrowest = min(uniform(narrowest_block), domain_.n);
    return 2 * halved(block.hi) == block.hi && min(block.extent(), narrowest) == narrowest;
  });
}

}  // namespace fvmg
