#include "solver/machine.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <map>
#include <sstream>

#include "comm/session.hpp"
#include "cpu/cpu_backend.hpp"
#include "cpu/host.hpp"
#include "cpu/limits.hpp"
#include "gpu/gpu_backend.hpp"

namespace fvmg {
namespace {

// The CPU levels of a GPU run are small, and threads woken for them would spin through the GPU's work.
constexpr std::int64_t serial_cells_beside_gpu = 32768;

std::string on_rank(const Communicator& ranks) {
  return ranks.size() > 1 ? " on rank " + std::to_string(ranks.rank()) : "";
}

// Collective. A core that several ranks may run on is divided among them, and so is a container's quota.
int share_of_cores(const std::vector<int>& cores, const Communicator& node) {
  std::string mine;
  for (const int core : cores) mine += std::to_string(core) + ' ';
  std::map<int, int> ranks_on;
  for (const std::string& theirs : node.all_gather(mine)) {
    std::istringstream list(theirs);
    for (int core = 0; list >> core;) ++ranks_on[core];
  }
  double share = 0;
  for (const int core : cores) share += 1.0 / ranks_on[core];
  share = std::min(share, read_limits().cores / node.size());
  return std::max(1, static_cast<int>(share + 1e-6));  // six sixths add up to just under 1
}

// Why this rank cannot use the GPU back end that `asked` names; empty if it can.
std::string gpu_obstacle(BackendKind asked, const GpuSupport& support, const Communicator& ranks) {
  if (asked == BackendKind::automatic) {
    if (support.devices > 0) return {};
    return "some ranks have a GPU, but there is none" + on_rank(ranks) + " (" + support.why_none +
           "); give every rank one, or use --backend cpu";
  }
  const std::string option = asked == BackendKind::cuda ? "--backend cuda" : "--backend hip";
  if (support.kind != asked) return option + ": this build does not have that back end";
  if (support.devices == 0) return option + ": no GPU" + on_rank(ranks) + " (" + support.why_none + ")";
  return {};
}

void check_tile(const std::string& tile, const std::vector<std::string>& compiled) {
  if (tile.empty() || std::ranges::count(compiled, tile) > 0) return;
  std::string message = "--tile " + tile + " is not among the compiled shapes:";
  for (const std::string& shape : compiled) message += ' ' + shape;
  throw InputError(message);
}

// Collective. Null if the run is to stay on the CPU.
std::shared_ptr<Backend> open_device(const Execution& execution, const Communicator& ranks,
                                     int rank_in_node) {
  if (execution.backend == BackendKind::cpu) return nullptr;
  const GpuSupport support = gpu_support();
  if (execution.backend == BackendKind::automatic && ranks.max(support.devices) == 0) return nullptr;
  ranks.refuse_together(gpu_obstacle(execution.backend, support, ranks));
  check_tile(execution.tile, support.tiles);

  // The ranks' cards may differ, so that only some of them refuse the tile.
  std::shared_ptr<Backend> device;
  std::string refusal;
  try {
    device = open_gpu(rank_in_node % support.devices, execution.tile);
  } catch (const InputError& error) {
    refusal = error.what();
  }
  ranks.refuse_together(refusal);
  return device;
}

// Collective. Whether messages go straight from device memory, which needs every rank's library to agree.
DeviceBufferSupport choose_message_path(GpuAwareMpi asked, const Machine& machine) {
  if (!machine.device) return {false, "the run uses no GPU"};
  if (asked == GpuAwareMpi::off) return {false, "--gpu-aware-mpi is off"};
  const DeviceBufferSupport mine = device_buffer_support();
  const std::string obstacle = machine.ranks.first_text(mine.available ? "" : mine.reason);
  return {obstacle.empty(), obstacle.empty() ? mine.reason : obstacle};
}

std::string in_bytes(std::size_t bytes) {
  std::ostringstream text;
  text << bytes << " bytes (" << std::fixed << std::setprecision(1) << std::ldexp(bytes, -30) << " GiB)";
  return text.str();
}

// Collective over `node`, whose ranks with the same `pool` draw on the same memory.
std::string shortfall_in(const std::string& pool, std::size_t needed, std::size_t free,
                         const Communicator& node) {
  std::size_t total = 0;
  int sharers = 0;
  for (const std::string& claim : node.all_gather(std::to_string(needed) + ' ' + pool)) {
    if (claim.substr(claim.find(' ') + 1) != pool) continue;
    total += std::stoull(claim);
    ++sharers;
  }
  if (total <= free) return {};
  const std::string shared =
      sharers > 1 ? " for the " + std::to_string(sharers) + " ranks that share it" : "";
  return "the problem needs " + in_bytes(total) + " of " + pool + shared + ", and " + in_bytes(free) +
         " are free";
}

}  // namespace

Machine open_machine(const Execution& execution, const Communicator& ranks) {
  const Communicator node = ranks.node();
  Machine machine;
  machine.ranks = ranks;
  machine.one_node = node.size() == ranks.size();
  machine.cores = usable_cores();
  machine.threads = threads_for(share_of_cores(machine.cores, node));
  machine.device = open_device(execution, ranks, node.rank());
  if (!machine.device && !execution.tile.empty()) throw InputError("--tile: the run uses no GPU");
  if (machine.device) {
    const std::string bus_id = machine.device->identity().bus_id;
    machine.ranks_on_gpu = static_cast<int>(std::ranges::count(node.all_gather(bus_id), bus_id));
  }

  const DeviceBufferSupport path = choose_message_path(execution.gpu_aware_mpi, machine);
  if (execution.gpu_aware_mpi == GpuAwareMpi::on && !path.available) {
    throw InputError("--gpu-aware-mpi on: " + path.reason);
  }
  machine.gpu_aware_mpi = path.available;
  machine.gpu_aware_reason = path.reason;

  machine.host =
      machine.device ? open_cpu(machine.threads, serial_cells_beside_gpu) : open_cpu(machine.threads);
  return machine;
}

std::string memory_shortfall(const Machine& machine, Bytes needed) {
  const Communicator node = machine.ranks.node();
  std::string on_device;
  if (machine.device) {
    const std::string pool = "memory on GPU " + machine.device->identity().bus_id;
    on_device = shortfall_in(pool, needed.device, machine.device->free_bytes(), node);
  }
  const std::string on_host = shortfall_in("host memory", needed.host, free_host_bytes(), node);
  return machine.ranks.first_text(on_device.empty() ? on_host : on_device);
}

}  // namespace fvmg
