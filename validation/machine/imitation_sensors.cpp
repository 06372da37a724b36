// Stands in for NVML and for ROCm SMI, with the signatures and units of their headers.
#include <cstdint>
#include <cstdio>
#include <string_view>

namespace {
int second_card = 0;
}

extern "C" {

int nvmlInit_v2() { return 0; }
int nvmlSystemGetDriverVersion(char* version, unsigned length) {
  return std::snprintf(version, length, "580.1") < 0;
}
int nvmlDeviceGetHandleByPciBusId_v2(const char* bus_id, void** card) {
  *card = &second_card;
  return std::string_view(bus_id) == "0001:C1:00.0" ? 0 : 6;
}
int nvmlDeviceGetEnforcedPowerLimit(void* card, unsigned* milliwatts) {
  *milliwatts = 700'000;
  return card == &second_card ? 0 : 2;
}
int nvmlDeviceGetTotalEnergyConsumption(void* card, unsigned long long* millijoules) {
  *millijoules = 5'000'000'000'000;
  return card == &second_card ? 0 : 2;
}

int rsmi_init(std::uint64_t /*flags*/) { return 0; }
int rsmi_version_str_get(int /*component*/, char* version, std::uint32_t length) {
  return std::snprintf(version, length, "6.8.5") < 0;
}
int rsmi_num_monitor_devices(std::uint32_t* cards) {
  *cards = 2;
  return 0;
}
int rsmi_dev_pci_id_get(std::uint32_t card, std::uint64_t* id) {
  *id = card == 0 ? 0x0300 : 0x1'0000'c10a;
  return 0;
}
int rsmi_dev_power_cap_get(std::uint32_t card, std::uint32_t /*sensor*/, std::uint64_t* microwatts) {
  *microwatts = card == 0 ? 300'000'000 : 560'000'000;
  return 0;
}
int rsmi_dev_energy_count_get(std::uint32_t card, std::uint64_t* count, float* microjoules,
                              std::uint64_t* time) {
  *count = 2'000'000;
  *microjoules = 15.25F;
  *time = 1;
  return card == 0 ? 2 : 0;  // the first has no counter
}
}
