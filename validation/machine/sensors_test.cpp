// Each vendor's sensors, against an imitation of its library.
#include <gtest/gtest.h>

#include "cuda/sensors.hpp"
#include "hip/sensors.hpp"

namespace fvmg::vendor {
namespace {

TEST(Sensors, NvidiasAreFoundByBusId) {
  const NvidiaSensors card("0001:C1:00.0", FVMG_IMITATION_SENSORS);
  EXPECT_EQ(card.driver(), "580.1");
  EXPECT_EQ(card.power_cap_watts(), 700);
  EXPECT_DOUBLE_EQ(card.joules().value(), 5e9);
  EXPECT_FALSE(NvidiaSensors("0000:03:00.0", FVMG_IMITATION_SENSORS).joules());
}

TEST(Sensors, AmdsAreFoundByBusId) {
  const AmdSensors card("0001:c1:01.2", FVMG_IMITATION_SENSORS),
      older("0000:03:00.0", FVMG_IMITATION_SENSORS);
  EXPECT_EQ(card.driver(), "6.8.5");
  EXPECT_EQ(card.power_cap_watts(), 560);
  EXPECT_DOUBLE_EQ(card.joules().value(), 30.5);
  EXPECT_EQ(older.power_cap_watts(), 300);
  EXPECT_FALSE(older.joules());
}

template <class Sensors>
void expect_nothing_from(const char* library) {
  const Sensors card("0000:03:00.0", library);
  EXPECT_EQ(card.driver(), "");
  EXPECT_EQ(card.power_cap_watts(), 0);
  EXPECT_FALSE(card.joules());
}

TEST(Sensors, ALibraryThatIsAbsentOrLacksTheCallsTellsNothing) {
  for (const char* library : {"libabsent.so", "libm.so.6"}) {
    expect_nothing_from<NvidiaSensors>(library);
    expect_nothing_from<AmdSensors>(library);
  }
}

}  // namespace
}  // namespace fvmg::vendor
