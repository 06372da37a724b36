// The MPI library: its lifetime, its name, and whether it can read GPU memory.
#pragma once

#include <string>

#include "comm/communicator.hpp"

namespace fvmg {

// Starts MPI, and ends it when destroyed. A process has one, and calls MPI from that thread alone.
class Session {
 public:
  Session();
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  Communicator world() const { return world_; }
  // Ends every rank at once: for a fault that the others do not know of, and would wait on for ever.
  [[noreturn]] void abort(int status) const;

 private:
  Communicator world_;
};

// Its name and version, on one line; "none" in a build without MPI.
std::string mpi_library();

struct DeviceBufferSupport {
  bool available = false;
  std::string reason;  // why, or why not
};

// Whether the MPI library now running takes pointers into the memory of this build's kind of GPU.
DeviceBufferSupport device_buffer_support();

}  // namespace fvmg
