// Through MPI's profiling interface: rank 1's sends begin to fail during the solves, while the other ranks
// are waiting for them.
#include <mpi.h>

extern "C" int MPI_Isend(const void* data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
                         MPI_Request* request) {
  static int sends = 0;
  int me = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &me);
  if (me == 1 && ++sends > 200) return MPI_ERR_OTHER;
  return PMPI_Isend(data, count, type, rank, tag, comm, request);
}
