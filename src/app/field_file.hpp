// --output: the fields of the finest level, as one file of VTK XML image data.
#pragma once

#include <string>

#include "solver/multigrid.hpp"

namespace fvmg {

// Collective. Solves the finest level once more, and writes u, f and f - A u. Only rank 0 touches the file,
// and throws std::system_error if it cannot; an earlier file is then left whole.
void write_fields(const std::string& path, Multigrid& solver, const Communicator& ranks);

}  // namespace fvmg
