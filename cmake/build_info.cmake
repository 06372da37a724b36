# Writes app/build_info.hpp, from which a report says what was measured.
block()
  set(commit "")
  set(git_log ${PROJECT_SOURCE_DIR}/.git/logs/HEAD)
  if(EXISTS ${PROJECT_SOURCE_DIR}/.git)
    execute_process(COMMAND git rev-parse --short=12 HEAD WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE)
  endif()
  if(commit STREQUAL "") # not a clone, or git is absent
    set(commit unknown)
  endif()
  if(EXISTS ${git_log}) # which grows whenever HEAD moves
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${git_log})
  endif()

  set(compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
  if(FVMG_GPU_LANGUAGE)
    set(gpu CMAKE_${FVMG_GPU_LANGUAGE})
    string(APPEND compiler ", ${FVMG_GPU_LANGUAGE} by ${${gpu}_COMPILER_ID} ${${gpu}_COMPILER_VERSION}"
                           " for ${${gpu}_ARCHITECTURES}")
  endif()

  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  set(flags ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}} ${FVMG_TUNING_FLAGS} ${OpenMP_CXX_FLAGS})
  list(JOIN flags " " flags)
  set(optimised false)
  if(flags MATCHES "-O[23]" AND NOT flags MATCHES "-fsanitize|--coverage")
    set(optimised true)
  endif()

  configure_file(${CMAKE_CURRENT_LIST_DIR}/build_info.hpp.in generated/app/build_info.hpp @ONLY)
  target_include_directories(fvmg_app PUBLIC "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/generated>")
endblock()
