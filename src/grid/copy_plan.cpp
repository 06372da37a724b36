#include "grid/copy_plan.hpp"

#include <algorithm>

namespace fvmg {
namespace {

// Cells of box `to_box` that come from box `from_box`.
struct Overlap {
  Box cells;
  Index3 shift;
  std::int64_t from_box, to_box;
};

// The shifts under which part of `region` falls inside the domain.
std::vector<Index3> periodic_shifts(const Domain& domain, Box region) {
  std::vector<Index3> shifts{{}};
  for (int axis = 0; axis < 3; ++axis) {
    if (!domain.periodic(axis)) continue;
    const int n = domain.n[axis];
    for (const Index3 shift : std::vector(shifts)) {
      for (int by = n; region.lo[axis] + by < n; by += n) shifts.push_back(shift.with(axis, by));
      for (int by = -n; region.hi[axis] + by > 0; by -= n) shifts.push_back(shift.with(axis, by));
    }
  }
  return shifts;
}

// `box`, and `depth` ghosts beyond each wall that it touches.
Box with_wall_ghosts(const Domain& domain, Box box, int depth) {
  for (int axis = 0; axis < 3; ++axis) {
    if (domain.periodic(axis)) continue;
    box = box.with(axis, box.lo[axis] == 0 ? -depth : box.lo[axis],
                   box.hi[axis] == domain.n[axis] ? box.hi[axis] + depth : box.hi[axis]);
  }
  return box;
}

// The ranks of `decomposition` within `depth` of `block`.
std::vector<int> ranks_near(const Decomposition& decomposition, Box block, int depth) {
  if (block.empty()) return {};
  std::vector<int> ranks;
  for (const Index3 shift : periodic_shifts(decomposition.domain(), block.grown(depth))) {
    const std::vector<int> found = decomposition.ranks_touching(block.grown(depth).shifted(shift));
    ranks.insert(ranks.end(), found.begin(), found.end());
  }
  std::ranges::sort(ranks);
  ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
  return ranks;
}

// Sender and receiver both call this, and so agree on the order of a message's contents.
template <class Visit>
void for_each_overlap(const Route& route, int from_rank, int to_rank, Visit visit) {
  const Domain& domain = route.to.domain();
  const Boxes sources = route.from.boxes(from_rank), targets = route.to.boxes(to_rank);
  const bool same_boxes = &route.from == &route.to && from_rank == to_rank;
  for (const Index3 shift : periodic_shifts(domain, route.to.block(to_rank).grown(route.depth))) {
    const Box reach = route.from.block(from_rank).shifted(-1 * shift).grown(route.depth);
    for (const std::int64_t to_box : targets.touching(reach)) {
      const Box inside = intersection(targets[to_box].grown(route.depth), clear_of_walls(domain, 0));
      const Box wanted = with_wall_ghosts(domain, inside, route.wall_depth);
      for (const std::int64_t from_box : sources.touching(inside.shifted(shift))) {
        if (same_boxes && from_box == to_box && shift == Index3{}) continue;
        const Box offered = with_wall_ghosts(domain, sources[from_box], route.wall_depth);
        visit(Overlap{intersection(wanted, offered.shifted(-1 * shift)), shift, from_box, to_box});
      }
    }
  }
}

// Ghosts at the end of a row fill only part of a GPU's sector, and writing all of it is faster.
Box widened(Box cells, Box target, Box source, int width) {
  const bool low = cells.hi.i == target.lo.i, high = cells.lo.i == target.hi.i;
  if (width == 0 || (!low && !high)) return cells;
  const int start = low ? cells.hi.i - width : cells.lo.i;
  return source.spans(0, start) && source.spans(0, start + width - 1) ? cells.with(0, start, start + width)
                                                                      : cells;
}

// A box that takes part has fresh ends to its rows, and the copies along j and k carry those on.
Box after_handover(const Copy& copy, Box target, Box source, const Handover& handover) {
  if (copy.shift.i != 0 || !handover.includes(source)) return copy.cells;
  if (source.lo.i != target.lo.i) return {};
  const Box reach = handover.reach(source);
  return copy.cells.with(0, std::min(copy.cells.lo.i, reach.lo.i), std::max(copy.cells.hi.i, reach.hi.i));
}

// Claims room for `cells` at the end of the last parcel.
CopyEnd append(Packing& packing, Box cells) {
  const Box pairs = pairs_of(cells);
  Placement place{0, pairs.extent().i, pairs.extent().i * pairs.extent().j};
  place.origin = packing.size - place.offset(cells.lo);
  packing.size += 2 * pairs.size();
  packing.parcels.back().size += 2 * pairs.size();
  return {place, pairs.size()};
}

}  // namespace

CopyPlan plan_copies(const Route& route, int rank, RowPadding padding, bool pack_own) {
  const Layout from(route.from, rank, padding), to(route.to, rank, padding);
  const Handover handover = route.handover ? to.handover() : Handover{};
  CopyPlan plan;
  for (const int sender : ranks_near(route.from, to.block(), route.depth)) {
    const bool direct = sender == rank && !pack_own;
    if (!direct) plan.receives.parcels.push_back({sender, plan.receives.size});
    for_each_overlap(route, sender, rank, [&](const Overlap& overlap) {
      const CopyEnd target{to.place(overlap.to_box)};
      if (direct) {
        const Box box = to.boxes()[overlap.to_box], source = from.boxes()[overlap.from_box];
        Copy copy{widened(overlap.cells, box, source.shifted(-1 * overlap.shift), to.row_end_cells()),
                  overlap.shift,
                  {from.place(overlap.from_box)},
                  target};
        plan.local.push_back(copy);
        if (!route.handover) return;
        copy.cells = after_handover(copy, box, source, handover);
        if (!copy.cells.empty()) plan.local_after_handover.push_back(copy);
      } else {
        plan.receives.copies.push_back({overlap.cells, {}, append(plan.receives, overlap.cells), target});
      }
    });
  }
  for (const int receiver : ranks_near(route.to, from.block(), route.depth)) {
    if (receiver == rank && !pack_own) continue;
    plan.sends.parcels.push_back({receiver, plan.sends.size});
    for_each_overlap(route, rank, receiver, [&](const Overlap& overlap) {
      plan.sends.copies.push_back(
          {overlap.cells, overlap.shift, {from.place(overlap.from_box)}, append(plan.sends, overlap.cells)});
    });
  }
  return plan;
}

std::vector<Parcel> incoming_parcels(const Route& route, int rank) {
  Packing packing;
  for (const int sender : ranks_near(route.from, route.to.block(rank), route.depth)) {
    if (sender == rank) continue;
    packing.parcels.push_back({sender, packing.size});
    for_each_overlap(route, sender, rank, [&](const Overlap& overlap) { append(packing, overlap.cells); });
  }
  return packing.parcels;
}

}  // namespace fvmg
