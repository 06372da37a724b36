// Stands in for the GPU back end in a build with neither CUDA nor HIP.
#include "gpu/gpu_backend.hpp"

namespace fvmg {

GpuSupport gpu_support() { return {BackendKind::cpu, 0, "this build has no GPU back end", {}}; }

std::unique_ptr<Backend> open_gpu(int /*device*/, const std::string& /*tile*/) {
  throw InputError(gpu_support().why_none);
}

}  // namespace fvmg
