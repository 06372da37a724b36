// The one way that data moves between boxes: ghost exchange, gathering a coarse level onto fewer ranks,
// and the hand-over between GPU and CPU are all plans of box-to-box copies.
#pragma once

#include <cstdint>
#include <vector>

#include "grid/decomposition.hpp"
#include "grid/layout.hpp"

namespace fvmg {

// Fill the boxes of `to`, and `depth` ghosts around them, from the boxes of `from`. With one decomposition
// at both ends, that is a ghost exchange. Ghosts beyond a wall come from the box at that wall.
struct Route {
  const Decomposition& from;
  const Decomposition& to;
  int depth = 0;
  int wall_depth = 0;
  bool handover = false;  // also plan for after one
};

// One message: the values from `offset` on in a buffer.
struct Parcel {
  int rank = 0;
  std::int64_t offset = 0, size = 0;
};

// The copies into a send buffer, or out of a receive buffer.
struct Packing {
  std::vector<Copy> copies;
  std::vector<Parcel> parcels;  // one for each other rank, in rank order
  std::int64_t size = 0;
};

struct CopyPlan {
  std::vector<Copy> local, local_after_handover;
  Packing sends, receives;
};

// `pack_own`: even what stays on this rank goes through the buffers, as the two ends are in different
// memories.
CopyPlan plan_copies(const Route& route, int rank, RowPadding padding, bool pack_own);

// The messages that `rank` receives from other ranks; cheaper than the whole plan.
std::vector<Parcel> incoming_parcels(const Route& route, int rank);

}  // namespace fvmg
