# A project of its own, as yours would be. It is also built with fvmg's tests.
cmake_minimum_required(VERSION 3.25...4.0)
project(fvmg_example LANGUAGES CXX)

set(FVMG_GIT_URL "" CACHE STRING "A git repository to build fvmg from; empty to use an installed fvmg")
if(FVMG_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(fvmg GIT_REPOSITORY ${FVMG_GIT_URL} GIT_TAG HEAD)
  FetchContent_MakeAvailable(fvmg)
elseif(NOT TARGET fvmg::fvmg)
  find_package(fvmg 1.1 REQUIRED)
endif()

add_executable(fvmg_example poisson.cpp)
target_link_libraries(fvmg_example PRIVATE fvmg::fvmg)
add_test(NAME example.poisson COMMAND fvmg_example)
