#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/gpu/device.h"
#include "server/gpu/reflection.h"

namespace throng::gpu {

struct KernelState;

// Every device offers this many bytes of push constants.
inline constexpr std::uint32_t kConstantBytes = 128;

// How many workgroups to run along each axis. The third counts worlds.
using Groups = std::array<std::uint32_t, 3>;

inline std::uint64_t TotalOf(const Groups& groups) {
  return std::uint64_t{groups[0]} * groups[1] * groups[2];
}

// At least this many groups, folded into two axes when one cannot hold them. The kernel finds its
// place with group_index() and skips the surplus. See shaders/lib/groups.glsl.
Groups Folded(std::uint64_t groups);

// A compute pipeline: a shared handle that any thread may make.
class Kernel {
 public:
  Kernel() = default;
  Kernel(const Device& device, std::string name, std::span<const std::uint32_t> spirv);

  const std::string& name() const;
  std::span<const std::uint32_t> spirv() const;
  std::span<const Binding> bindings() const;
  // Whether its code touches the buffer or image with this name.
  bool Uses(std::string_view resource) const;

  // Enough groups for one invocation per item, or per texel.
  Groups Cover(std::uint64_t items) const;
  Groups Cover(std::uint32_t width, std::uint32_t height) const;

  // The same kernel for stacked worlds. Only the first call makes it, and that takes a while.
  Kernel Stacked(const Device& device,
                 const std::function<std::vector<std::uint32_t>()>& make_spirv) const;

  const std::shared_ptr<KernelState>& state() const { return state_; }

 private:
  std::shared_ptr<KernelState> state_;
};

constexpr std::uint64_t DivideUp(std::uint64_t count, std::uint64_t size) {
  return (count + size - 1) / size;
}

}  // namespace throng::gpu
