// The whole program, as a function that tests can call.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "comm/communicator.hpp"

namespace fvmg {

constexpr int exit_valid = 0, exit_failed = 1, exit_bad_input = 2;

// Collective; only rank 0 writes to the streams. Returns the exit status, the same on every rank. An
// exception is a fault that other ranks may not know of, so the caller must end them. If `err` is a
// terminal, it shows the progress of the run.
int run_program(const std::vector<std::string>& arguments, const Communicator& ranks, std::ostream& out,
                std::ostream& err, bool err_is_terminal = false);

}  // namespace fvmg
