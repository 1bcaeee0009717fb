#pragma once

#include <span>
#include <vector>

#include "server/gpu/barriers.h"
#include "server/gpu/kernel.h"
#include "server/gpu/resources.h"
#include "server/gpu/vulkan.h"

namespace throng::gpu {

// A kernel with a resource for each of its bindings. All copies of a dispatch share one, and so
// its descriptor set.
class BoundKernel {
 public:
  BoundKernel(Kernel kernel, std::vector<Resource> resources);
  ~BoundKernel();
  BoundKernel(const BoundKernel&) = delete;
  BoundKernel& operator=(const BoundKernel&) = delete;

  const Kernel& kernel() const { return kernel_; }
  std::span<const Resource> resources() const { return resources_; }
  std::span<const Use> uses() const { return uses_; }
  // It is filled on first use, during a submission, where want of memory loses nothing.
  vk::DescriptorSet Set(const vk::raii::Device& device) const;

 private:
  Kernel kernel_;
  std::vector<Resource> resources_;
  std::vector<Use> uses_;
  mutable vk::DescriptorSet set_;
};

}  // namespace throng::gpu
