#include "grid/layout.hpp"

namespace fvmg {
namespace {

constexpr int unbounded = 1 << 24;

int round_up(int value, int multiple) { return (value + multiple - 1) / multiple * multiple; }

void add_cells(std::vector<Patch>& patches, Patch patch, Box cells) {
  patch.cells = cells;
  if (!cells.empty()) patches.push_back(patch);
}

Box rows_clear_of_walls(const Domain& domain, int depth) {
  return clear_of_walls(domain, depth).with(0, -unbounded, unbounded);
}

}  // namespace

Box clear_of_walls(const Domain& domain, int depth) {
  Box region = domain.cells().grown(-depth);
  for (int axis = 0; axis < 3; ++axis) {
    if (domain.periodic(axis)) region = region.with(axis, -unbounded, unbounded);
  }
  return region;
}

Layout::Layout(const Decomposition& decomposition, int rank, RowPadding padding)
    : domain_(decomposition.domain()),
      block_(decomposition.block(rank)),
      boxes_(decomposition.boxes(rank)),
      lead_(padding.long_alignment),
      sector_(padding.sector) {
  const Index3 extent = pairs_of({block_.lo, block_.lo + boxes_.largest_extent()}).extent();
  const bool long_rows = extent.i >= 2 * padding.long_alignment;
  row_ = round_up(extent.i + padding.ghosts, long_rows ? padding.long_alignment : padding.alignment);
  rows_ = extent.j + 2 * ghost_depth;
  planes_ = extent.k + 2 * ghost_depth;
}

Placement Layout::place(std::int64_t box) const {
  Placement place{0, row_, row_ * rows_};
  place.origin = lead_ + box * planes_ * place.plane -
                 place.offset(boxes_[box].lo - Index3{0, ghost_depth, ghost_depth});
  return place;
}

// A spare plane holds the lead, and whatever a vector load reads past the last row.
std::int64_t Layout::colour_size() const { return (boxes_.count() * planes_ + 1) * row_ * rows_; }

int Layout::row_end_cells() const {
  const int spare = row_ - (boxes_.largest_extent().i + 1) / 2;
  return spare >= 2 * sector_ ? 2 * sector_ : 0;
}

Handover Layout::handover() const {
  const int cells = row_end_cells(), width = boxes_.largest_extent().i, whole = block_.extent().i;
  if (cells == 0 || width < 2 * cells || width % cells != 0 || whole == width || whole % width != 0)
    return {};
  return {intersection(block_, rows_clear_of_walls(domain_, 1)), cells,
          std::int64_t{planes_} * row_ * rows_ - width / 2};
}

std::vector<Patch> Layout::patches() const {
  std::vector<Patch> patches;
  for (std::int64_t box = 0; box < boxes_.count(); ++box) {
    patches.push_back({boxes_[box], boxes_[box], place(box), {}});
  }
  return patches;
}

bool Layout::nests_in(const Layout& coarse) const {
  for (std::int64_t box = 0; box < boxes_.count(); ++box) {
    if (coarse.boxes_.touching(boxes_[box].coarsened()).size() != 1) return false;
  }
  return true;
}

std::vector<Patch> Layout::patches_over(const Layout& coarse) const {
  std::vector<Patch> over = patches();
  for (Patch& patch : over)
    patch.coarse = coarse.place(coarse.boxes_.touching(patch.box.coarsened()).front());
  return over;
}

std::vector<Patch> Layout::storage() const {
  const Box all{{}, {2 * row_, rows_, static_cast<int>(boxes_.count()) * planes_ + 1}};
  return {{all, block_, {0, row_, row_ * rows_}, {}}};
}

// A face takes in the edges and corners that it shares with the faces of lower axes. Beside another box
// it runs one cell further, to cover the rim on which a fused pass updates red.
std::vector<WallFace> Layout::wall_faces() const {
  const Box inside = clear_of_walls(domain_, 0);
  std::vector<WallFace> faces;
  for (const Patch& patch : patches()) {
    Box reach = intersection(patch.box.grown(1), inside);
    for (int axis = 0; axis < 3; ++axis) {
      const int lo = reach.lo[axis], hi = reach.hi[axis];
      const bool low_wall = lo == inside.lo[axis], high_wall = hi == inside.hi[axis];
      if (low_wall) faces.push_back({reach.with(axis, lo - 1, lo), patch.place, axis, 0});
      if (high_wall) faces.push_back({reach.with(axis, hi, hi + 1), patch.place, axis, 1});
      reach = reach.with(axis, low_wall ? lo - wall_ghost_depth : lo, high_wall ? hi + wall_ghost_depth : hi);
    }
  }
  return faces;
}

std::vector<Patch> Layout::shell(Box regular, int rim) const {
  std::vector<Patch> slabs;
  for (const Patch& patch : patches()) {
    const Box cells = intersection(with_rim(patch.box, block_, rim), clear_of_walls(domain_, 0));
    for_each_slab(cells, regular, [&](Box slab) { add_cells(slabs, patch, slab); });
  }
  return slabs;
}

std::vector<Patch> Layout::wall_rows(int depth) const {
  std::vector<Patch> rows;
  for (const Patch& patch : patches()) {
    for_each_slab(patch.box, rows_clear_of_walls(domain_, depth),
                  [&](Box slab) { add_cells(rows, patch, slab); });
  }
  return rows;
}

std::vector<WallFace> Layout::wall_faces_of_rows(int depth) const {
  std::vector<WallFace> faces;
  for (const WallFace& face : wall_faces()) {
    for_each_slab(face.cells, rows_clear_of_walls(domain_, depth + 1), [&](Box slab) {
      faces.push_back({slab, face.place, face.axis, face.side});
    });
  }
  return faces;
}

OverlapSplit Layout::split_for_overlap(const std::vector<Patch>& boxes) const {
  constexpr Index3 margin{64, 12, 8};  // thick enough that the outer slabs still fill GPU tiles
  Box inner = block_;
  for (int axis = 0; axis < 3; ++axis) {
    if (block_.extent()[axis] == domain_.n[axis]) continue;
    const bool low_wall = !domain_.periodic(axis) && block_.lo[axis] == 0;
    const bool high_wall = !domain_.periodic(axis) && block_.hi[axis] == domain_.n[axis];
    // A block at a wall keeps no more than the others. Most MPIs move a message only while both ranks wait
    // for it, so neighbours must finish their inner parts together.
    const int low = low_wall ? 0 : high_wall ? 2 * margin[axis] : margin[axis];
    inner = inner.with(axis, block_.lo[axis] + low, block_.hi[axis] - (2 * margin[axis] - low));
  }
  if (inner == block_ || 2 * inner.size() < block_.size()) return {{}, boxes};
  OverlapSplit split;
  for (const Patch& patch : boxes) {
    add_cells(split.inner, patch, intersection(patch.box, inner));
    for_each_slab(patch.box, inner, [&](Box slab) { add_cells(split.outer, patch, slab); });
  }
  return split;
}

}  // namespace fvmg
