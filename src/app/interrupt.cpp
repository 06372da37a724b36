#include "app/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace fvmg {
namespace {

std::atomic<bool> signalled = false;  // atomic, as any thread may run the handler

void note_signal(int /*signal*/) { signalled = true; }

}  // namespace

InterruptGuard::InterruptGuard()
    : usual_sigint_(std::signal(SIGINT, note_signal)), usual_sigterm_(std::signal(SIGTERM, note_signal)) {}

InterruptGuard::~InterruptGuard() {
  std::signal(SIGINT, usual_sigint_);
  std::signal(SIGTERM, usual_sigterm_);
  signalled = false;
}

bool interrupted(const Communicator& ranks) { return ranks.max(signalled ? 1 : 0) > 0; }

}  // namespace fvmg
