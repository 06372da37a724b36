# docs/building.md explains the options.
cmake_minimum_required(VERSION 3.25...4.0)
project(fvmg VERSION 1.2.2 DESCRIPTION "Finite-volume geometric multigrid" LANGUAGES CXX)

set(FVMG_GPU auto CACHE STRING "GPU back end: auto (CUDA if present, else HIP), cuda, hip or none")
set_property(CACHE FVMG_GPU PROPERTY STRINGS auto cuda hip none)
set(FVMG_CPU_ARCH auto CACHE STRING "Processor to tune for, such as native or x86-64-v3; empty for any")
option(FVMG_BUILD_PROGRAM "Build the program as well as the library" ${PROJECT_IS_TOP_LEVEL})
option(FVMG_TESTS "Build the tests, and the program that they need" ${PROJECT_IS_TOP_LEVEL})
option(FVMG_INSTALL "Add fvmg's files to cmake --install" ${PROJECT_IS_TOP_LEVEL})
option(FVMG_PACKAGE "Build for other machines than this one, and set up CPack" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)
find_package(OpenMP COMPONENTS CXX)

include(cmake/compiler_flags.cmake)
include(cmake/gpu_language.cmake)

add_library(fvmg STATIC)
add_library(fvmg::fvmg ALIAS fvmg)
target_compile_features(fvmg PUBLIC cxx_std_20)
target_include_directories(fvmg PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
include_directories(src) # for this project's targets, and not for the library's users
add_subdirectory(src)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC would put off each term of a stencil until its use, and spill more of AVX2's sixteen registers.
  set_source_files_properties(src/cpu/red_black.cpp src/cpu/stencils.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-ter)
endif()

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
  target_link_libraries(fvmg PRIVATE ${FVMG_GPU_RUNTIME} ${CMAKE_DL_LIBS})
else()
  target_sources(fvmg PRIVATE src/gpu/no_gpu.cpp)
endif()

if(FVMG_BUILD_PROGRAM OR FVMG_TESTS)
  find_package(CLI11 REQUIRED)
  find_package(fmt REQUIRED)
  find_package(nlohmann_json REQUIRED)
  add_subdirectory(src/app)
  include(cmake/build_info.cmake)
endif()

if(FVMG_TESTS)
  enable_testing()
  add_subdirectory(validation)
  add_subdirectory(examples)
endif()

if(FVMG_INSTALL)
  include(cmake/install.cmake)
endif()
if(FVMG_PACKAGE AND PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()

message(STATUS "fvmg: ${CMAKE_BUILD_TYPE}, CPU '${FVMG_CPU_ARCH}', GPU '${FVMG_GPU_LANGUAGE}', "
               "MPI '${MPI_CXX_VERSION}', OpenMP '${OpenMP_CXX_FLAGS}'")
