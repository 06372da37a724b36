// A card's driver, power cap and energy, from NVIDIA's management library, NVML. Its calls return 0 if they
// succeed.
#pragma once

#include <optional>
#include <string>

#include "backend/shared_library.hpp"

namespace fvmg::vendor {

class NvidiaSensors {
 public:
  explicit NvidiaSensors(const std::string& bus_id, const char* file = "libnvidia-ml.so.1") : nvml_(file) {
    found_ = nvml_.call("nvmlInit_v2") == 0 &&
             nvml_.call("nvmlDeviceGetHandleByPciBusId_v2", bus_id.c_str(), &card_) == 0;
  }

  std::string driver() const {
    char version[80] = {};
    return nvml_.call("nvmlSystemGetDriverVersion", version, unsigned{sizeof version}) == 0 ? version : "";
  }

  int power_cap_watts() const {
    unsigned milliwatts = 0;
    if (!found_ || nvml_.call("nvmlDeviceGetEnforcedPowerLimit", card_, &milliwatts) != 0) return 0;
    return static_cast<int>(milliwatts / 1000);
  }

  std::optional<double> joules() const {
    unsigned long long millijoules = 0;
    if (!found_ || nvml_.call("nvmlDeviceGetTotalEnergyConsumption", card_, &millijoules) != 0) return {};
    return 1e-3 * static_cast<double>(millijoules);
  }

 private:
  SharedLibrary nvml_;
  void* card_ = nullptr;
  bool found_ = false;
};

}  // namespace fvmg::vendor
