#include "server/simulation/grid_transfer.h"

#include <bit>
#include <cmath>
#include <cstring>

namespace throng::engine {
namespace {

std::uint32_t ChannelsOf(const gpu::ImageShape& shape, bool deep) {
  return deep ? gpu::BytesPerTexel(shape.format) / 4 : shape.channels();
}

// The device keeps the layers of a 2D grid one after another, where clients see them as channels.
std::size_t StoredIndex(const gpu::ImageShape& shape, bool deep, std::size_t value) {
  if (deep || shape.layers <= 1) return value;
  return value % shape.layers * shape.width * shape.height + value / shape.layers;
}

}  // namespace

GridSnapshot::GridSnapshot(const Simulation& simulation, std::string_view grid,
                           gpu::CommandList& commands)
    : deep_(simulation.program()->schema().grid(grid).deep),
      shape_(simulation.GridImage(grid).shape()),
      values_(commands.Read(simulation.GridImage(grid))) {}

std::uint32_t GridSnapshot::channels() const { return ChannelsOf(shape_, deep_); }

std::string GridSnapshot::Slice(std::size_t first_value, std::size_t count) const {
  const auto words = values_.contents<std::uint32_t>();
  std::string data(4 * count, '\0');
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(&data[4 * i], &words[StoredIndex(shape_, deep_, first_value + i)], 4);
  }
  return data;
}

Effects WriteGrid(Simulation& simulation, std::string_view grid, std::string_view data,
                  gpu::CommandList& commands) {
  const model::StateArray& array = simulation.program()->schema().grid(grid);
  const gpu::ImageShape shape = simulation.GridImage(grid).shape();
  const std::uint32_t channels = ChannelsOf(shape, array.deep);
  if (!simulation.sizes().parameters.IsOn(array.when)) {
    throw Invalid("the grid '{}' is not in use; set {}=true first", grid, array.when);
  }
  if (data.size() != shape.bytes()) {
    throw Invalid("the grid '{}' has {}x{}{} texels of {} values, so it takes {} bytes, not {}",
                  grid, shape.width, shape.height,
                  array.deep ? fmt::format("x{}", shape.layers) : "", channels, shape.bytes(),
                  data.size());
  }
  const gpu::Buffer staging(simulation.program()->device, data.size(), gpu::Memory::kUpload);
  const auto words = staging.contents<std::uint32_t>();
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::uint32_t word = 0;
    std::memcpy(&word, &data[4 * i], 4);
    if (shape.format != gpu::Format::kUint && !std::isfinite(std::bit_cast<float>(word))) {
      throw Invalid(
          "the grid '{}' takes finite numbers, not {} at texel ({}, {}{})", grid,
          std::bit_cast<float>(word), i / channels % shape.width,
          i / channels / shape.width % shape.height,
          array.deep ? fmt::format(", {}", i / channels / shape.width / shape.height) : "");
    }
    words[StoredIndex(shape, array.deep, i)] = word;
  }
  return simulation.WriteGrid(array, staging, commands);
}

}  // namespace throng::engine
