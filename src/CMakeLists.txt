target_sources(fvmg PRIVATE comm/communicator.cpp cpu/host.cpp cpu/limits.cpp solver/machine.cpp)

file(GLOB gpu_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/gpu/*.cu)
set(FVMG_GPU_SOURCES ${gpu_sources} PARENT_SCOPE)
