// A card's driver, power cap and energy, from AMD's management library, ROCm SMI. Its calls return 0 if they
// succeed.
#pragma once

#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>

#include "backend/shared_library.hpp"

namespace fvmg::vendor {

class AmdSensors {
 public:
  // The library numbers every card of the node, and HIP only those that the process may use.
  explicit AmdSensors(const std::string& bus_id, const char* file = "librocm_smi64.so") : smi_(file) {
    std::uint32_t cards = 0;
    if (smi_.call("rsmi_init", std::uint64_t{0}) != 0 || smi_.call("rsmi_num_monitor_devices", &cards) != 0)
      return;
    for (std::uint32_t card = 0; card < cards && !card_; ++card) {
      if (bus_id_of(card) == bus_id) card_ = card;
    }
  }

  std::string driver() const {
    constexpr int of_driver = 0;
    char version[80] = {};
    if (!card_ || smi_.call("rsmi_version_str_get", of_driver, version, unsigned{sizeof version}) != 0)
      return "";
    return version;
  }

  int power_cap_watts() const {
    std::uint64_t microwatts = 0;
    if (!card_ || smi_.call("rsmi_dev_power_cap_get", *card_, std::uint32_t{0}, &microwatts) != 0) return 0;
    return static_cast<int>(microwatts / 1'000'000);
  }

  std::optional<double> joules() const {
    std::uint64_t count = 0, time = 0;
    float microjoules_a_count = 0;
    if (!card_ || smi_.call("rsmi_dev_energy_count_get", *card_, &count, &microjoules_a_count, &time) != 0)
      return {};
    return 1e-6 * microjoules_a_count * static_cast<double>(count);
  }

 private:
  // "0000:c1:00.0", as HIP writes it.
  std::string bus_id_of(std::uint32_t card) const {
    std::uint64_t id = 0;
    if (smi_.call("rsmi_dev_pci_id_get", card, &id) != 0) return "";
    const auto bits = [id](int first, std::uint64_t mask) {
      return static_cast<unsigned>(id >> first & mask);
    };
    char text[32] = {};
    std::snprintf(text, sizeof text, "%04x:%02x:%02x.%x", bits(32, ~0U), bits(8, 255), bits(3, 31),
                  bits(0, 7));
    return text;
  }

  SharedLibrary smi_;
  std::optional<std::uint32_t> card_;
};

}  // namespace fvmg::vendor
