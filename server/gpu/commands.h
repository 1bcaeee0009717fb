#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "server/gpu/device.h"
#include "server/gpu/kernel.h"
#include "server/gpu/resources.h"

namespace throng::gpu {

class BoundKernel;

template <typename T>
std::span<const std::byte> BytesOf(const T& value) {
  return std::as_bytes(std::span(&value, 1));
}

struct Timing {
  std::string label;
  double milliseconds = 0;
  std::uint32_t dispatches = 0;
  // Of those that do not take their groups from a buffer.
  std::optional<std::uint64_t> least_groups;
};

// How many groups to run, or a buffer that starts with those numbers.
using GroupSource = std::variant<Groups, Buffer>;

// What a dispatch's time depends on, beside its kernel and its size.
struct Workload {
  // Dispatches take about as long as each other while this is the same.
  std::uint64_t hash = 0;
  // Whether groups that come from a buffer may be few one time, and very many the next.
  bool erratic = false;
};

struct Command {
  struct Dispatch {
    const Kernel& kernel() const;
    // One for each of the kernel's bindings.
    std::span<const Resource> resources() const;

    std::shared_ptr<const BoundKernel> bound;
    GroupSource groups;
    std::array<std::byte, kConstantBytes> constants{};
    Workload workload;
    // If it is a placeholder: a buffer that starts with a number of groups which may be less, and
    // would do.
    Resource enough;
  };
  struct Zero {
    Resource target;
    // Whether it is an image that has never been used.
    bool fresh = false;
  };
  struct Write {
    Buffer target;
    std::vector<std::byte> bytes;
  };
  struct Transfer {
    Resource from;
    Resource to;
    // Whether it may be left to the transfer queue.
    bool aside = false;
  };

  std::variant<Dispatch, Zero, Write, Transfer> action;
  // Which of its list's timings it counts towards.
  std::optional<std::size_t> timing;
  // For a clear or copy: it need not wait for the one before it, which did the same to other slots.
  bool overlaps = false;
};

// A command, or a part of one.
struct Piece {
  struct Whole {};
  // A run of a dispatch's groups, which are numbered row by row, and world by world.
  struct Share {
    Groups of{};
    std::uint64_t first = 0;
    std::uint64_t count = 0;
  };
  // Runs nothing, but fetches the groups of a dispatch that takes them from a buffer.
  struct CountGroups {};

  const Command* command = nullptr;
  std::variant<Whole, Share, CountGroups> part;
};

// Work for the device, as plain data, which one or more Submissions carry out. Each command sees
// the results of all that ran before it.
class CommandList {
 public:
  // A kernel takes each resource from the first scope that has its name. A name may end in
  // "__" and a suffix, which is ignored: that lets GLSL declare one resource in two ways.
  using Scopes = std::initializer_list<const Resources*>;

  explicit CommandList(const Device& device, bool timed = false);

  // One whose new resources are placeholders. It cannot run, but can be merged with others.
  static CommandList WithPlaceholders(const Device& device);

  // Device memory, or a placeholder for it.
  Buffer NewBuffer(std::uint64_t bytes, Format format = Format::kNone) const;
  // It is zeroed.
  Image NewImage(const ImageShape& shape);

  void Dispatch(const Kernel& kernel, GroupSource groups, std::span<const std::byte> constants,
                Scopes scopes, Workload workload = {});

  // Readies a new image for use, and zeroes it.
  void Initialise(const Image& image);
  void Clear(const Resource& resource);
  // For up to 64 KiB, which travel inside the list.
  void Update(const Buffer& buffer, std::span<const std::byte> bytes);
  // As many bytes as both hold.
  void Copy(const Resource& from, const Resource& to);
  // The same, to a staging buffer, from one that nothing will write to again. Where the device has
  // a transfer queue, later work does not wait for it.
  void CopyAside(const Buffer& from, const Buffer& to);
  // The staging buffer that is returned holds the contents once the list has run.
  Buffer Read(const Buffer& buffer);
  Buffer Read(const Image& image);
  // Allocates now, so that small reads will not fail for want of memory.
  void PrepareToRead(std::uint64_t bytes = 1);

  // Marks the latest command; see Command::overlaps.
  void LetOverlap() { commands_.back().overlaps = true; }

  // For the latest dispatch; see Command::Dispatch::enough.
  void NoteEnoughGroups(const Buffer& groups) {
    std::get<Command::Dispatch>(commands_.back().action).enough = groups;
  }

  // Adds copies of another list's commands and labels, and returns them so that their constants can
  // be changed.
  std::span<Command> Append(const CommandList& other);

  // In a timed list, names the work that follows.
  void Label(std::string_view label);
  // The work that follows is not timed.
  void EndLabel() { timing_.reset(); }

  // Whether it runs any kernel.
  bool dispatches() const;
  const Device& device() const { return device_; }
  const std::vector<Command>& commands() const { return commands_; }

  // Once it has run: the time between each label and the next.
  const std::vector<Timing>& timings() const { return timings_; }
  void AddTime(std::size_t timing, double milliseconds) {
    timings_[timing].milliseconds += milliseconds;
  }

 private:
  const Device& device_;
  std::vector<Command> commands_;
  // What is left of the block that small reads share.
  Buffer readback_space_;
  bool timed_;
  bool placeholders_ = false;
  std::vector<Timing> timings_;
  std::optional<std::size_t> timing_;
};

}  // namespace throng::gpu
