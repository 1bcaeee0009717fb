#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "server/gpu/device_info.h"

namespace throng::gpu {

struct Candidate {
  DeviceInfo info;
  bool discrete = false;
  // Whether it has Vulkan 1.2 and a compute queue.
  bool usable = true;
  std::uint32_t vulkan_version = 0;
};

// The index of the device that DeviceOptions::choice asks for. Among several, a discrete GPU beats
// any other, and more memory wins. Software comes last, the newest first. Throws Error with the
// devices on offer.
std::size_t ChooseDevice(std::span<const Candidate> candidates, std::string_view choice);

}  // namespace throng::gpu
