#pragma once

#include <cstdint>
#include <map>
#include <optional>

namespace throng::gpu {

// Which bytes of a block of memory are free. The first range that fits is used.
class FreeRanges {
 public:
  explicit FreeRanges(std::uint64_t bytes) : ends_{{0, bytes}} {}

  // The offset of bytes that were free, if there is room.
  std::optional<std::uint64_t> Take(std::uint64_t bytes, std::uint64_t alignment);
  void Return(std::uint64_t offset, std::uint64_t bytes);

 private:
  // The end of each range, by its start. No two touch.
  std::map<std::uint64_t, std::uint64_t> ends_;
};

}  // namespace throng::gpu
