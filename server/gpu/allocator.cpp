#include "server/gpu/allocator.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace throng::gpu {
namespace {

constexpr std::uint64_t kBlockBytes = 64 << 20;
// Anything larger gets a block of its own, so that freeing it returns its memory.
constexpr std::uint64_t kLargestShared = kBlockBytes / 4;
// Sums of sizes can be added to it.
constexpr std::uint64_t kUnlimited = std::numeric_limits<std::int64_t>::max();

// Vulkan lists memory types best first, and guarantees a device-local and a coherent one.
std::uint32_t MemoryTypeFor(const vk::PhysicalDeviceMemoryProperties& memory, std::uint32_t allowed,
                            Memory kind) {
  using Flag = vk::MemoryPropertyFlagBits;
  const vk::MemoryPropertyFlags needed =
      kind == Memory::kDevice ? Flag::eDeviceLocal : Flag::eHostVisible | Flag::eHostCoherent;
  // Reading uncached memory is many times slower.
  const auto wanted = kind == Memory::kReadback ? needed | Flag::eHostCached : needed;
  for (const vk::MemoryPropertyFlags flags : {wanted, needed}) {
    for (std::uint32_t i = 0; i < memory.memoryTypeCount; ++i) {
      if ((allowed >> i & 1) && (memory.memoryTypes[i].propertyFlags & flags) == flags) return i;
    }
  }
  throw Error(Error::Code::kPrecondition, "the device has no suitable type of memory");
}

}  // namespace

std::uint32_t MainHeap(const vk::PhysicalDeviceMemoryProperties& memory) {
  const vk::MemoryHeap* const heaps = memory.memoryHeaps.data();
  const auto rank = [](const vk::MemoryHeap& heap) {
    return heap.flags & vk::MemoryHeapFlagBits::eDeviceLocal ? heap.size : 0;
  };
  return std::ranges::max_element(heaps, heaps + memory.memoryHeapCount, {}, rank) - heaps;
}

Allocator::Allocator(vk::raii::PhysicalDevice physical, const vk::raii::Device& device,
                     bool has_budget)
    : physical_(std::move(physical)),
      device_(device),
      has_budget_(has_budget),
      properties_(physical_.getMemoryProperties()) {}

std::shared_ptr<const Allocator::Range> Allocator::Allocate(const vk::MemoryRequirements& needs,
                                                            Memory kind, bool for_image) {
  const Purpose purpose{kind, MemoryTypeFor(properties_, needs.memoryTypeBits, kind), for_image};
  const Place place = Reserve(purpose, needs);
  std::byte* const mapped = place.block->mapped;
  return {new Range{*place.block->memory, place.offset, mapped ? mapped + place.offset : nullptr},
          [this, place](const Range* range) {
            Free(place);
            delete range;
          }};
}

Allocator::Place Allocator::Reserve(const Purpose& purpose, const vk::MemoryRequirements& needs) {
  const std::scoped_lock lock(mutex_);
  for (auto block = needs.size > kLargestShared ? blocks_.end() : blocks_.begin();; ++block) {
    if (block == blocks_.end()) block = blocks_.insert(block, NewBlock(purpose, needs.size));
    if (block->purpose != purpose) continue;
    if (const auto offset = block->free.Take(needs.size, needs.alignment)) {
      block->used_bytes += needs.size;
      return {block, *offset, needs.size};
    }
  }
}

void Allocator::Free(const Place& place) {
  const std::scoped_lock lock(mutex_);
  place.block->free.Return(place.offset, place.bytes);
  place.block->used_bytes -= place.bytes;
  if (place.block->used_bytes == 0) blocks_.erase(place.block);
}

// Past its budget, a driver may page memory out, or lose the device.
Allocator::Block Allocator::NewBlock(const Purpose& purpose, std::uint64_t least_bytes) const {
  const bool on_device = purpose.kind == Memory::kDevice;
  const std::uint64_t room = on_device ? UnspentBudget() : kUnlimited;
  if (least_bytes > room) {
    throw Error(Error::Code::kTooLarge,
                "the device cannot allocate {} MiB more, for only {} MiB are free",
                (least_bytes + (1 << 20) - 1) >> 20, room >> 20);
  }
  const bool shared = least_bytes <= kLargestShared && kBlockBytes <= room;
  const std::uint64_t bytes = shared ? kBlockBytes : least_bytes;
  vk::raii::DeviceMemory memory =
      device_.allocateMemory({.allocationSize = bytes, .memoryTypeIndex = purpose.memory_type});
  void* const mapped = on_device ? nullptr : memory.mapMemory(0, bytes);
  return {purpose, std::move(memory), static_cast<std::byte*>(mapped), bytes, FreeRanges(bytes)};
}

std::uint64_t Allocator::used_bytes() const {
  const std::scoped_lock lock(mutex_);
  return SumOverDeviceBlocks(&Block::used_bytes);
}

std::uint64_t Allocator::allowed_bytes() const {
  const std::scoped_lock lock(mutex_);
  return UnspentBudget() + SumOverDeviceBlocks(&Block::bytes) -
         SumOverDeviceBlocks(&Block::used_bytes);
}

std::uint64_t Allocator::SumOverDeviceBlocks(std::uint64_t Block::* figure) const {
  std::uint64_t sum = 0;
  for (const Block& block : blocks_)
    sum += block.purpose.kind == Memory::kDevice ? block.*figure : 0;
  return sum;
}

// The budget is what other programs have left to this one.
std::uint64_t Allocator::UnspentBudget() const {
  if (!has_budget_) return kUnlimited;
  using Budget = vk::PhysicalDeviceMemoryBudgetPropertiesEXT;
  const Budget budget =
      physical_.getMemoryProperties2<vk::PhysicalDeviceMemoryProperties2, Budget>().get<Budget>();
  const std::uint32_t heap = MainHeap(properties_);
  return budget.heapBudget[heap] - std::min(budget.heapBudget[heap], budget.heapUsage[heap]);
}

}  // namespace throng::gpu
