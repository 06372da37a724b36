// MPI may buffer a small message, and so hide a deadlock that a large one would meet. This replaces the
// library's send, through MPI's profiling interface, by one that ends only once its receive is posted.
#include <mpi.h>

extern "C" int MPI_Isend(const void* data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
                         MPI_Request* request) {
  return PMPI_Issend(data, count, type, rank, tag, comm, request);
}
