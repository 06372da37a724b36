# Sets FVMG_GPU_LANGUAGE to CUDA, HIP or nothing, as FVMG_GPU asks, and enables that language.
# Sets FVMG_GPU_VENDOR to NVIDIA or AMD, since HIP serves both.
# Sets FVMG_GPU_RUNTIME to the vendor's library, which a user's project that enables only C++ would not link.
include(CheckLanguage)

set(FVMG_GPU_LANGUAGE "")
if(FVMG_GPU STREQUAL "auto")
  foreach(language CUDA HIP)
    check_language(${language})
    if(CMAKE_${language}_COMPILER)
      set(FVMG_GPU_LANGUAGE ${language})
      break()
    endif()
  endforeach()
elseif(FVMG_GPU MATCHES "^(cuda|hip)$")
  string(TOUPPER ${FVMG_GPU} FVMG_GPU_LANGUAGE)
elseif(NOT FVMG_GPU STREQUAL "none")
  message(FATAL_ERROR "FVMG_GPU is '${FVMG_GPU}', and must be auto, cuda, hip or none")
endif()

if(NOT FVMG_GPU_LANGUAGE)
  return()
endif()

if(FVMG_GPU_LANGUAGE STREQUAL "CUDA" AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES "80-real;90" CACHE STRING "Code for A100 and H100, and PTX for later cards")
elseif(FVMG_GPU_LANGUAGE STREQUAL "HIP" AND FVMG_PACKAGE)
  set(CMAKE_HIP_ARCHITECTURES "gfx90a;gfx942" CACHE STRING "Code for MI200 and MI300")
endif()
enable_language(${FVMG_GPU_LANGUAGE})
set(CMAKE_${FVMG_GPU_LANGUAGE}_STANDARD 20)
set(CMAKE_${FVMG_GPU_LANGUAGE}_EXTENSIONS OFF)

if(CMAKE_${FVMG_GPU_LANGUAGE}_COMPILER_ID STREQUAL "NVIDIA")
  set(FVMG_GPU_VENDOR NVIDIA)
  # With the runtime linked in, the program also starts on a machine that has no driver.
  set(CMAKE_${FVMG_GPU_LANGUAGE}_RUNTIME_LIBRARY Static)
  find_package(CUDAToolkit REQUIRED)
  set(FVMG_GPU_RUNTIME CUDA::cudart_static)
  set(gpu_flags --expt-relaxed-constexpr -Xcompiler=-Wall,-Wextra)
else()
  set(FVMG_GPU_VENDOR AMD)
  find_library(FVMG_GPU_RUNTIME amdhip64 HINTS ${CMAKE_HIP_COMPILER_ROCM_ROOT}/lib REQUIRED)
  set(gpu_flags -Wall -Wextra)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA,HIP>:${gpu_flags}>")

if(CMAKE_VERSION VERSION_LESS 3.25.2) # which is the first to know that nvcc has C++20
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
