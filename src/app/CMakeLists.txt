add_library(
  fvmg_app STATIC
  benchmark.cpp
  ceilings.cpp
  combinations.cpp
  dry_run.cpp
  expectations.cpp
  field_file.cpp
  files.cpp
  interrupt.cpp
  known_values.cpp
  options.cpp
  placement.cpp
  profile_report.cpp
  profiler.cpp
  program.cpp
  recorder.cpp
  report.cpp
  result_file.cpp
  sizes.cpp
  sweep.cpp
  timeline.cpp
  trial.cpp
  values.cpp
  verdict.cpp)
target_link_libraries(fvmg_app PUBLIC fvmg::fvmg fmt::fmt PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

# These run once, and fully optimising their libraries' templates would only slow the build.
set_source_files_properties(options.cpp result_file.cpp surface_main.cpp
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)

file(READ known_values.csv known_values_csv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS known_values.csv)
configure_file(known_values_csv.hpp.in generated/app/known_values_csv.hpp @ONLY)
target_include_directories(fvmg_app PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

add_executable(fvmg_program main.cpp)
target_link_libraries(fvmg_program PRIVATE fvmg_app)
set_target_properties(fvmg_program PROPERTIES OUTPUT_NAME fvmg RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# For scripts/surface, and built whenever the program is.
add_executable(fvmg_surface surface_main.cpp)
add_dependencies(fvmg_program fvmg_surface)
target_link_libraries(fvmg_surface PRIVATE fvmg_app nlohmann_json::nlohmann_json)
set_target_properties(fvmg_surface PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
