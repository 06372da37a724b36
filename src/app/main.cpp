// fvmg: finite-volume geometric multigrid. For the mathematics, go straight to solver/cycles.cpp.
#include <unistd.h>

#include <chrono>
#include <iostream>
#include <thread>

#include "app/program.hpp"
#include "comm/session.hpp"

int main(int argc, char** argv) {
  const fvmg::Session session;
  const fvmg::Communicator world = session.world();
  try {
    // Not stdout: mpirun makes that a terminal even when its own goes to a log file.
    const bool terminal = isatty(STDERR_FILENO) == 1;
    return fvmg::run_program({argv + 1, argv + argc}, world, std::cout, std::cerr, terminal);
  } catch (const std::exception& error) {
    // A fault often strikes all ranks at once. Rank 0 speaks first, and its abort silences the rest.
    if (world.rank() > 0) std::this_thread::sleep_for(std::chrono::seconds(2));
    const std::string where = world.size() > 1 ? "rank " + std::to_string(world.rank()) + ": " : "";
    std::cerr << "fvmg: " + where + error.what() + "\n";
    if (world.size() > 1) session.abort(fvmg::exit_failed);
    return fvmg::exit_failed;
  }
}
