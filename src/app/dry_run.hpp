// The plan of a run on any number of ranks, from the real planning code, with no field allocated.
#pragma once

#include <string>

#include "app/options.hpp"

namespace fvmg {

// Needs no GPU, even to plan for one. Throws InputError.
std::string dry_run(Options options, int ranks);

}  // namespace fvmg
