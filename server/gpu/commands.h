#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "server/gpu/device.h"
#include "server/gpu/kernel.h"
#include "server/gpu/resources.h"

namespace throng::gpu {

struct Recorder;

template <typename T>
std::span<const std::byte> BytesOf(const T& value) {
  return std::as_bytes(std::span(&value, 1));
}

struct Timing {
  std::string label;
  double milliseconds = 0;
  std::uint32_t dispatches = 0;
};

// Work for the device. Each command sees the results of all before it, in this list and in lists
// submitted earlier. Record on one thread, then Submit, then Wait on any thread.
class CommandList {
 public:
  // A kernel takes each resource from the first scope that has its name. A name may end in
  // "__" and a suffix, which is ignored: that lets GLSL declare one resource in two ways.
  using Scopes = std::initializer_list<const Resources*>;

  explicit CommandList(const Device& device, bool timed = false);
  ~CommandList();
  CommandList(const CommandList&) = delete;
  CommandList& operator=(const CommandList&) = delete;

  void Dispatch(const Kernel& kernel, const Groups& groups, std::span<const std::byte> constants,
                Scopes scopes);
  // Takes the groups from the start of a buffer.
  void Dispatch(const Kernel& kernel, const Buffer& groups, std::span<const std::byte> constants,
                Scopes scopes);

  // Readies a new image for use, and zeroes it.
  void Initialise(const Image& image);
  void Clear(const Image& image);
  void Clear(const Buffer& buffer);
  // For up to 64 KiB, which travel inside the list.
  void Update(const Buffer& buffer, std::span<const std::byte> bytes);
  // As many bytes as both hold.
  void Copy(const Buffer& from, const Buffer& to);
  void Copy(const Buffer& from, const Image& to);
  // The staging buffer that is returned holds the contents once the list has run.
  Buffer Read(const Buffer& buffer);
  Buffer Read(const Image& image);

  // In a timed list, names the work that follows.
  void Label(std::string_view label);
  // The work that follows is not timed.
  void EndLabel() { Label({}); }

  // Whose work it is, in case the device never finishes it.
  void set_owner(const std::string& owner) { owner_ = owner; }
  const std::string& owner() const { return owner_; }

  void Submit();
  // Blocks until the device has run the list. Throws if the device is lost.
  void Wait();
  // After Wait: the time between each label and the next.
  std::vector<Timing> timings() const;

 private:
  void Bind(const Kernel& kernel, std::span<const std::byte> constants, Scopes scopes);
  void Barrier();
  void WriteTimestamp();

  const Device& device_;
  std::unique_ptr<Recorder> recorder_;
  std::vector<std::shared_ptr<const void>> in_use_;
  // What is left of the block that small reads share.
  Buffer readback_space_;
  std::uint32_t sets_ = 0;
  bool timed_;
  // Their times are not known here.
  std::vector<Timing> labels_;
  std::string owner_;
};

}  // namespace throng::gpu
