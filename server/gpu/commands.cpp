#include "server/gpu/commands.h"

#include <algorithm>
#include <utility>

#include "server/base/error.h"
#include "server/gpu/bound_kernel.h"
#include "server/gpu/stack.h"
#include "server/gpu/vulkan_context.h"

namespace throng::gpu {
namespace {

constexpr std::uint64_t kLeastReadbackBlock = 64 << 10;

bool Fits(const Resource& resource, Binding::Kind kind) {
  const auto* buffer = std::get_if<Buffer>(&resource);
  if (kind == Binding::Kind::kStorageImage || kind == Binding::Kind::kSampledImage) return !buffer;
  return buffer && (kind != Binding::Kind::kTexelBuffer || buffer->format() != Format::kNone);
}

const Resource& Find(const KernelState& kernel, const Binding& binding,
                     CommandList::Scopes scopes) {
  const std::string_view name = binding.name;
  for (const Resources* scope : scopes) {
    const auto found = scope->find(name.substr(0, name.find("__")));
    if (found != scope->end() && Fits(found->second, binding.kind)) return found->second;
  }
  throw Invalid("the pass '{}' uses '{}', which it cannot reach", kernel.name, name);
}

void Count(const Command::Dispatch& dispatch, Timing& timing) {
  ++timing.dispatches;
  if (const auto* groups = std::get_if<Groups>(&dispatch.groups)) {
    timing.least_groups = std::min(TotalOf(*groups), timing.least_groups.value_or(~0ULL));
  }
}

}  // namespace

const Kernel& Command::Dispatch::kernel() const { return bound->kernel(); }

std::span<const Resource> Command::Dispatch::resources() const { return bound->resources(); }

CommandList::CommandList(const Device& device, bool timed)
    : device_(device), timed_(timed && device.context().milliseconds_per_tick > 0) {}

CommandList CommandList::WithPlaceholders(const Device& device) {
  CommandList list(device);
  list.placeholders_ = true;
  return list;
}

Buffer CommandList::NewBuffer(std::uint64_t bytes, Format format) const {
  return placeholders_ ? Buffer::AsPlaceholder(bytes, Memory::kDevice, format)
                       : Buffer(device_, bytes, Memory::kDevice, format);
}

Image CommandList::NewImage(const ImageShape& shape) {
  Image image = placeholders_ ? Image::AsPlaceholder(shape) : Image(device_, shape);
  Initialise(image);
  return image;
}

void CommandList::Dispatch(const Kernel& kernel, GroupSource groups,
                           std::span<const std::byte> constants, Scopes scopes, Workload workload) {
  const KernelState& state = *kernel.state();
  std::vector<Resource> resources;
  resources.reserve(state.bindings.size());
  for (const Binding& binding : state.bindings) resources.push_back(Find(state, binding, scopes));
  Command::Dispatch dispatch{.bound = std::make_shared<BoundKernel>(kernel, std::move(resources)),
                             .groups = std::move(groups),
                             .workload = workload};
  std::ranges::copy(constants, dispatch.constants.begin());
  if (timing_) Count(dispatch, timings_[*timing_]);
  commands_.push_back({std::move(dispatch), timing_});
}

void CommandList::Initialise(const Image& image) {
  commands_.push_back({Command::Zero{image, /*fresh=*/true}, timing_});
}

void CommandList::Clear(const Resource& resource) {
  commands_.push_back({Command::Zero{resource}, timing_});
}

void CommandList::Update(const Buffer& buffer, std::span<const std::byte> bytes) {
  commands_.push_back({Command::Write{buffer, {bytes.begin(), bytes.end()}}, timing_});
}

void CommandList::Copy(const Resource& from, const Resource& to) {
  commands_.push_back({Command::Transfer{placeholders_ ? from : Resolved(from), to}, timing_});
}

void CommandList::CopyAside(const Buffer& from, const Buffer& to) {
  commands_.push_back({Command::Transfer{from, to, /*aside=*/true}, timing_});
}

void CommandList::PrepareToRead(std::uint64_t bytes) {
  if (readback_space_.size() >= bytes) return;
  readback_space_ = Buffer(device_, std::max(bytes, kLeastReadbackBlock), Memory::kReadback);
}

Buffer CommandList::Read(const Buffer& buffer) {
  const std::uint64_t bytes = buffer.size();
  if (placeholders_) {
    Buffer staging = Buffer::AsPlaceholder(bytes, Memory::kReadback);
    Copy(buffer, staging);
    return staging;
  }
  PrepareToRead(bytes);
  Buffer staging = readback_space_.Part(0, bytes);
  // What comes next may be read as a struct of vectors.
  constexpr std::uint64_t kAlignment = 16;
  const std::uint64_t taken =
      std::min(DivideUp(bytes, kAlignment) * kAlignment, readback_space_.size());
  readback_space_ = readback_space_.Part(taken, readback_space_.size() - taken);
  Copy(buffer, staging);
  return staging;
}

Buffer CommandList::Read(const Image& image) {
  Buffer staging(device_, image.shape().bytes(), Memory::kReadback);
  Copy(image, staging);
  return staging;
}

std::span<Command> CommandList::Append(const CommandList& other) {
  commands_.insert(commands_.end(), other.commands_.begin(), other.commands_.end());
  const std::span<Command> added = std::span(commands_).last(other.commands_.size());
  for (Command& command : added) {
    command.timing = timed_ && command.timing ? timings_.size() + *command.timing : timing_;
  }
  if (timed_) timings_.insert(timings_.end(), other.timings_.begin(), other.timings_.end());
  return added;
}

bool CommandList::dispatches() const {
  return std::ranges::any_of(commands_, [](const Command& command) {
    return std::holds_alternative<Command::Dispatch>(command.action);
  });
}

void CommandList::Label(std::string_view label) {
  if (!timed_) return;
  timing_ = timings_.size();
  timings_.push_back({std::string(label)});
}

}  // namespace throng::gpu
