// How levels are shared among ranks. Plans are plain data, so one process can check them for a whole cluster.
#include <algorithm>
#include <set>
#include <utility>

#include "grid/copy_plan.hpp"
#include "on_backend.hpp"

namespace fvmg {
namespace {

void expect_tiling(const std::vector<Box>& pieces, Box whole) {
  std::int64_t cells = 0;
  for (std::size_t at = 0; at < pieces.size(); ++at) {
    ASSERT_FALSE(pieces[at].empty());
    ASSERT_TRUE(whole.contains(pieces[at]));
    for (std::size_t other = 0; other < at; ++other) {
      ASSERT_TRUE(intersection(pieces[at], pieces[other]).empty());
    }
    cells += pieces[at].size();
  }
  EXPECT_EQ(cells, whole.size());
}

std::vector<Box> blocks_of(const Decomposition& decomposition) {
  std::vector<Box> blocks(decomposition.ranks());
  for (int rank = 0; rank < decomposition.ranks(); ++rank) blocks[rank] = decomposition.block(rank);
  return blocks;
}

std::string random_grid(Dice& dice) {
  std::string command = "--n ";
  for (const char* after : {"x", "x", ""}) command += std::to_string(8 * dice.between(1, 20)) + after;
  return command + dice.method_and_boundaries();
}

TEST(Decomposition, BlocksTileEveryLevelAndBoxesEveryBlock) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    Dice dice(seed);
    const int ranks = dice.between(1, 50), edge = dice.between(24, 64);
    const std::string command = random_grid(dice) + " --box " + std::to_string(edge);
    SCOPED_TRACE(command + " --dry-run --ranks " + std::to_string(ranks));
    int finer_ranks = ranks;
    for (const LevelPlan& level : plan_levels(options_of(command).settings, ranks, seed % 2 == 0)) {
      const Decomposition& blocks = level.decomposition;
      expect_tiling(blocks_of(blocks), blocks.domain().cells());
      EXPECT_TRUE(blocks.block(blocks.ranks()).empty());
      EXPECT_LE(blocks.ranks(), std::exchange(finer_ranks, blocks.ranks()));
      if (level.bottom) continue;

      const int rank = dice.between(0, blocks.ranks() - 1);
      std::vector<Box> boxes;
      for (std::int64_t index = 0; index < blocks.boxes(rank).count(); ++index) {
        const Box box = boxes.emplace_back(blocks.boxes(rank)[index]);
        EXPECT_EQ(max(box.extent(), uniform(edge)), uniform(edge));
        EXPECT_EQ(2 * halved(box.lo), box.lo) << "a cut splits a coarse cell";
      }
      expect_tiling(boxes, blocks.block(rank));
    }
    EXPECT_EQ(finer_ranks, 1) << "the coarsest level is not gathered";
  }
}

std::vector<int> rank_counts() {
  std::vector<int> counts{251, 256, 343, 509, 1000, 1021, 1536, 4093, 4096, 7919};
  for (int count = 1; count <= 130; ++count) counts.push_back(count);
  return counts;
}

// The smallest cubes with 128^3 cells a rank, which are the hardest to balance.
std::vector<int> widths_for(int ranks) {
  int width = 128;
  while (uniform(width).product() < uniform(128).product() * ranks) width += 16;
  return {width, width + 16, width + 32};
}

TEST(Decomposition, TheBusiestRankIsWithinATenthOfTheMean) {
  for (const int ranks : rank_counts()) {
    for (const int n : widths_for(ranks)) {
      for (const Index3 extent : {uniform(n), Index3{4 * n, n / 2, n / 2}, Index3{n / 2, n, 2 * n}}) {
        const Decomposition blocks({extent}, ranks, {});
        const std::int64_t busiest = std::ranges::max(blocks_of(blocks), {}, &Box::size).size();
        EXPECT_LE(10 * busiest * ranks, 11 * extent.product())
            << extent.i << 'x' << extent.j << 'x' << extent.k << " on " << ranks << " ranks";
      }
    }
  }
}

// A block in a lattice has 26. Staggered blocks have fewer on average, though a few have more.
TEST(Decomposition, RanksHaveFewNeighbours) {
  for (const int ranks : rank_counts()) {
    const Decomposition blocks({uniform(widths_for(ranks).front())}, ranks, {});
    std::size_t most = 0, total = 0;
    for (const Box block : blocks_of(blocks)) {
      const std::size_t neighbours = blocks.ranks_touching(block.grown(ghost_depth)).size() - 1;
      most = std::max(most, neighbours);
      total += neighbours;
    }
    EXPECT_LE(most, 32U) << ranks << " ranks";
    EXPECT_LE(total, 26U * ranks) << ranks << " ranks";
  }
}

TEST(Decomposition, ConsecutiveRanksFormCompactBlocks) {
  constexpr int ranks = 512;
  const Decomposition blocks({uniform(1024)}, ranks, {});
  for (const int node : {4, 8, 64}) {
    for (int first = 0; first < ranks; first += node) {
      Box hull = blocks.block(first);
      for (int rank = first; rank < first + node; ++rank) {
        hull = {min(hull.lo, blocks.block(rank).lo), max(hull.hi, blocks.block(rank).hi)};
      }
      const Index3 n = hull.extent();
      EXPECT_EQ(hull.size(), node * blocks.block(first).size());
      EXPECT_LE(std::max({n.i, n.j, n.k}), 4 * std::min({n.i, n.j, n.k}));
    }
  }
}

TEST(Decomposition, WeakScalingKeepsExactlyTheSameWork) {
  for (int index = 0; index < 7 * 7 * 7; ++index) {
    const Index3 shape{1 + index % 7, 1 + index / 7 % 7, 1 + index / 49};
    const int ranks = static_cast<int>(shape.product());
    const Decomposition blocks({256 * shape}, ranks, {});
    for (int rank = 0; rank < ranks; ++rank) {
      ASSERT_EQ(blocks.block(rank).size(), uniform(256).product())
          << shape.i << 'x' << shape.j << 'x' << shape.k << " times 256, rank " << rank;
    }
  }
}

// By trying every other block, in every periodic image.
std::vector<int> neighbours_of(const Decomposition& blocks, int rank, int depth) {
  const Domain& domain = blocks.domain();
  std::vector<int> neighbours;
  for (int other = 0; other < blocks.ranks(); ++other) {
    const Box reach = blocks.block(rank).grown(depth), block = blocks.block(other);
    int axes_that_meet = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const auto meets = [&](int by) {
        return block.lo[axis] + by < reach.hi[axis] && reach.lo[axis] < block.hi[axis] + by;
      };
      if (meets(0) || (domain.periodic(axis) && (meets(domain.n[axis]) || meets(-domain.n[axis]))))
        ++axes_that_meet;
    }
    if (other != rank && axes_that_meet == 3) neighbours.push_back(other);
  }
  return neighbours;
}

TEST(Decomposition, AnExchangeSendsOneMessageToEachNeighbour) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    const int ranks = dice.between(2, 30), depth = dice.between(1, ghost_depth);
    const std::string command = random_grid(dice);
    SCOPED_TRACE(command + " --dry-run --ranks " + std::to_string(ranks));
    const Decomposition blocks(options_of(command).settings.domain, ranks, 32);

    std::set<std::array<std::int64_t, 3>> sent, received;  // from, to, size
    for (int rank = 0; rank < ranks; ++rank) {
      const CopyPlan plan = plan_copies({blocks, blocks, depth, 1}, rank, {}, false);
      std::vector<int> receivers;
      for (const Parcel& parcel : plan.sends.parcels) {
        receivers.push_back(parcel.rank);
        sent.insert({rank, parcel.rank, parcel.size});
        EXPECT_GT(parcel.size, 0);
      }
      for (const Parcel& parcel : plan.receives.parcels) received.insert({parcel.rank, rank, parcel.size});
      EXPECT_EQ(receivers, rank < blocks.ranks() ? neighbours_of(blocks, rank, depth) : std::vector<int>{});
    }
    EXPECT_EQ(sent, received);
  }
}

TEST(Plan, LevelsAtOrBelowTheThresholdRunOnTheCpu) {
  for (const std::int64_t threshold : {0, 511, 512, 4096, 1 << 30}) {
    const Settings settings = options_of("--n 64 --cpu-threshold " + std::to_string(threshold)).settings;
    for (const LevelPlan& level : plan_levels(settings, 1, true)) {
      EXPECT_EQ(level.on_gpu, level.decomposition.domain().n.product() > threshold) << threshold;
    }
  }
}

TEST(Plan, TheBenchmarkNeedsAtMost64BytesACell) {
  for (const std::string& command : Texts{"--n 512", "--n 1024"}) {
    const Settings settings = options_of(command).settings;
    for (const bool gpu : {false, true}) {
      const Bytes bytes = memory_needed(settings, plan_levels(settings, 1, gpu), 0);
      EXPECT_LE(static_cast<std::int64_t>(bytes.host + bytes.device), 64 * settings.domain.n.product())
          << command;
    }
  }
}

}  // namespace
}  // namespace fvmg
