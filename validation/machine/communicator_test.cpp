// Each test holds on any number of ranks.
#include "comm/communicator.hpp"

#include <gtest/gtest.h>

#include <chrono>
#include <cmath>
#include <limits>
#include <thread>

#include "fvmg/settings.hpp"
#include "support/world.hpp"

namespace fvmg {
namespace {

class Ranks : public testing::Test {
 protected:
  const Communicator world = test_world();
  const int rank = world.rank(), size = world.size();
};

TEST_F(Ranks, SumAndMaxCoverEveryRank) {
  EXPECT_EQ(world.sum(rank + 1), size * (size + 1) / 2);
  EXPECT_EQ(world.max(rank), size - 1);
  EXPECT_EQ(world.max(-1.5 - rank), -1.5);
}

TEST_F(Ranks, NanOnAnyRankSurvives) {
  for (int bad = 0; bad < size; ++bad) {
    const double value = rank == bad ? std::numeric_limits<double>::quiet_NaN() : 1e300;
    EXPECT_TRUE(std::isnan(world.max(value)));
    EXPECT_TRUE(std::isnan(world.sum(value)));
  }
}

TEST_F(Ranks, SumHasTheSameBitsEverywhereWhoeverComesLate) {
  const double value = std::pow(-1e5, rank % 4) / (3 + rank);  // the order of adding shows in the result
  const double first = world.sum(value);
  EXPECT_EQ(world.max(first), -world.max(-first));
  for (int late = 0; late < size; ++late) {
    if (rank == late) std::this_thread::sleep_for(std::chrono::milliseconds(2));
    EXPECT_EQ(world.sum(value), first);
  }
}

TEST_F(Ranks, FirstLeavesTheOtherRanksAlone) {
  for (int count = 1; count <= size; ++count) {
    const Communicator part = world.first(count);
    EXPECT_EQ(part.rank(), rank < count ? rank : 0);
    EXPECT_EQ(part.size(), rank < count ? count : 1);
    if (rank < count) {
      EXPECT_EQ(part.sum(1), count);
    }
  }
}

TEST_F(Ranks, EachNodeCountsItsOwnRanks) {
  const Communicator node = world.node();
  EXPECT_EQ(world.sum(node.rank() == 0 ? node.size() : 0), size);
}

TEST_F(Ranks, BroadcastComesFromRankZero) {
  int value = 42 + rank;
  world.broadcast(std::as_writable_bytes(std::span(&value, 1)));
  EXPECT_EQ(value, 42);
}

TEST_F(Ranks, GatherKeepsOrderEmptyTextsAndNulls) {
  std::vector<std::string> texts(size);
  for (int r = 1; r < size; ++r) texts[r] = std::string(r, '\0') + std::to_string(r);
  EXPECT_EQ(world.all_gather(texts[rank]), texts);
  EXPECT_EQ(world.gather(texts[rank]), rank == 0 ? texts : std::vector<std::string>{});
}

TEST_F(Ranks, AllRefuseWithTheLowestRanksReason) {
  EXPECT_NO_THROW(world.refuse_together(""));
  for (int lowest = 0; lowest < size; ++lowest) {
    const std::string reason = rank >= lowest ? "rank " + std::to_string(rank) : "";
    EXPECT_EQ(world.first_text(reason), "rank " + std::to_string(lowest));
    EXPECT_THROW(world.refuse_together(reason), InputError);
  }
}

TEST_F(Ranks, MessagesGoRoundARingInOrder) {
  const int next = (rank + 1) % size, previous = (rank + size - 1) % size;
  for (const std::size_t count : {1, 100000}) {
    std::vector<int> first(count, rank), second(count, -rank), first_in(count, 99), second_in(count, 99);
    const std::size_t bytes = count * sizeof(int);
    world.start(std::vector<Message>{{previous, first_in.data(), bytes}, {previous, second_in.data(), bytes}},
                std::vector<Message>{{next, first.data(), bytes}, {next, second.data(), bytes}});
    world.wait();
    EXPECT_EQ(first_in, std::vector<int>(count, previous));
    EXPECT_EQ(second_in, std::vector<int>(count, -previous));
  }
}

// Shows that support/synchronous_sends.cpp is in force.
TEST_F(Ranks, SendsInTestsWaitForTheirReceive) {
  if (size == 1) GTEST_SKIP() << "needs two ranks";
  using namespace std::chrono_literals;
  char byte = 0;
  const std::vector<Message> message = {{1 - rank, &byte, 1}};
  const auto before = std::chrono::steady_clock::now();
  world.barrier();
  if (rank == 0) {
    world.start({}, message);
    world.wait();
    EXPECT_GE(std::chrono::steady_clock::now() - before, 100ms);
  } else if (rank == 1) {
    std::this_thread::sleep_for(100ms);
    world.start(message, {});
    world.wait();
  }
}

TEST_F(Ranks, MessagesOfTwoGigabytesAreRefused) {
  const std::vector<Message> huge = {{0, nullptr, std::size_t{1} << 31}};
  EXPECT_THROW(world.start(huge, {}), std::length_error);
  EXPECT_THROW(world.start({}, huge), std::length_error);
}

TEST(Alone, TakesNoPartInTheWorld) {
  const Communicator alone;
  EXPECT_EQ(alone.size(), 1);
  EXPECT_EQ(alone.node().first(1).sum(2.5), 2.5);
  EXPECT_EQ(alone.all_gather("text"), std::vector<std::string>{"text"});
}

}  // namespace
}  // namespace fvmg
