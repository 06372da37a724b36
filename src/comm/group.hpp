// The few operations on which a Communicator is built. As written here they serve a process that is
// alone, and need no MPI; communicator_mpi.cpp overrides them for many ranks.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "comm/communicator.hpp"

namespace fvmg {

class Group {
 public:
  virtual ~Group() = default;

  virtual int rank() const { return 0; }
  virtual int size() const { return 1; }
  virtual std::shared_ptr<Group> first(int /*count*/) const { return std::make_shared<Group>(); }
  virtual std::shared_ptr<Group> node() const { return std::make_shared<Group>(); }

  virtual double sum_on_rank_0(double value) const { return value; }
  // Replaces each value, none of which is NaN, by its maximum over the ranks.
  virtual void max(std::span<double> /*values*/) const {}
  virtual void barrier() const {}
  virtual void broadcast(std::span<std::byte> /*bytes*/, int /*root*/) const {}
  // Every rank's bytes, end to end, on rank 0.
  virtual std::vector<char> concatenate(std::span<const char> bytes) const {
    return {bytes.begin(), bytes.end()};
  }

  virtual void start(std::span<const Message> receives, std::span<const Message> sends);
  virtual void wait() {}
};

}  // namespace fvmg
