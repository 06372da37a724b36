// Plans for machines that are not here.
#include "app/program.hpp"
#include "support.hpp"

namespace fvmg {
namespace {

using testing::ContainsRegex;

TEST(DryRun, CountsPastThirtyTwoBitsAreExact) {
  const Outcome outcome = run_fvmg("--dry-run --backend cpu --n 8192 --ranks 32768");
  ASSERT_EQ(outcome.status, exit_valid) << outcome.err;
  // Level, n, cells, place, boxes, ranks and balance.
  EXPECT_THAT(outcome.out, ContainsRegex(" 0 +8192x8192x8192 +549755813888 +cpu +32768 +32768 +1\\.000 "));
  EXPECT_THAT(outcome.out, ContainsRegex(" 12 +2x2x2 +8 +cpu +1 +1 +1\\.000 +0 +0\n"));
  EXPECT_THAT(outcome.out, ContainsRegex("per rank: [0-9]{9,10} bytes"));
  EXPECT_THAT(outcome.out, Not(HasSubstr("DOF/s")));
}

TEST(DryRun, PlansForAGpuWithoutOne) {
  const Outcome outcome = run_fvmg("--dry-run --backend cuda --n 256 --box 64 --cpu-threshold 4096");
  ASSERT_EQ(outcome.status, exit_valid) << outcome.err;
  EXPECT_THAT(outcome.out, ContainsRegex("256x256x256 +16777216 +cuda +64 +1 "));
  EXPECT_THAT(outcome.out, ContainsRegex("32x32x32 +32768 +cuda "));
  EXPECT_THAT(outcome.out, ContainsRegex("16x16x16 +4096 +cpu "));
}

TEST(DryRun, SizesTheTwoNumbersForTheRanksItPlansFor) {
  EXPECT_THAT(run_fvmg("7 8 --dry-run --ranks 4").out, HasSubstr("384x384x384 = 56623104 cells"));
}

}  // namespace
}  // namespace fvmg
