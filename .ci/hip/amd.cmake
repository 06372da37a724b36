# For cmake -C: Debian's HIP 5.2 with Clang 19, and the device libraries in $HIP_DEVICE_LIB_PATH.
# A ROCm installation needs none of this.
set(FVMG_GPU hip CACHE STRING "")
set(CMAKE_HIP_COMPILER clang++-19 CACHE STRING "")
set(CMAKE_HIP_COMPILER_ROCM_ROOT ${CMAKE_CURRENT_LIST_DIR} CACHE PATH "")
set(CMAKE_HIP_FLAGS "--rocm-path=/usr --rocm-device-lib-path=$ENV{HIP_DEVICE_LIB_PATH} \
-include ${CMAKE_CURRENT_LIST_DIR}/hip52_clang19.h -Rpass-analysis=kernel-resource-usage" CACHE STRING "")
