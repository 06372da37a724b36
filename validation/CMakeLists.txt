find_package(GTest REQUIRED)
include(GoogleTest)

# A main() for tests that may run on several ranks. Their sends are all synchronous.
add_library(fvmg_test_main STATIC support/main.cpp)
target_include_directories(fvmg_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(fvmg_test_main PUBLIC fvmg GTest::gtest)
if(MPI_FOUND)
  add_library(fvmg_synchronous_sends OBJECT support/synchronous_sends.cpp)
  target_link_libraries(fvmg_synchronous_sends PRIVATE MPI::MPI_CXX)
  target_link_libraries(fvmg_test_main INTERFACE fvmg_synchronous_sends $<TARGET_OBJECTS:fvmg_synchronous_sends>)
endif()

# Lets Open MPI start as root, and with more ranks than cores. MPICH needs no telling.
set(FVMG_MPI_TEST_ENVIRONMENT
    OMPI_ALLOW_RUN_AS_ROOT=1
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_hwloc_base_binding_policy=none
    OMPI_MCA_mpi_yield_when_idle=1
    OMPI_MCA_pml=ob1
    OMPI_MCA_btl=self,vader)

# fvmg_add_mpi_test(NAME RANKS PROGRAM [ARGUMENTS...]), where PROGRAM is a target.
# A build without MPI leaves the test out.
function(fvmg_add_mpi_test name ranks program)
  if(NOT MPI_FOUND)
    return()
  endif()
  add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
                                $<TARGET_FILE:${program}> ${MPIEXEC_POSTFLAGS} ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${FVMG_MPI_TEST_ENVIRONMENT}" PROCESSORS ${ranks}
                                          LABELS mpi TIMEOUT 300)
endfunction()

if(FVMG_GPU_LANGUAGE STREQUAL "HIP")
  add_subdirectory(hip)
endif()
add_test(NAME folder_order COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/folder_order.cmake)
add_subdirectory(machine)
add_subdirectory(solver)
add_subdirectory(mpi)
add_subdirectory(app)

set(FVMG_VTK_PYTHON "" CACHE FILEPATH "A Python with vtk and numpy, to test --output by reading its files")
if(FVMG_VTK_PYTHON)
  add_subdirectory(output)
endif()

option(FVMG_COMPARISON "Build the comparison with hypre and PETSc" OFF)
if(FVMG_COMPARISON)
  add_subdirectory(comparison)
endif()
