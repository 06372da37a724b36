// --sizes: the rate of solving against the size of the problem.
#pragma once

#include <functional>

#include "app/record.hpp"

namespace fvmg {

// Calls `run_size` for each official size in `range`, smallest first, and joins the finest levels of the
// records into one. A size for which it throws InputError is skipped; if all are, the sweep is refused.
// An incomplete record ends it.
Record run_sweep(SizeRange range, const std::function<Record(Index3)>& run_size);

}  // namespace fvmg
