// SIGINT and SIGTERM, as a request to stop between two solves.
#pragma once

#include "comm/communicator.hpp"

namespace fvmg {

// While one exists, the two signals only leave a note for interrupted().
class InterruptGuard {
 public:
  InterruptGuard();
  ~InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;

 private:
  using Handler = void (*)(int);
  Handler usual_sigint_, usual_sigterm_;
};

// Collective, since a signal reaches the ranks at different times, or only one of them.
bool interrupted(const Communicator& ranks);

}  // namespace fvmg
