#include "server/inputs/array_values.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace throng::engine {
namespace {

bool IsTable(const model::StateArray& array) {
  return array.kind == model::StateArray::Kind::kTable;
}

}  // namespace

ArrayValues::ArrayValues(const model::StateArray& array, const Allocation& allocation)
    : array_(array),
      allocation_(allocation),
      channels_(ChannelsOf(array)),
      items_(allocation.bytes() / 4 / (IsTable(array) ? array.stride() : channels_)) {}

std::uint32_t ArrayValues::ChannelsOf(const model::StateArray& array) {
  const int layers = IsTable(array) || array.deep ? 1 : std::stoi(array.layers());
  return layers * model::ComponentCount(array.type);
}

// The device pads a vec3, and keeps the layers of a 2D grid one after another.
std::size_t ArrayValues::StoredIndex(std::size_t value) const {
  if (IsTable(array_)) return value / channels_ * array_.stride() + value % channels_;
  if (array_.type != v1::DATA_TYPE_UINT) return value;
  return value % channels_ * items_ + value / channels_;
}

std::string ArrayValues::Slice(const gpu::Buffer& stored, std::size_t first,
                               std::size_t count) const {
  const auto words = stored.contents<std::uint32_t>();
  std::string data(4 * count, '\0');
  for (std::size_t i = 0; i < count; ++i) {
    std::uint32_t word = words[StoredIndex(first + i)];
    // A driver may store true as any number but 0.
    if (array_.type == v1::DATA_TYPE_BOOL) word = std::min(word, 1U);
    std::memcpy(&data[4 * i], &word, 4);
  }
  return data;
}

gpu::Buffer ArrayValues::Stage(const gpu::Device& device, std::string_view data) const {
  if (data.size() != 4 * size()) {
    throw Invalid("{} has {} of {} values, so it takes {} bytes, not {}", array_.Describe(),
                  DescribeSize(), channels_, 4 * size(), data.size());
  }
  const gpu::Buffer staging(device, allocation_.bytes(), gpu::Memory::kUpload);
  const auto words = staging.contents<std::uint32_t>();
  if (words.size() > size()) std::ranges::fill(words, 0);
  for (std::size_t i = 0; i < size(); ++i) {
    std::uint32_t word = 0;
    std::memcpy(&word, &data[4 * i], 4);
    if (!model::IsInteger(array_.type) && !std::isfinite(std::bit_cast<float>(word))) {
      throw Invalid("{} takes finite numbers, not {} at {}", array_.Describe(),
                    std::bit_cast<float>(word), DescribeItem(i / channels_));
    }
    if (array_.type == v1::DATA_TYPE_BOOL && word > 1) {
      throw Invalid("{} takes 0 and 1, not {} at {}", array_.Describe(), word, DescribeItem(i));
    }
    words[StoredIndex(i)] = word;
  }
  return staging;
}

std::string ArrayValues::DescribeSize() const {
  if (IsTable(array_)) return fmt::format("{} entries", items_);
  const gpu::ImageShape& shape = allocation_.image();
  return fmt::format("{}x{}{} texels", shape.width, shape.height,
                     array_.deep ? fmt::format("x{}", shape.layers) : "");
}

std::string ArrayValues::DescribeItem(std::size_t item) const {
  if (IsTable(array_)) return fmt::format("entry {}", item);
  const gpu::ImageShape& shape = allocation_.image();
  return fmt::format("texel ({}, {}{})", item % shape.width, item / shape.width % shape.height,
                     array_.deep ? fmt::format(", {}", item / shape.width / shape.height) : "");
}

}  // namespace throng::engine
