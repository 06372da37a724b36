# Runs JOB, in which rank 1 fails. It must end with status 1, one message from that rank, and no score.
execute_process(COMMAND ${JOB} RESULT_VARIABLE status OUTPUT_VARIABLE out ERROR_VARIABLE err TIMEOUT 60)
string(REGEX MATCHALL "fvmg: " messages "${err}")
list(LENGTH messages count)
if(NOT status STREQUAL "1" OR NOT count EQUAL 1 OR NOT err MATCHES "fvmg: rank 1: [^\n]*MPI_Isend"
   OR out MATCHES "DOF/s")
  message(FATAL_ERROR "status ${status}, and ${count} messages\n${out}\n${err}")
endif()
