# docs/comparison.md explains the program.
if(NOT MPI_FOUND)
  message(FATAL_ERROR "FVMG_COMPARISON needs MPI, and the one that hypre and PETSc were built with")
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(PETSc REQUIRED IMPORTED_TARGET PETSc)
find_path(HYPRE_INCLUDE_DIR HYPRE_struct_ls.h PATH_SUFFIXES hypre REQUIRED)
find_library(HYPRE_LIBRARY HYPRE REQUIRED)

add_executable(fvmg_compare main.cpp system.cpp with_fvmg.cpp with_hypre.cpp with_petsc.cpp)
target_include_directories(fvmg_compare SYSTEM PRIVATE ${HYPRE_INCLUDE_DIR})
target_link_libraries(fvmg_compare PRIVATE fvmg_app CLI11::CLI11 MPI::MPI_CXX PkgConfig::PETSc ${HYPRE_LIBRARY})
set_target_properties(fvmg_compare PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

foreach(ranks 1 2 3)
  fvmg_add_mpi_test(comparison.ranks_${ranks} ${ranks} fvmg_compare --n 32 --repeats 1)
endforeach()
