// What a back end can do at best, as measured in this run.
#pragma once

#include "solver/machine.hpp"

namespace fvmg {

// For one rank, while all the ranks do the same.
struct Ceilings {
  double bytes_per_second = 0, flops_per_second = 0;
  double launch_seconds = 0;      // for one of many tiny operations in a row
  double round_trip_seconds = 0;  // for one tiny operation and the wait for it
};

// Collective, with the same answer on every rank. `backend` is the machine's host or its device.
Ceilings measure_ceilings(Backend& backend, const Machine& machine);

}  // namespace fvmg
