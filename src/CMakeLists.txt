# A folder uses only the folders before it.
file(GLOB sources CONFIGURE_DEPENDS grid/*.cpp numerics/*.cpp backend/*.cpp cpu/*.cpp solver/*.cpp)
target_sources(fvmg PRIVATE ${sources} comm/communicator.cpp comm/exchange.cpp)
target_link_libraries(fvmg PRIVATE ${CMAKE_DL_LIBS})

file(GLOB gpu_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/gpu/*.cu)
set(FVMG_GPU_SOURCES ${gpu_sources} PARENT_SCOPE)
