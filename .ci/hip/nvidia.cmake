# For cmake -C: Debian's HIP 5.2 headers, copied to $ROCM_PATH/include/hip, with CUDA 13.
# A ROCm installation needs only the first two settings.
set(FVMG_GPU hip CACHE STRING "")
set(CMAKE_HIP_PLATFORM nvidia CACHE STRING "")
set(CMAKE_HIP_COMPILER_ROCM_ROOT $ENV{ROCM_PATH} CACHE PATH "")
set(CMAKE_HIP_FLAGS "-D__HIP_PLATFORM_NVIDIA__ -isystem $ENV{ROCM_PATH}/include \
-include ${CMAKE_CURRENT_LIST_DIR}/hip52_cuda13.h" CACHE STRING "")
