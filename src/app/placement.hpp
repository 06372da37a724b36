// Where each rank runs, and whether ranks get in each other's way.
#pragma once

#include <string>
#include <vector>

#include "solver/machine.hpp"

namespace fvmg {

struct RankPlace {
  std::string host, cpu;
  std::string gpu, bus_id;  // empty in a CPU run
  int threads = 1;
  std::vector<int> cores;
  std::vector<int> numa_domains{};  // of those cores
  CardFacts card{};
  bool shares_gpu = false;
  bool oversubscribed = false;  // one of its cores has more than one thread to run
};

// Collective. On rank 0, every rank in order, with conflicts marked; empty on the others.
std::vector<RankPlace> gather_places(const Machine& machine);
// Sets shares_gpu and oversubscribed.
void mark_conflicts(std::vector<RankPlace>& places);

}  // namespace fvmg
