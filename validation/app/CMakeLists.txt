add_executable(fvmg_app_tests dry_run_test.cpp options_test.cpp profile_test.cpp program_test.cpp
                              random_options_test.cpp report_test.cpp support.cpp sweep_test.cpp verdict_test.cpp)
target_link_libraries(fvmg_app_tests PRIVATE fvmg_app GTest::gmock GTest::gtest_main nlohmann_json::nlohmann_json)
target_compile_definitions(fvmg_app_tests PRIVATE FVMG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The time goes to the solver, so optimising these sources would only slow the build.
target_compile_options(fvmg_app_tests PRIVATE -O0 -U_FORTIFY_SOURCE)
gtest_discover_tests(fvmg_app_tests TEST_PREFIX app. DISCOVERY_MODE PRE_TEST)

# The executable itself, since only it shows the exit status that a shell sees.
foreach(case "valid;0;--n 16 --seconds 0" "stalled;1;--n 16 --rtol 1e-30" "refused;2;--n 430")
  list(POP_FRONT case name status arguments)
  add_test(NAME app.exit_status.${name} COMMAND sh -c "\"$0\" ${arguments}; test $? = ${status}"
                                                $<TARGET_FILE:fvmg_program>)
endforeach()

# Tests that hold on any number of ranks.
add_executable(fvmg_job_tests job_test.cpp support.cpp)
target_link_libraries(fvmg_job_tests PRIVATE fvmg_app fvmg_test_main GTest::gmock nlohmann_json::nlohmann_json)
target_compile_definitions(fvmg_job_tests PRIVATE FVMG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(fvmg_job_tests PRIVATE -O0 -U_FORTIFY_SOURCE)
add_test(NAME app.job.alone COMMAND fvmg_job_tests)
set_tests_properties(app.job.alone PROPERTIES TIMEOUT 300)
fvmg_add_mpi_test(app.job.ranks_3 3 fvmg_job_tests)
