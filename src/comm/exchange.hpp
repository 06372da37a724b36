// Runs a copy plan: directly between a rank's own boxes, and with one packed message for each other rank.
#pragma once

#include <vector>

#include "backend/backend.hpp"
#include "comm/communicator.hpp"
#include "grid/copy_plan.hpp"

namespace fvmg {

struct Network {
  Communicator ranks;
  bool reads_gpu_memory = false;
};

template <class T>
class Exchange {
 public:
  Exchange(const Route& route, RowPadding padding, Backend& from, Backend& to, const Network& network);

  // Work that reads nothing from other ranks may come between begin() and finish().
  void begin(Field<T> from, Field<T> to, bool after_handover = false);
  void finish();
  void operator()(Field<T> from, Field<T> to) {
    begin(from, to);
    finish();
  }

  const Parts<Copy>& local_copies() const { return local_.parts(); }

 private:
  // The sending or the receiving end.
  struct Port {
    Port(const Packing& packing, Backend& owner, bool via_host, int rank);

    Backend& backend;
    PartTable<Copy> copies;
    std::size_t bytes;
    bool staged;                    // messages use a pinned copy of the buffer
    Array<T> buffer, wire;          // what the copies touch, and what the messages do
    std::vector<Message> messages;  // to or from other ranks
    Message own{};                  // what passes between this rank's GPU and its CPU

    Field<T> field() const { return {buffer.data(), buffer.data()}; }
  };

  Exchange(Index3 level, const CopyPlan& plan, Backend& from, Backend& to, const Network& network);
  bool packs() const { return sends_.bytes > 0 || receives_.bytes > 0; }

  Index3 level_;
  Communicator ranks_;
  PartTable<Copy> local_, local_after_handover_;
  Port sends_, receives_;
  Field<T> destination_;
};

}  // namespace fvmg
