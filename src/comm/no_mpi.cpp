// A build without MPI: every process is alone.
#include <cstdio>
#include <cstdlib>

#include "comm/session.hpp"
#include "fvmg/settings.hpp"

namespace fvmg {

Communicator Communicator::from_handle(int /*handle*/) {
  throw InputError("an MPI communicator was given, but this build has no MPI");
}

Session::Session() = default;
Session::~Session() = default;

void Session::abort(int status) const {
  std::fflush(nullptr);
  std::_Exit(status);
}

std::string mpi_library() { return "none"; }

DeviceBufferSupport device_buffer_support() { return {false, "this build has no MPI"}; }

}  // namespace fvmg
