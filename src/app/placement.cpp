#include "app/placement.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <sstream>

#include "app/values.hpp"
#include "cpu/host.hpp"

namespace fvmg {
namespace {

std::string host_name() {
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "unknown";
}

// One field a line, with spaces between the numbers of a list.
std::string pack(const Machine& machine) {
  const Identity gpu = machine.device ? machine.device->identity() : Identity{};
  const CardFacts card = machine.device ? machine.device->instruments()->facts() : CardFacts{};
  return fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}", host_name(),
                     machine.host->identity().name, gpu.name, gpu.bus_id, machine.threads,
                     fmt::join(machine.cores, " "), fmt::join(numa_domains_of(machine.cores), " "),
                     card.driver, card.runtime, card.clock_mhz, card.memory_clock_mhz, card.power_cap_watts);
}

std::vector<int> numbers_in(const std::string& list) {
  std::istringstream numbers(list);
  return {std::istream_iterator<int>(numbers), {}};
}

RankPlace unpack(const std::string& text) {
  const auto fields = split(text, '\n');
  return {fields[0],
          fields[1],
          fields[2],
          fields[3],
          std::stoi(fields[4]),
          numbers_in(fields[5]),
          numbers_in(fields[6]),
          {fields[7], fields[8], std::stoi(fields[9]), std::stoi(fields[10]), std::stoi(fields[11])}};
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
