// A whole solve: cycles repeated, or wrapped in a Krylov method, until a count or a tolerance is reached.
#pragma once

#include "solver/cycles.hpp"

namespace fvmg {

// Solves the level at `depth` from zero. `vectors` holds outer_vector_count() fields of that level.
Result iterate(Cycles& cycles, int depth, KrylovVectors<Field<double>>& vectors);

}  // namespace fvmg
