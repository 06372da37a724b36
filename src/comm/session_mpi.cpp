#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <string_view>
#include <vector>

#include "comm/mpi_check.hpp"
#include "comm/session.hpp"

namespace fvmg {
namespace {

// Looked up at run time, since the library that runs need not be the one whose headers were compiled.
template <class T>
T* library_symbol(const char* name) {
  return reinterpret_cast<T*>(dlsym(RTLD_DEFAULT, name));
}

// Cray MPICH refuses to start if this is set and the program lacks its GPU transport library.
DeviceBufferSupport cray_support() {
  const char* enabled = std::getenv("MPICH_GPU_SUPPORT_ENABLED");
  if (enabled != nullptr && std::string_view(enabled) == "1") return {true, "MPICH_GPU_SUPPORT_ENABLED is 1"};
  return {false, "Cray MPICH needs MPICH_GPU_SUPPORT_ENABLED=1"};
}

}  // namespace

Session::Session() {
  // Started without mpirun, Open MPI 4 would launch a daemon, which is slow and fails where there is no ssh.
  setenv("OMPI_MCA_ess_singleton_isolated", "1", /*overwrite=*/0);
  int provided = 0;
  FVMG_MPI(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided));
  if (provided < MPI_THREAD_FUNNELED) throw std::runtime_error("this MPI library does not allow threads");
  world_ = Communicator::from_handle(MPI_Comm_c2f(MPI_COMM_WORLD));
}

Session::~Session() {
  world_ = {};
  MPI_Finalize();  // which ends the job by itself if it fails
}

void Session::abort(int status) const {
  std::fflush(nullptr);
  if (world_.size() > 1) MPI_Abort(MPI_COMM_WORLD, status);
  std::_Exit(status);
}

std::string mpi_library() {
  std::vector<char> text(MPI_MAX_LIBRARY_VERSION_STRING);
  int length = 0;
  FVMG_MPI(MPI_Get_library_version(text.data(), &length));
  // The details of its build follow a comma or a line break.
  const std::string all = text.data();
  std::istringstream words(all.substr(0, all.find_first_of(",\n")));
  std::string name;
  for (std::string word; words >> word;) name += (name.empty() ? "" : " ") + word;
  return name;
}

DeviceBufferSupport device_buffer_support() {
  if (!mpi_running()) return {false, "MPI is not running"};
  const std::string library = mpi_library();
  if (library.find("CRAY MPICH") != std::string::npos) return cray_support();
  // Open MPI 4 answers the query below by how it was built, even where CUDA is switched off.
  const bool* built = library_symbol<bool>("opal_built_with_cuda_support");
  const bool* enabled = library_symbol<bool>("opal_cuda_support");
  if (!FVMG_AMD_GPU && built != nullptr && enabled != nullptr && *built && !*enabled) {
    return {false, library + " needs OMPI_MCA_opal_cuda_support=1"};
  }

  // Open MPI and MPICH agree on the name of the query for NVIDIA's memory, and differ for AMD's.
  const auto queries = FVMG_AMD_GPU ? std::vector{"MPIX_Query_rocm_support", "MPIX_Query_hip_support"}
                                    : std::vector{"MPIX_Query_cuda_support"};
  for (const char* name : queries) {
    if (auto* query = library_symbol<int()>(name)) {
      const bool available = query() == 1;
      return {available, library + " answers " + (available ? "yes" : "no") + " to " + name};
    }
  }
  return {false, library + " has no " + queries.front()};
}

}  // namespace fvmg
