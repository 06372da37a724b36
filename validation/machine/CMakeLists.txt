# imitation_backends.cpp defines open_cpu() and open_gpu(), so the linker leaves out the library's.
add_executable(fvmg_machine_tests communicator_test.cpp imitation_backends.cpp limits_test.cpp machine_test.cpp
                                  sensors_test.cpp)
target_link_libraries(fvmg_machine_tests PRIVATE fvmg_test_main)
if(OpenMP_FOUND)
  target_link_libraries(fvmg_machine_tests PRIVATE OpenMP::OpenMP_CXX)
endif()

add_library(fvmg_imitation_sensors MODULE imitation_sensors.cpp)
add_dependencies(fvmg_machine_tests fvmg_imitation_sensors)
target_include_directories(fvmg_machine_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(fvmg_machine_tests PRIVATE FVMG_IMITATION_SENSORS="$<TARGET_FILE:fvmg_imitation_sensors>")

add_test(NAME machine.alone COMMAND fvmg_machine_tests)
foreach(ranks 2 3 7)
  fvmg_add_mpi_test(machine.ranks_${ranks} ${ranks} fvmg_machine_tests)
endforeach()

# OpenMP reads its variables when the program starts, so each setting needs a process of its own.
foreach(setting OMP_NUM_THREADS=5 OMP_PROC_BIND=true)
  add_test(NAME machine.${setting} COMMAND fvmg_machine_tests --gtest_filter=Threads.*)
  set_tests_properties(machine.${setting} PROPERTIES ENVIRONMENT ${setting})
endforeach()

# Exports its imitations of other MPI libraries, so that the look-up at run time finds them.
if(MPI_FOUND)
  add_executable(fvmg_gpu_aware_tests gpu_aware_test.cpp)
  target_link_libraries(fvmg_gpu_aware_tests PRIVATE fvmg_test_main MPI::MPI_CXX)
  set_target_properties(fvmg_gpu_aware_tests PROPERTIES ENABLE_EXPORTS ON)
  add_test(NAME machine.gpu_aware_detection COMMAND fvmg_gpu_aware_tests)
endif()
