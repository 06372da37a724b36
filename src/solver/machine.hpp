// The ranks and processors that a solver runs on.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "backend/backend.hpp"
#include "comm/communicator.hpp"
#include "fvmg/settings.hpp"

namespace fvmg {

struct Bytes {
  std::size_t host = 0, device = 0;
};

struct Machine {
  Communicator ranks;
  std::shared_ptr<Backend> host;
  std::shared_ptr<Backend> device;  // null in a CPU run
  int threads = 1;
  int ranks_on_gpu = 1;          // that share this rank's, itself included
  std::vector<int> cores;        // that this rank may run on
  bool one_node = false;         // holds all the ranks
  bool gpu_aware_mpi = false;    // messages go straight from device memory
  std::string gpu_aware_reason;  // why they do or do not

  Backend& main_backend() const { return device ? *device : *host; }
};

// Collective. Throws InputError if `execution` names something that is absent.
Machine open_machine(const Execution& execution, const Communicator& ranks);

// Collective. Why `needed` by each rank does not fit beside the ranks that share its node and its GPU,
// with the bytes needed and free; empty if it fits. Every rank gets the same text.
std::string memory_shortfall(const Machine& machine, Bytes needed);

}  // namespace fvmg
