// Runs the tests on every rank. The launcher fails if any rank does.
#include <gtest/gtest.h>

#include "comm/session.hpp"
#include "support/world.hpp"

namespace {
fvmg::Communicator world;
}

fvmg::Communicator fvmg::test_world() { return world; }

int main(int argc, char** argv) {
  const fvmg::Session mpi;
  world = mpi.world();
  if (world.rank() > 0) GTEST_FLAG_SET(brief, true);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
