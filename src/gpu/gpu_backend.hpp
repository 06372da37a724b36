// The GPU back end. A build has at most one, compiled against cuda/ or hip/.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "backend/backend.hpp"

namespace fvmg {

struct GpuSupport {
  BackendKind kind = BackendKind::cpu;  // cuda or hip; cpu in a build with neither
  int devices = 0;                      // that this process can see
  std::string why_none;                 // when devices is 0
  std::vector<std::string> tiles;       // the compiled tile shapes
};

GpuSupport gpu_support();
// An empty `tile` picks a shape for each level. Throws InputError if the shape does not fit the card.
std::unique_ptr<Backend> open_gpu(int device, const std::string& tile);

}  // namespace fvmg
