// Turns the status of an MPI call into an exception.
#pragma once

#include <mpi.h>

#include <array>
#include <stdexcept>
#include <string>

#define FVMG_MPI(call) ::fvmg::check_mpi(call, #call)

namespace fvmg {

inline void check_mpi(int status, const char* call) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw std::runtime_error(std::string(call) + " failed: " + text.data());
}

// Whether MPI has been started, and not yet ended.
inline bool mpi_running() noexcept {
  int started = 0, ended = 0;
  return MPI_Initialized(&started) == MPI_SUCCESS && MPI_Finalized(&ended) == MPI_SUCCESS && started != 0 &&
         ended == 0;
}

}  // namespace fvmg
