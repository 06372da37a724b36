# Flags for the plain C++ sources of every target in this project.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(FVMG_CPU_ARCH STREQUAL "auto")
  if(FVMG_PACKAGE OR CMAKE_CROSSCOMPILING)
    set(FVMG_CPU_ARCH "")
  else()
    set(FVMG_CPU_ARCH native)
  endif()
endif()

# Not -ffast-math: it would remove the checks for NaN, on which the verdict rests.
set(FVMG_TUNING_FLAGS -fno-math-errno -ffp-contract=fast)
if(FVMG_CPU_ARCH AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND FVMG_TUNING_FLAGS -march=${FVMG_CPU_ARCH})
elseif(FVMG_CPU_ARCH)
  list(APPEND FVMG_TUNING_FLAGS -mcpu=${FVMG_CPU_ARCH})
endif()

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${FVMG_TUNING_FLAGS};-Wall;-Wextra>")
if(NOT OpenMP_FOUND)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fopenmp-simd;-Wno-unknown-pragmas>")
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12.3)
  # These versions warn about their own AVX-512 headers.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-uninitialized;-Wno-maybe-uninitialized>")
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  # GCC would remark on each struct of vectors that its versions before 10 passed another way.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-psabi>")
endif()
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  # Clang warns of each `omp simd` loop that it leaves scalar, and the plain traversal marks them all.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-pass-failed>")
  # It also warns that libstdc++ 12's std::stable_sort calls a deprecated function.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-deprecated-declarations>")
endif()
