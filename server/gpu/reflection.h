#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace throng::gpu {

struct Binding {
  enum class Kind { kUniformBuffer, kStorageBuffer, kTexelBuffer, kStorageImage, kSampledImage };

  // The variable's name, or that of its block if it has none.
  std::string name;
  std::uint32_t index = 0;
  Kind kind = Kind::kStorageBuffer;
  // False only if the code surely does not change it.
  bool written = false;
  // Its id in the SPIR-V.
  std::uint32_t variable = 0;
};

struct Interface {
  // Only those that the code touches, so a shared prelude may declare any number.
  std::vector<Binding> bindings;
  std::array<std::uint32_t, 3> group_size = {1, 1, 1};
};

// Reads what a compute shader needs from SPIR-V that still has its names.
Interface Reflect(std::span<const std::uint32_t> spirv);

}  // namespace throng::gpu
