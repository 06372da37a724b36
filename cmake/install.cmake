# What `cmake --install` copies. Paths are relative to the prefix, so an installation can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/fvmg)
set(data_folder ${CMAKE_INSTALL_DATADIR}/fvmg)

install(TARGETS fvmg EXPORT fvmg-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/fvmg TYPE INCLUDE)
install(EXPORT fvmg-targets NAMESPACE fvmg:: DESTINATION ${config_folder})
configure_file(cmake/fvmg-config.cmake.in generated/fvmg-config.cmake @ONLY)
write_basic_package_version_file(generated/fvmg-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/generated/fvmg-config.cmake
              ${PROJECT_BINARY_DIR}/generated/fvmg-config-version.cmake DESTINATION ${config_folder})
install(DIRECTORY examples docs DESTINATION ${data_folder})
install(FILES README.md CHANGELOG.md DESTINATION ${data_folder})

if(NOT TARGET fvmg_program)
  return()
endif()

# On a cluster, MPI and fmt are seldom where the loader looks.
set_target_properties(fvmg_program PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS fvmg_program)
install(DIRECTORY inputs DESTINATION ${data_folder})
install(DIRECTORY scripts/fvmg_tools scripts/jobs scripts/reframe DESTINATION ${data_folder}/scripts
        PATTERN __pycache__ EXCLUDE)

# Python follows a link before it looks beside a script for its modules.
file(RELATIVE_PATH data_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/fvmg)
foreach(tool study plot)
  install(PROGRAMS scripts/${tool} DESTINATION ${data_folder}/scripts)
  file(CREATE_LINK ${data_from_bin}/scripts/${tool} ${PROJECT_BINARY_DIR}/generated/fvmg-${tool} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/generated/fvmg-${tool} TYPE BIN)
endforeach()
