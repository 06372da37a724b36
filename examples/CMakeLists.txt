add_executable(fvmg_example poisson.cpp)
target_link_libraries(fvmg_example PRIVATE fvmg::fvmg)
add_test(NAME example.poisson COMMAND fvmg_example)
