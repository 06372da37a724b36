// A group of ranks. Built without MPI, or default-constructed, it is this process alone.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace fvmg {

struct Message {
  int rank;
  void* data;
  std::size_t bytes;
};

class Communicator {
 public:
  Communicator();
  // Duplicates the MPI communicator whose MPI_Comm_c2f handle is given.
  static Communicator from_handle(int handle);

  int rank() const;
  int size() const;

  // Collective. The ranks below `count`; every other rank gets a group of its own.
  Communicator first(int count) const;
  // Collective. The ranks that share memory with this one.
  Communicator node() const;

  // Collective, with the same bits on every rank. A NaN on any rank gives NaN.
  double sum(double value) const;
  double max(double value) const;
  void barrier() const;
  // Collective. Rank 0's bytes replace everyone else's.
  void broadcast(std::span<std::byte> bytes) const;
  // Collective. Each rank's text, in rank order, on every rank.
  std::vector<std::string> all_gather(const std::string& text) const;
  // Collective. Throws InputError on every rank, with the lowest rank's text, unless all texts are empty.
  void refuse_together(const std::string& reason) const;

  // Posts every receive and then every send, without blocking. One exchange is in flight at a time.
  void start(std::span<const Message> receives, std::span<const Message> sends) const;
  void wait() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace fvmg
