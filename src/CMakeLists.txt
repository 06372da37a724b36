# A folder uses only the folders before it.
target_sources(fvmg PRIVATE
  grid/copy_plan.cpp grid/decomposition.cpp grid/layout.cpp
  numerics/problem.cpp numerics/walls.cpp
  cpu/cpu_backend.cpp cpu/host.cpp cpu/limits.cpp cpu/red_black.cpp cpu/stencils.cpp cpu/transfers.cpp
  comm/communicator.cpp comm/exchange.cpp
  solver/coefficients.cpp solver/cycles.cpp solver/iteration.cpp solver/level.cpp solver/machine.cpp
  solver/multigrid.cpp solver/plan.cpp solver/smoothers.cpp solver/solver.cpp solver/transfer.cpp)

file(GLOB gpu_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/gpu/*.cu)
set(FVMG_GPU_SOURCES ${gpu_sources} PARENT_SCOPE)
