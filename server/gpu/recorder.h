#pragma once

#include <cstdint>
#include <vector>

#include "server/gpu/commands.h"
#include "server/gpu/vulkan_context.h"

namespace throng::gpu {

// Turns commands into Vulkan's, for one submission at a time. It is slow to make, so it is reused.
struct Recorder {
  explicit Recorder(const Context& owner);

  void Begin();
  void Add(const Command::Dispatch& dispatch);
  void Add(const Command::Dispatch& dispatch, const Piece::Share& share);
  void Add(const Command::Zero& zero) const;
  void Add(const Command::Write& write) const;
  void Add(const Command::Transfer& transfer) const;
  void End() const;
  void Submit() const;

  const Context& context;
  vk::raii::CommandPool command_pool;
  vk::raii::CommandBuffer commands;
  vk::raii::Fence fence;
  std::vector<vk::raii::QueryPool> query_pools;

 private:
  vk::DescriptorSet NewSet(const KernelState& kernel);
  void Bind(const Command::Dispatch& dispatch);
  void Barrier() const;
  void Transition(const Image& image, vk::ImageLayout from, vk::ImageLayout to) const;

  std::vector<vk::raii::DescriptorPool> descriptor_pools_;
  std::uint32_t sets_ = 0;
};

}  // namespace throng::gpu
