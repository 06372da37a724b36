// What the vendors' folders and the kernels both need to know of a GPU's tiles.
#pragma once

namespace fvmg {

// A fused pass takes Pairs x Rows of each plane, and has Stages planes on their way from memory while it
// works on one. A single pass has no rim, and so may have room for more.
template <int Pairs, int Rows, int Stages, int SinglePairs = Pairs, int SingleRows = Rows>
struct Shape {
  static constexpr int pairs = Pairs, rows = Rows, stages = Stages;
  static constexpr int single_pairs = SinglePairs, single_rows = SingleRows;
};

// A tile reads this far beyond both ends of its rows: one sector. So loads can start on a line, where they
// are fastest, and stores on a sector.
constexpr int halo_bytes = 32;

// An array of planes, each of `rows` rows of `width` values. Rows start on 16 bytes.
template <class T>
struct Planes {
  const T* data;
  int width, rows;
};

}  // namespace fvmg
