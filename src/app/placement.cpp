#include "app/placement.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>

#include "app/values.hpp"

namespace fvmg {
namespace {

std::string host_name() {
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "unknown";
}

// One field a line, and then one core a line.
std::string pack(const Machine& machine) {
  const Identity gpu = machine.device ? machine.device->identity() : Identity{};
  std::string text = fmt::format("{}\n{}\n{}\n{}\n{}", host_name(), machine.host->identity().name, gpu.name,
                                 gpu.bus_id, machine.threads);
  for (const int core : machine.cores) text += fmt::format("\n{}", core);
  return text;
}

RankPlace unpack(const std::string& text) {
  const auto fields = split(text, '\n');
  RankPlace place{fields[0], fields[1], fields[2], fields[3], std::stoi(fields[4]), {}};
  for (std::size_t field = 5; field < fields.size(); ++field) place.cores.push_back(std::stoi(fields[field]));
  return place;
}

}  // namespace

std::vector<RankPlace> gather_places(const Machine& machine) {
  std::vector<RankPlace> places;
  for (const std::string& text : machine.ranks.gather(pack(machine))) places.push_back(unpack(text));
  mark_conflicts(places);
  return places;
}

void mark_conflicts(std::vector<RankPlace>& places) {
  struct Node {
    std::map<std::string, int> ranks_on_gpu;
    std::map<int, double> threads_on_core;  // taking each rank's threads as spread evenly over its cores
  };
  std::map<std::string, Node> nodes;
  for (const RankPlace& place : places) {
    Node& node = nodes[place.host];
    ++node.ranks_on_gpu[place.bus_id];
    for (const int core : place.cores) {
      node.threads_on_core[core] += place.threads / static_cast<double>(place.cores.size());
    }
  }
  for (RankPlace& place : places) {
    Node& node = nodes[place.host];
    place.shares_gpu = !place.bus_id.empty() && node.ranks_on_gpu[place.bus_id] > 1;
    place.oversubscribed =
        std::ranges::any_of(place.cores, [&](int core) { return node.threads_on_core[core] > 1 + 1e-9; });
  }
}

}  // namespace fvmg
