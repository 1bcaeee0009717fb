#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "server/core/storage.h"
#include "server/manifest/state_schema.h"

namespace throng::engine {

// The values of a grid or a table in the order that clients and files have them: by z, row and
// column, or else by entry, and then by channel.
class ArrayValues {
 public:
  ArrayValues(const model::StateArray& array, const Allocation& allocation);

  // Values for each texel or entry.
  static std::uint32_t ChannelsOf(const model::StateArray& array);

  std::size_t size() const { return items_ * channels_; }
  std::uint32_t channels() const { return channels_; }

  // Some of them, from a staging copy of the array.
  std::string Slice(const gpu::Buffer& stored, std::size_t first, std::size_t count) const;
  // A staging buffer to copy to the array. Throws Error unless the data has its size and type.
  gpu::Buffer Stage(const gpu::Device& device, std::string_view data) const;

 private:
  std::size_t StoredIndex(std::size_t value) const;
  std::string DescribeSize() const;
  std::string DescribeItem(std::size_t item) const;

  model::StateArray array_;
  Allocation allocation_;
  std::uint32_t channels_;
  std::size_t items_;
};

}  // namespace throng::engine
