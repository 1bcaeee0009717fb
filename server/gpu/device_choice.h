#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "server/gpu/device_info.h"

namespace throng::gpu {

struct Candidate {
  DeviceInfo info;
  bool discrete = false;
  // Whether it has Vulkan 1.2 and a compute queue.
  bool usable = true;
};

// The index of the device that DeviceOptions::choice asks for. Among several, a discrete GPU beats
// any other, software comes last, and more memory wins. Throws Error with the devices on offer.
std::size_t ChooseDevice(std::span<const Candidate> candidates, std::string_view choice);

}  // namespace throng::gpu
