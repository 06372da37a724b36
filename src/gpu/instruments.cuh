// The instruments of one GPU.
#pragma once

#include <memory>
#include <string>

#include "backend/instruments.hpp"
#include "gpu/queue.cuh"

namespace fvmg::gpu {

std::unique_ptr<Instruments> open_instruments(int device, const std::string& bus_id, Launcher& launcher,
                                              Queue& queue);

}  // namespace fvmg::gpu
