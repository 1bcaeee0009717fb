#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace throng::gpu {

// How a driver departs from a real GPU's. Every work-around asks here, so a device with the default
// values pays for none.
struct Quirks {
  // It may silently end an invocation's loops after 65,535 iterations in all.
  bool cuts_loops = false;
  // It crashes when it specialises a kernel on a push constant that decides a branch.
  bool crashes_on_constants = false;
  // It takes memoryBarrier() for barrier(), which all invocations must reach. Its atomics already
  // keep accesses to memory in order.
  bool waits_at_fences = false;
  // It reads storage buffers one lane at a time, but texel buffers a vector at a time.
  bool slow_storage_buffers = false;
  // It loads a uniform anew at each use, even in a loop.
  bool slow_uniforms = false;
  // It runs a workgroup on one core, so more lanes only make each barrier slower.
  bool slow_wide_groups = false;
  // Its sine is one long chain of arithmetic, where a GPU has an instruction.
  bool slow_sines = false;
  // Texels to add to each row of a grid, if it stores images row by row. With a width that is a
  // power of two, a whole column would compete for a few cache sets.
  std::uint32_t grid_padding = 0;
};

// Of Mesa's software driver.
inline constexpr Quirks kLavapipeQuirks = {.cuts_loops = true,
                                           .crashes_on_constants = true,
                                           .waits_at_fences = true,
                                           .slow_storage_buffers = true,
                                           .slow_uniforms = true,
                                           .slow_wide_groups = true,
                                           .slow_sines = true,
                                           .grid_padding = 20};

struct DeviceInfo {
  std::string name;
  std::string driver;
  std::string uuid;
  bool software = false;
  std::uint64_t memory_bytes = 0;
  std::uint64_t max_buffer_bytes = 0;
  std::uint64_t max_allocation_bytes = 0;
  std::uint32_t max_image_side = 0;
  std::uint32_t max_image_layers = 0;
  // Whether a texel outside an image is as harmless as an index outside a buffer.
  bool robust_images = false;
  // Whether an index outside a buffer also leaves the rest of that buffer alone.
  bool discards_strays = false;
  // Whether it can copy to main memory while kernels run.
  bool has_transfer_queue = false;
  // About how many workgroups it takes to keep the whole device busy.
  std::uint32_t busy_groups = 0;
  Quirks quirks;
};

enum class Memory { kDevice, kUpload, kReadback };

// The device has failed, and everything on it is gone.
class DeviceLost : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

}  // namespace throng::gpu
