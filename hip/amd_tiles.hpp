// Tile shapes for AMD's GPUs, chosen by counting and not by timing.
#pragma once

#include <tuple>

namespace fvmg::vendor {

template <int Pairs, int Rows, int Stages>
struct Shape;

// Best first. Each is the tallest of its width whose fused pass both fits 64 KB of LDS and nearly fills
// three wavefronts of 64.
using AmdTiles = std::tuple<Shape<16, 8, 1>, Shape<8, 16, 1>>;

}  // namespace fvmg::vendor
