# The tests on several ranks use these too.
add_library(fvmg_solver_fixtures STATIC arrays.cpp on_backend.cpp)
target_include_directories(fvmg_solver_fixtures PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(fvmg_solver_fixtures PUBLIC fvmg_app GTest::gtest)

# It starts no MPI and reads no file, so it runs as it is on another machine, or under a sanitizer.
add_executable(solver_tests accuracy_test.cpp crew_test.cpp decomposition_test.cpp faults_test.cpp
                            kernels_test.cpp library_test.cpp methods_test.cpp small_levels_test.cpp
                            wavefront_test.cpp)
target_link_libraries(solver_tests PRIVATE fvmg_solver_fixtures GTest::gtest_main)
if(OpenMP_FOUND)
  target_link_libraries(solver_tests PRIVATE OpenMP::OpenMP_CXX)
endif()

# The time goes to the solver, so optimising these sources would only slow the build.
target_compile_options(fvmg_solver_fixtures PUBLIC -O0 -U_FORTIFY_SOURCE)

# One process for all of a back end's tests, as a GPU takes longer to open than most of them to run.
add_test(NAME solver.cpu COMMAND solver_tests --gtest_filter=-*/gpu)
# On a busy machine, threads that spin while they wait make small solves tens of times slower.
set_tests_properties(solver.cpu PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
add_test(NAME solver.crew_in_turn COMMAND solver_tests --gtest_filter=Crew.*)
set_tests_properties(solver.crew_in_turn PROPERTIES ENVIRONMENT OMP_THREAD_LIMIT=1)
if(FVMG_GPU_LANGUAGE)
  add_test(NAME solver.gpu COMMAND solver_tests --gtest_filter=*/gpu)
  set_tests_properties(solver.gpu PROPERTIES SKIP_REGULAR_EXPRESSION "no GPU to test on")
endif()
