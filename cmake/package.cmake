# Settings for CPack, which packs what `cmake --install` copies.
set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_VENDOR "The fvmg project")
set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
set(CPACK_PACKAGE_DESCRIPTION "A mini-app and library that runs the HPGMG-FV benchmark on CPUs, GPUs and clusters.")
set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3 (>= 3.11), python3-matplotlib")
if(MPI_CXX_LIBRARIES MATCHES "openmpi") # whose library cannot start even one rank without its programs
  set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
endif()

include(CPack)
