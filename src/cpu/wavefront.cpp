#include "cpu/wavefront.hpp"

#include <algorithm>
#include <climits>
#include <iterator>
#include <span>
#include <vector>

#include "cpu/blocks.hpp"
#include "numerics/walls.hpp"

namespace fvmg::cpu {
namespace {

class Wavefront {
 public:
  Wavefront(const Frustum& frustum, const Sweepers& sweepers, Crew& crew)
      : frustum_(frustum),
        last_(frustum.sweeps - 1),
        sweepers_(sweepers),
        sweeper_(sweepers.make(frustum)),
        crew_(crew) {}

  // Leaves out the tiles before row `from`.
  void run(int from) { run(tiles(from)); }

 private:
  void run(std::span<const Box> tiles) {
    for (; !tiles.empty(); tiles = tiles.subspan(1)) {
      const Box tile = tiles.front();
      if (crew_.helps()) {
        const Offer offer = offer_of(tiles);
        if (crew_.should_pass_on(offer.cells)) return run_with_help(tiles, offer.plane);
      }
      if (tiles.size() > 1) aim(tile, tiles[1]);
      for (int number = 0; number <= last_; ++number) {
        if (const Box cells = cells_of(tile, number); !cells.empty()) sweeper_->sweep(number, cells);
      }
    }
  }

  // A plane that halves what is left, and how many cells that is: none if there is no room for a valley.
  struct Offer {
    int plane = 0;
    std::int64_t cells = 0;
  };
  Offer offer_of(std::span<const Box> tiles) const {
    constexpr double given = 0.55;  // as this thread also does the valley
    const Box now = tiles.front(), core = frustum_.core();
    const int later_rows = tiles.back().hi.j - now.hi.j, rows = now.extent().j + later_rows;
    const std::int64_t left =
        std::int64_t{rows} * core.extent().k - std::int64_t{now.extent().j} * (now.lo.k - core.lo.k);
    const int plane = core.hi.k - static_cast<int>(given * static_cast<double>(left) / rows);
    if (plane <= now.hi.k || !core.grown(-thick()).spans(2, plane)) return {};
    return {plane, left * now.extent().i};
  }

  // Another thread takes what is left above `plane`. The valley between them comes last.
  void run_with_help(std::span<const Box> tiles, int plane) {
    const Split parts = split(frustum_, plane);
    const int from = tiles.front().lo.j;
    std::vector<Box> own;
    std::ranges::copy_if(tiles, std::back_inserter(own), [&](Box tile) { return tile.lo.k < plane; });
    frustum_ = parts.lower;
    crew_.work_together([&] { run(own); }, [&] { Wavefront(parts.upper, sweepers_, crew_).run(from); });
    Wavefront(parts.valley, sweepers_, crew_).run(from);
  }

  Box cells_of(Box tile, int number) const {
    return intersection(frustum_.at(number), tile.shifted({0, -number, -number}));
  }

  // Enough to hold what a wall's formula reads, in every sweep.
  int thick() const { return last_ + wall_taps; }

  // Stacks of tiles of whole rows, which are thin unless they are at a wall.
  std::vector<Box> tiles(int from) const {
    const Box top = frustum_.at(last_).shifted({0, last_, last_});
    Box all = hull(frustum_.base, top);
    all.lo.j = std::max(all.lo.j, from);
    constexpr int few_cells = 10000, fields = 6, thin = 2;
    if (last_ == 0 || all.size() < few_cells) return {all};

    const int rows = all.extent().j;
    const int stacks = std::max(
        1, std::min(blocks_for(all, fields * (last_ + thin + 2), sweepers_.value_bytes), rows / thick()));
    const int opening = frustum_.step.lo.k == 0 ? thick() : thin,
              closing = frustum_.step.hi.k == 0 ? thick() : 1;
    std::vector<Box> tiles;
    for (int stack = 0; stack < stacks; ++stack) {
      const Box block = all.with(1, all.lo.j + rows * stack / stacks, all.lo.j + rows * (stack + 1) / stacks);
      for (int k = all.lo.k, next = k + opening; k < all.hi.k; k = next, next += thin) {
        if (all.hi.k - next < closing) next = all.hi.k;
        tiles.push_back(block.with(2, k, next));
      }
    }
    return tiles;
  }

  // Has the sweeper fetch the next tile during this one.
  void aim(Box now, Box next) {
    Box wanted{next.hi, next.lo - uniform(last_)};
    std::int64_t work = 0;
    int reached = now.lo.k - last_;
    for (int number = 0; number <= last_; ++number) {
      const Box cells = cells_of(next, number), done = cells_of(now, number);
      if (!cells.empty()) wanted = hull(wanted, cells);
      if (!done.empty()) reached = std::max(reached, done.hi.k);
      work += done.size();
    }
    const bool stacked = next.lo.k == now.hi.k;
    if (stacked) wanted.lo.k = reached;
    sweeper_->expect(wanted, stacked, work / 2);
  }

  Frustum frustum_;
  int last_;
  const Sweepers& sweepers_;
  std::unique_ptr<Sweeper> sweeper_;
  Crew& crew_;
};

}  // namespace

void run_wavefront(const Frustum& frustum, const Sweepers& sweepers, Crew& crew) {
  Wavefront(frustum, sweepers, crew).run(INT_MIN);
}

}  // namespace fvmg::cpu
