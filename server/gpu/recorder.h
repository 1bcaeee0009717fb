#pragma once

#include <vector>

#include "server/gpu/barriers.h"
#include "server/gpu/commands.h"
#include "server/gpu/vulkan_context.h"

namespace throng::gpu {

// As many bytes as both hold.
vk::BufferCopy RegionOf(const Buffer& from, const Buffer& to);

// Turns commands into Vulkan's, for one submission at a time. It is slow to make, so it is reused.
struct Recorder {
  explicit Recorder(const Context& owner);

  void Begin();
  void Add(const Command::Dispatch& dispatch);
  void Add(const Command::Dispatch& dispatch, const Piece::Share& share);
  void Add(const Command::Zero& zero);
  void Add(const Command::Write& write);
  void Add(const Command::Transfer& transfer);
  void LetNextOverlap() { barriers_.LetNextOverlap(); }
  void End() const;
  void Submit() const;

  const Context& context;
  vk::raii::CommandPool command_pool;
  vk::raii::CommandBuffer commands;
  vk::raii::Fence fence;
  std::vector<vk::raii::QueryPool> query_pools;

 private:
  void Bind(const Command::Dispatch& dispatch);
  void Add(BarrierPlanner::Barrier barrier) const;
  void Transition(const Image& image, vk::ImageLayout from, vk::ImageLayout to) const;

  BarrierPlanner barriers_;
  // What the command buffer has bound.
  const KernelState* kernel_ = nullptr;
};

}  // namespace throng::gpu
