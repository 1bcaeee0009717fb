#include "server/core/storage.h"

#include <algorithm>
#include <utility>

namespace throng::engine {
namespace {

constexpr auto kTooLarge = Error::Code::kTooLarge;

std::uint64_t MebibytesUp(std::uint64_t bytes) { return gpu::DivideUp(bytes, 1 << 20); }

void CheckLimits(const gpu::DeviceInfo& device, const Allocation& allocation) {
  const auto* image = std::get_if<gpu::ImageShape>(&allocation.shape);
  if (image && std::max(image->width + image->padding, image->height) > device.max_image_side) {
    throw Error(kTooLarge, "{} needs an image of {}x{}, but this device allows at most {} a side",
                allocation.cause, image->width, image->height,
                device.max_image_side - image->padding);
  }
  if (image && image->layers > device.max_image_layers) {
    throw Error(kTooLarge, "{} needs a grid that is {} deep, but this device allows at most {}",
                allocation.cause, image->layers, device.max_image_layers);
  }
  const std::uint64_t limit = image ? device.max_allocation_bytes : device.max_buffer_bytes;
  // Drivers pad images, and some fail badly on one that fills a whole allocation.
  if (allocation.bytes() > limit || (image && allocation.bytes() == limit)) {
    throw Error(
        kTooLarge,
        "{} needs {} of {} MiB, but this device's limit for one is {} MiB, or {:.3g}% of that",
        allocation.cause, image ? "an image" : "a buffer", MebibytesUp(allocation.bytes()),
        limit >> 20, 100.0 * static_cast<double>(limit) / static_cast<double>(allocation.bytes()));
  }
}

}  // namespace

std::uint64_t Allocation::bytes() const {
  if (const auto* image = std::get_if<gpu::ImageShape>(&shape)) return image->bytes();
  return std::get<BufferShape>(shape).bytes;
}

void Widen(Layout& layout, const std::string& name, const Allocation& allocation) {
  Allocation& declared = layout[name];
  if (allocation.bytes() > declared.bytes()) declared = allocation;
}

void Storage::CheckFits(const gpu::Device& device, const Limits& limits,
                        const Layout& layout) const {
  const Allocation* largest = nullptr;
  std::uint64_t new_bytes = 0;
  for (const auto& [name, allocation] : layout) {
    if (Has(name, allocation)) continue;
    new_bytes += allocation.bytes();
    if (!largest || allocation.bytes() > largest->bytes()) largest = &allocation;
  }
  if (!largest) return;
  // The largest goes first, so that the limit in the message is the one that binds.
  CheckLimits(device.info(), *largest);
  for (const auto& [name, allocation] : layout) CheckLimits(device.info(), allocation);
  const std::uint64_t free = device.free_bytes();
  if (new_bytes > free) {
    throw NoRoom(new_bytes - free,
                 {kTooLarge, "{} needs {} MiB more device memory, but only {} MiB are free",
                  largest->cause, MebibytesUp(new_bytes), free >> 20});
  }
  const std::uint64_t used = device.used_bytes();
  if (limits.gpu_memory_mib > 0 && MebibytesUp(used + new_bytes) > limits.gpu_memory_mib) {
    throw NoRoom(
        used + new_bytes - (limits.gpu_memory_mib << 20),
        {kTooLarge,
         "{} needs {} MiB more device memory, but {} MiB of this server's limit of {} MiB are in "
         "use",
         largest->cause, MebibytesUp(new_bytes), MebibytesUp(used), limits.gpu_memory_mib});
  }
}

void Storage::Fit(const gpu::Device& device, const Limits& limits, Layout layout,
                  gpu::CommandList& commands) {
  CheckFits(device, limits, layout);
  gpu::Resources fitted;
  for (const auto& [name, allocation] : layout) {
    if (Has(name, allocation)) {
      fitted[name] = Get(name);
    } else if (const auto* shape = std::get_if<BufferShape>(&allocation.shape)) {
      const gpu::Buffer resized = commands.NewBuffer(shape->bytes, shape->format);
      commands.Clear(resized);
      if (resources_.contains(name)) commands.Copy(buffer(name), resized);
      fitted[name] = resized;
    } else {
      fitted[name] = commands.NewImage(allocation.image());
    }
  }
  resources_ = std::move(fitted);
  layout_ = std::move(layout);
  arrangement_.reset();
}

void Storage::Relocate(gpu::CommandList& commands) {
  arrangement_.reset();
  for (auto& [name, resource] : resources_) {
    const auto* old = std::get_if<gpu::Buffer>(&resource);
    gpu::Resource moved = old ? gpu::Resource(commands.NewBuffer(old->size(), old->format()))
                              : commands.NewImage(std::get<gpu::Image>(resource).shape());
    commands.Copy(resource, moved);
    resource = std::move(moved);
  }
}

void Storage::Swap(const std::string& a, const std::string& b) {
  resources_.at(a).swap(resources_.at(b));
  arrangement_.reset();
}

Storage::Arrangement Storage::arrangement() {
  if (arrangement_) return arrangement_;
  std::vector<gpu::Resource> in_order;
  in_order.reserve(resources_.size());
  for (const auto& [name, resource] : resources_) in_order.push_back(resource);
  return arrangement_ = std::make_shared<const std::vector<gpu::Resource>>(std::move(in_order));
}

bool Storage::IsArranged(const Arrangement& arrangement) const {
  const auto identity = [](const auto& named) { return gpu::IdentityOf(named.second); };
  return arrangement == arrangement_ ||
         std::ranges::equal(resources_, *arrangement, {}, identity, gpu::IdentityOf);
}

void Storage::Arrange(const Arrangement& arrangement) {
  if (std::exchange(arrangement_, arrangement) == arrangement) return;
  auto wanted = arrangement->begin();
  for (auto& [name, resource] : resources_) {
    if (gpu::IdentityOf(resource) != gpu::IdentityOf(*wanted)) resource = *wanted;
    ++wanted;
  }
}

void Storage::Release(const std::string& name) {
  layout_.erase(name);
  resources_.erase(name);
  arrangement_.reset();
}

void Storage::Borrow(const Storage& other) {
  resources_.insert(other.resources_.begin(), other.resources_.end());
  arrangement_.reset();
}

void Storage::Clear(gpu::CommandList& commands) const {
  for (const auto& [name, allocation] : layout_) Clear(name, commands);
}

void Storage::Clear(std::string_view name, gpu::CommandList& commands) const {
  commands.Clear(Get(name));
}

const gpu::Buffer& Storage::buffer(std::string_view name) const {
  return std::get<gpu::Buffer>(Get(name));
}

const gpu::Image& Storage::image(std::string_view name) const {
  return std::get<gpu::Image>(Get(name));
}

std::uint64_t Storage::bytes() const {
  std::uint64_t total = 0;
  for (const auto& [name, allocation] : layout_) total += allocation.bytes();
  return total;
}

bool Storage::Has(std::string_view name, const Allocation& allocation) const {
  const auto held = layout_.find(name);
  return held != layout_.end() && held->second.shape == allocation.shape;
}

const gpu::Resource& Storage::Get(std::string_view name) const {
  const auto found = resources_.find(name);
  if (found == resources_.end()) throw std::out_of_range(fmt::format("no resource {}", name));
  return found->second;
}

}  // namespace throng::engine
