add_library(fvmg_tiles_fit OBJECT tiles_fit.cu)
set_source_files_properties(tiles_fit.cu PROPERTIES LANGUAGE HIP)
target_include_directories(fvmg_tiles_fit PRIVATE ${PROJECT_SOURCE_DIR}/hip)
target_link_libraries(fvmg_tiles_fit PRIVATE fvmg)
