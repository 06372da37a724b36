// A group of ranks. Built without MPI, or default-constructed, it is this process alone.
#pragma once

#include <cstddef>
#include <cstdint>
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

// What one rank has asked of the network.
struct Traffic {
  struct Sent {
    std::int64_t messages = 0, bytes = 0;
  };
  std::int64_t reductions = 0;  // calls of sum() and max()
  Sent on_node, off_node;
};

class Group;

class Communicator {
 public:
  Communicator();
  explicit Communicator(std::shared_ptr<Group> group);
  // Duplicates the MPI communicator whose MPI_Comm_c2f handle is given.
  static Communicator from_handle(int handle);

  int rank() const;
  int size() const;

  // Collective. The ranks below `count`; every other rank gets a group of its own.
  Communicator first(int count) const;
  // Collective. The ranks that share memory with this one.
  Communicator node() const;

  // Collective. The same ranks, with a meter that its copies and the groups from first() share.
  Communicator metered() const;
  // The meter's totals so far; zero without one.
  Traffic traffic() const;

  // Collective, with the same bits on every rank. A NaN on any rank gives NaN.
  double sum(double value) const;
  double max(double value) const;
  void barrier() const;
  // Collective. Rank 0's bytes replace everyone else's.
  void broadcast(std::span<std::byte> bytes) const;
  template <class T>
  void broadcast_values(T* values, std::size_t count = 1) const {
    broadcast(std::as_writable_bytes(std::span(values, count)));
  }
  // Collective. Each rank's text, in rank order, on rank 0; nothing on the others.
  std::vector<std::string> gather(const std::string& text) const;
  // Collective. The same on every rank. Its total cost is the square of size(), so keep it to a node.
  std::vector<std::string> all_gather(const std::string& text) const;
  // Collective. The text of the lowest rank that has one, on every rank; empty if none has.
  std::string first_text(const std::string& text) const;
  // Collective. Throws InputError on every rank, with first_text(reason), unless that is empty.
  void refuse_together(const std::string& reason) const;

  // Posts every receive and then every send, without blocking. One exchange is in flight at a time.
  // Throws std::length_error for a message of 2 GB or more, which MPI cannot count.
  void start(std::span<const Message> receives, std::span<const Message> sends) const;
  void wait() const;

 private:
  struct Meter;

  std::shared_ptr<Group> group_;
  std::shared_ptr<Meter> meter_;
};

}  // namespace fvmg
