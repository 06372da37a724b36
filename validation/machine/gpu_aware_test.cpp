// Detection of GPU-aware MPI, against imitations of each library's answers.
#include <gtest/gtest.h>
#include <mpi.h>

#include <cstdlib>
#include <cstring>

#include "comm/session.hpp"

namespace {
const char* version = "";
int answer = 0;
}  // namespace

extern "C" {
bool opal_built_with_cuda_support = false, opal_cuda_support = false;
int MPIX_Query_cuda_support() { return answer; }
int MPIX_Query_rocm_support() { return answer; }
int MPI_Get_library_version(char* text, int* length) {
  *length = static_cast<int>(std::strlen(version));
  std::memcpy(text, version, *length + 1);
  return MPI_SUCCESS;
}
}

namespace fvmg {
namespace {

TEST(GpuAware, OpenMpiIsAsked) {
  version = "Open MPI v5.0.3, package: Open MPI Distribution, ident: 5.0.3";
  EXPECT_EQ(mpi_library(), "Open MPI v5.0.3");
  answer = 1;
  EXPECT_TRUE(device_buffer_support().available);
  answer = 0;
  EXPECT_FALSE(device_buffer_support().available);
  EXPECT_TRUE(device_buffer_support().reason.starts_with("Open MPI v5.0.3 answers no"));
}

TEST(GpuAware, OpenMpiWithCudaSwitchedOffIsNotBelieved) {
  version = "Open MPI v4.1.6, package: Open MPI Distribution";
  answer = 1;
  opal_built_with_cuda_support = true;
  EXPECT_EQ(device_buffer_support().reason, "Open MPI v4.1.6 needs OMPI_MCA_opal_cuda_support=1");
  opal_cuda_support = true;
  EXPECT_TRUE(device_buffer_support().available);
  opal_built_with_cuda_support = opal_cuda_support = false;
}

TEST(GpuAware, MpichIsNamedOnOneLine) {
  version = "MPICH Version:\t4.0.2\nMPICH Release date:\tThu Apr  7 12:34:45 CDT 2022\n";
  EXPECT_EQ(mpi_library(), "MPICH Version: 4.0.2");
}

TEST(GpuAware, CrayMpichFollowsItsVariable) {
  version = "MPI VERSION    : CRAY MPICH version 8.1.28.29 (ANL base 3.4a2)\nMPI BUILD INFO : Wed Nov 15\n";
  answer = 0;
  setenv("MPICH_GPU_SUPPORT_ENABLED", "1", 1);
  EXPECT_TRUE(device_buffer_support().available);
  answer = 1;
  setenv("MPICH_GPU_SUPPORT_ENABLED", "0", 1);
  EXPECT_FALSE(device_buffer_support().available);
  unsetenv("MPICH_GPU_SUPPORT_ENABLED");
  EXPECT_EQ(device_buffer_support().reason, "Cray MPICH needs MPICH_GPU_SUPPORT_ENABLED=1");
}

}  // namespace
}  // namespace fvmg
