# docs/building.md explains the options.
cmake_minimum_required(VERSION 3.25...4.0)
project(fvmg VERSION 1.0.0 DESCRIPTION "Finite-volume geometric multigrid" LANGUAGES CXX)

set(FVMG_GPU auto CACHE STRING "GPU back end: auto (CUDA if present, else HIP), cuda, hip or none")
set_property(CACHE FVMG_GPU PROPERTY STRINGS auto cuda hip none)
set(FVMG_CPU_ARCH native CACHE STRING "Processor to tune for, such as x86-64-v3; empty for any")
option(FVMG_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)
find_package(OpenMP COMPONENTS CXX)

include(cmake/compiler_flags.cmake)
include(cmake/gpu_language.cmake)

add_library(fvmg STATIC)
add_library(fvmg::fvmg ALIAS fvmg)
target_compile_features(fvmg PUBLIC cxx_std_20)
target_include_directories(fvmg PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                       "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>")
add_subdirectory(src)

if(OpenMP_FOUND)
  target_link_libraries(fvmg PRIVATE OpenMP::OpenMP_CXX)
endif()

if(MPI_FOUND)
  target_sources(fvmg PRIVATE src/comm/communicator_mpi.cpp src/comm/session_mpi.cpp)
  target_link_libraries(fvmg PRIVATE MPI::MPI_CXX ${CMAKE_DL_LIBS})
  set_source_files_properties(src/comm/session_mpi.cpp PROPERTIES COMPILE_DEFINITIONS
                              FVMG_AMD_GPU=$<STREQUAL:${FVMG_GPU_VENDOR},AMD>)
else()
  target_sources(fvmg PRIVATE src/comm/no_mpi.cpp)
endif()

if(FVMG_GPU_LANGUAGE)
  # The kernels include "vendor.hpp", and the include path says whose.
  string(TOLOWER ${FVMG_GPU_LANGUAGE} vendor_folder)
  target_sources(fvmg PRIVATE ${FVMG_GPU_SOURCES})
  set_source_files_properties(${FVMG_GPU_SOURCES} PROPERTIES LANGUAGE ${FVMG_GPU_LANGUAGE}
                              INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/${vendor_folder})
else()
  target_sources(fvmg PRIVATE src/gpu/no_gpu.cpp)
endif()

add_subdirectory(src/app)
include(cmake/build_info.cmake)

if(FVMG_TESTS)
  enable_testing()
  add_subdirectory(validation)
  add_subdirectory(examples)
endif()

message(STATUS "fvmg: ${CMAKE_BUILD_TYPE}, CPU '${FVMG_CPU_ARCH}', GPU '${FVMG_GPU_LANGUAGE}', "
               "MPI '${MPI_CXX_VERSION}', OpenMP '${OpenMP_CXX_VERSION}'")
