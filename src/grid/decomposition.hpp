// How one level is shared out: a block of cells for each rank, and each block cut into boxes.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "fvmg/settings.hpp"

namespace fvmg {

// The boxes of one block: equal to within two cells, and numbered with i fastest.
class Boxes {
 public:
  Boxes(Box block, std::optional<int> largest_edge);

  std::int64_t count() const { return pieces_.product(); }
  Box operator[](std::int64_t index) const;
  Index3 largest_extent() const;
  // The numbers of the boxes that overlap `region`.
  std::vector<std::int64_t> touching(Box region) const;

 private:
  int cut(int axis, int piece) const;
  int piece_at(int axis, int index) const;

  Box block_;
  Index3 pieces_;
};

class Decomposition {
 public:
  // Blocks are at least this wide, unless they span the axis.
  static constexpr int narrowest_block = 8;

  // Bisects the domain among the first `ranks` ranks, or among fewer if blocks would be too narrow.
  Decomposition(const Domain& domain, int ranks, std::optional<int> largest_box);

  const Domain& domain() const { return domain_; }
  int ranks() const { return static_cast<int>(blocks_.size()); }
  // Empty for an idle rank.
  Box block(int rank) const { return rank < ranks() ? blocks_[rank] : Box{}; }
  Boxes boxes(int rank) const { return {block(rank), largest_box_}; }
  // In rank order. Takes time in proportion to log(ranks) for each one found.
  std::vector<int> ranks_touching(Box region) const;
  // The busiest rank's cells over the mean.
  double imbalance() const;

  // The same blocks on the grid twice as coarse.
  Decomposition coarsened(std::optional<int> largest_box) const;
  // Whether every cut is even and every block wide enough, as smoothing and restriction need.
  bool well_shaped() const;
  bool same_blocks(const Decomposition& other) const { return blocks_ == other.blocks_; }

 private:
  void bisect(Box region, int ranks, int granule);
  void find(Box region, int first, int count, std::vector<int>& found) const;

  Domain domain_;
  std::vector<Box> blocks_;
  std::optional<int> largest_box_;
};

}  // namespace fvmg
