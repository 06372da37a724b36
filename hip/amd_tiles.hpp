// Tile shapes for AMD's GPUs, chosen by counting and not by timing.
#pragma once

#include <tuple>

#include "grid/tile_shape.hpp"

namespace fvmg::vendor {

// Best first. Each is about the tallest of its width that fits 64 KB of LDS.
using AmdTiles = std::tuple<Shape<16, 6, 1>, Shape<8, 12, 1>>;

}  // namespace fvmg::vendor
