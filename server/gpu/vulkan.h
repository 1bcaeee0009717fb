#pragma once

// Vulkan-Hpp, which is slow to compile. No header that other folders use may include this.

#define VULKAN_HPP_NO_STRUCT_CONSTRUCTORS
#define VULKAN_HPP_NO_SETTERS
#define VULKAN_HPP_NO_SPACESHIP_OPERATOR
#define VULKAN_HPP_NO_SMART_HANDLE
#include <vulkan/vulkan_raii.hpp>

#include <string_view>

#include "server/base/error.h"
#include "server/gpu/device_info.h"

namespace throng::gpu {

// Makes Vulkan calls, and throws their failures as this folder's own. Short of losing the device,
// a valid call can only fail for want of memory.
template <typename Calls>
auto Translating(std::string_view purpose, const Calls& calls) {
  try {
    return calls();
  } catch (const vk::DeviceLostError& error) {
    throw DeviceLost(error.what());
  } catch (const vk::SystemError& error) {
    throw Error(Error::Code::kTooLarge, "the device cannot {} ({})", purpose, error.what());
  }
}

}  // namespace throng::gpu
