// For tests that link fvmg_test_main, and run alone or under mpiexec.
#pragma once

#include "comm/communicator.hpp"

namespace fvmg {

// Every rank that runs this test program. Prefer EXPECT to ASSERT: a rank that leaves a test early leaves
// the others waiting.
Communicator test_world();

}  // namespace fvmg
