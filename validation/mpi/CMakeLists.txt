if(NOT MPI_FOUND)
  return()
endif()

add_executable(mpi_tests ranks_test.cpp)
target_link_libraries(mpi_tests PRIVATE fvmg_solver_fixtures fvmg_test_main MPI::MPI_CXX)
list(APPEND FVMG_MPI_TEST_ENVIRONMENT OMP_WAIT_POLICY=passive)  # as for solver.cpu
foreach(ranks 1 2 3 4 7 8)
  fvmg_add_mpi_test(mpi.cpu.ranks_${ranks} ${ranks} mpi_tests --gtest_filter=*/cpu)
  if(FVMG_GPU_LANGUAGE)
    fvmg_add_mpi_test(mpi.gpu.ranks_${ranks} ${ranks} mpi_tests --gtest_filter=*/gpu)
    set_tests_properties(mpi.gpu.ranks_${ranks} PROPERTIES SKIP_REGULAR_EXPRESSION "no GPU to test on"
                                                           RESOURCE_LOCK gpu)
  endif()
endforeach()

# The real program, on a network that fails under one rank. A hang meets the time limit.
add_executable(fvmg_with_failing_send failing_send.cpp $<TARGET_OBJECTS:fvmg_program>)
target_link_libraries(fvmg_with_failing_send PRIVATE fvmg_app MPI::MPI_CXX)
set(job ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 ${MPIEXEC_PREFLAGS} $<TARGET_FILE:fvmg_with_failing_send>
        ${MPIEXEC_POSTFLAGS} --n 32 --seconds 1000)
add_test(NAME mpi.error_on_one_rank COMMAND ${CMAKE_COMMAND} "-DJOB=${job}" -P
                                            ${CMAKE_CURRENT_SOURCE_DIR}/expect_one_error.cmake)
set_tests_properties(mpi.error_on_one_rank PROPERTIES ENVIRONMENT "${FVMG_MPI_TEST_ENVIRONMENT}" PROCESSORS 3
                                                      LABELS mpi)
