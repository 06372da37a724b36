// The CPU back end: OpenMP threads and SIMD.
#pragma once

#include <cstdint>
#include <memory>

#include "backend/backend.hpp"

namespace fvmg {

// Levels of at most `serial_cells` cells stay on one thread.
std::unique_ptr<Backend> open_cpu(int threads, std::int64_t serial_cells = 2048);

}  // namespace fvmg
