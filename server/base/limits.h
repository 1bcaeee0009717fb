#pragma once

#include <cstdint>

namespace throng {

// What a server refuses to go beyond, with RESOURCE_EXHAUSTED. The defaults lie above real use.
struct Limits {
  std::uint64_t simulations = 256;
  // Watch and StreamStats calls, over all simulations.
  std::uint64_t views = 256;
  // For each simulation.
  std::uint64_t agents = 1'000'000'000;
  std::uint64_t grid_side = 32'768;
  std::uint64_t picture_side = 16'384;
  // All uploads under way together, and one checkpoint once it is unpacked.
  std::uint64_t upload_mib = 16'384;
  // For all simulations and views together. 0 is all that the device has.
  std::uint64_t gpu_memory_mib = 0;
  // For all the shaders of one model that is not built in.
  std::uint64_t compile_seconds = 30;
};

}  // namespace throng
