#include "server/gpu/device_choice.h"

#include "tests/server/harness.h"

namespace throng::test {
namespace {

using gpu::Candidate;
using gpu::ChooseDevice;
using testing::HasSubstr;

std::vector<Candidate> Offer() {
  return {{.info = {.name = "soft", .software = true, .memory_bytes = 900}},
          {.info = {.name = "integrated", .memory_bytes = 800}},
          {.info = {.name = "small", .uuid = "0a1b-2c", .memory_bytes = 100}, .discrete = true},
          {.info = {.name = "large", .memory_bytes = 200}, .discrete = true},
          {.info = {.name = "ancient", .memory_bytes = 999}, .discrete = true, .usable = false}};
}

TEST(DeviceChoice, PrefersTheLargestUsableDiscreteGpu) {
  EXPECT_EQ(ChooseDevice(Offer(), "auto"), 3);
  EXPECT_EQ(ChooseDevice(Offer(), "gpu"), 3);
  const auto offer = Offer();
  EXPECT_EQ(ChooseDevice(std::span(offer).first(2), "auto"), 1);
}

TEST(DeviceChoice, PrefersTheNewerOfTwoSoftwareDrivers) {
  std::vector<Candidate> offer = Offer();
  offer.push_back({.info = {.name = "newer", .software = true}, .vulkan_version = 1});
  EXPECT_EQ(ChooseDevice(offer, "cpu"), 5);
  EXPECT_EQ(ChooseDevice(offer, "auto"), 3);
}

TEST(DeviceChoice, TakesAKindAnIndexOrAUuid) {
  EXPECT_EQ(ChooseDevice(Offer(), "cpu"), 0);
  EXPECT_EQ(ChooseDevice(Offer(), "1"), 1);
  EXPECT_EQ(ChooseDevice(Offer(), "GPU-0A1B-2C"), 2);
}

TEST(DeviceChoice, RefusesWithWhatIsOnOffer) {
  const auto offer = Offer();
  EXPECT_THAT(ErrorOf([&] { ChooseDevice(std::span(offer).first(1), "gpu"); }),
              HasSubstr("0 = soft (software)"));
  EXPECT_THAT(ErrorOf([&] { ChooseDevice(offer, "4"); }), HasSubstr("lacks Vulkan 1.2"));
  EXPECT_THAT(ErrorOf([&] { ChooseDevice(std::span(offer).last(1), "auto"); }),
              HasSubstr("install a newer driver"));
}

}  // namespace
}  // namespace throng::test
