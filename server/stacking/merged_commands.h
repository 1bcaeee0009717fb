#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "server/stacking/slot_commands.h"

namespace throng::stacking {

// What one world has recorded, on placeholders.
using Script = std::span<const gpu::Command>;

// The commands of many worlds, as real ones that do all their work. Worlds whose scripts are alike
// but for sizes and constants share every dispatch.
class MergedCommands {
 public:
  // May change the push constants that one world has for a dispatch.
  using Stamp = std::function<void(std::size_t world, std::span<std::byte> constants)>;

  // Gives each placeholder that is new a slot. Throws Error if the worlds cannot be stacked,
  // with kTooLarge if fewer might, and they are then of no further use. `most_groups` is that of
  // shaders/engine/, and is needed only for dispatches that say how many groups are enough.
  MergedCommands(const gpu::Device& device, std::span<const Script> scripts,
                 std::uint64_t most_used_bytes, gpu::Kernel most_groups);

  // It may be called again and again.
  void AddTo(gpu::CommandList& list, std::uint64_t workload, const Stamp& stamp = nullptr) const;

  const gpu::CommandList& commands() const { return commands_; }

 private:
  struct RowPlace {
    std::size_t world;
    std::size_t first_word;
  };

  // `worlds` have alike scripts.
  void Merge(std::span<const Script> scripts, const std::vector<std::size_t>& worlds,
             SlotCommands& slots);
  void AddDispatch(const std::vector<const gpu::Command::Dispatch*>& dispatches,
                   const std::vector<std::size_t>& worlds, SlotCommands& slots);
  // A buffer with the greatest of the worlds' numbers of groups, which is worked out on the device.
  gpu::Buffer EnoughGroups(const EachWorld& needs, SlotCommands& slots);

  gpu::Kernel most_groups_;
  // Those of the worlds being merged that nothing has outdated, by what the first world needs.
  std::map<const void*, gpu::Buffer> enough_groups_;
  gpu::CommandList commands_;
  gpu::Buffer table_;
  std::vector<std::uint32_t> words_;
  std::vector<RowPlace> rows_;
};

}  // namespace throng::stacking
