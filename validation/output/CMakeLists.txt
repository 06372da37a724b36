set(read_with_vtk ${FVMG_VTK_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/read_with_vtk.py)
add_test(NAME output.alone COMMAND ${read_with_vtk} $<TARGET_FILE:fvmg_program>)
if(MPI_FOUND)
  add_test(NAME output.ranks_3 COMMAND ${read_with_vtk} ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3
                                       ${MPIEXEC_PREFLAGS} $<TARGET_FILE:fvmg_program> ${MPIEXEC_POSTFLAGS})
  set_tests_properties(output.ranks_3 PROPERTIES ENVIRONMENT "${FVMG_MPI_TEST_ENVIRONMENT}" PROCESSORS 3
                                                 LABELS mpi TIMEOUT 300)
endif()
