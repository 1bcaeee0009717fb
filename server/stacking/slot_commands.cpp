#include "server/stacking/slot_commands.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "server/base/error.h"

namespace throng::stacking {
namespace {

std::uint64_t BytesIn(const gpu::Resource* resource) {
  const auto* image = std::get_if<gpu::Image>(resource);
  return image ? image->shape().bytes() : std::get<gpu::Buffer>(*resource).size();
}

const gpu::Stack* HomeOf(const gpu::Resource* resource) {
  const auto& placeholder = gpu::PlaceholderOf(*resource);
  return placeholder ? placeholder->stack.get() : nullptr;
}

std::uint32_t SlotOf(const gpu::Resource* resource) { return gpu::PlaceholderOf(*resource)->slot; }

// Whether writing the slots from the one to the other would harm no third world.
bool Adjoin(const gpu::Resource* before, const gpu::Resource* after) {
  const gpu::Stack* stack = HomeOf(before);
  if (!stack || stack != HomeOf(after) || SlotOf(after) < SlotOf(before)) return false;
  for (std::uint32_t slot = SlotOf(before) + 1; slot < SlotOf(after); ++slot) {
    if (!stack->IsVacant(slot)) return false;
  }
  return true;
}

// Calls `add` with the first and the last of each run of worlds in which each joins the one before.
void ForEachRun(std::size_t worlds, const std::function<bool(std::size_t)>& joins,
                const std::function<void(std::size_t, std::size_t)>& add) {
  for (std::size_t first = 0, last = 0; first < worlds; first = ++last) {
    while (last + 1 < worlds && joins(last + 1)) ++last;
    add(first, last);
  }
}

gpu::Resource Spanning(const EachWorld& each, std::size_t first, std::size_t last) {
  if (first == last) return gpu::Resolved(*each[first]);
  return HomeOf(each[first])->Slots(SlotOf(each[first]), SlotOf(each[last]));
}

}  // namespace

void SlotCommands::Mirror(const EachWorld& staging, const EachWorld& originals) {
  const std::uint64_t stride = StackOf(originals).stride();
  const auto [first, last] = std::ranges::minmax(originals, {}, SlotOf);
  const auto mirror = std::make_shared<gpu::Stack>(
      commands_.device(), gpu::Buffer::AsPlaceholder(stride, gpu::PlaceholderOf(*staging[0])->kind),
      SlotOf(last) - SlotOf(first) + 1);
  for (std::size_t i = 0; i < staging.size(); ++i) {
    mirror->Place(*staging[i], SlotOf(originals[i]) - SlotOf(first));
  }
}

const gpu::Stack& SlotCommands::StackOf(const EachWorld& placeholders) {
  const gpu::Stack* home = HomeOf(placeholders[0]);
  for (const gpu::Resource* one : placeholders) {
    if (!gpu::PlaceholderOf(*one) || HomeOf(one) != home) throw Invalid("worlds have come apart");
  }
  if (home) return *home;
  const gpu::Resource* largest = std::ranges::max(placeholders, {}, BytesIn);
  if (commands_.device().used_bytes() + placeholders.size() * BytesIn(largest) > most_used_bytes_) {
    throw Error(Error::Code::kTooLarge, "together they need more memory than there is");
  }
  const auto stack =
      std::make_shared<gpu::Stack>(commands_.device(), *largest, placeholders.size());
  for (std::size_t i = 0; i < placeholders.size(); ++i) stack->Place(*placeholders[i], i);
  if (const auto* image = std::get_if<gpu::Image>(&stack->whole())) commands_.Initialise(*image);
  return *stack;
}

void SlotCommands::Clear(const EachWorld& targets) {
  StackOf(targets);
  const auto joins = [&](std::size_t i) { return Adjoin(targets[i - 1], targets[i]); };
  ForEachRun(targets.size(), joins, [&](std::size_t first, std::size_t last) {
    commands_.Clear(Spanning(targets, first, last));
    if (first > 0) commands_.LetOverlap();
  });
}

void SlotCommands::Copy(const EachWorld& sources, const EachWorld& targets) {
  if (const auto& target = gpu::PlaceholderOf(*targets[0])) {
    if (target->kind == gpu::Memory::kReadback) Mirror(targets, sources);
    StackOf(targets);
  }
  const auto is_whole = [&](std::size_t i) { return BytesIn(sources[i]) == BytesIn(targets[i]); };
  const auto joins = [&](std::size_t i) {
    const gpu::Stack* from = HomeOf(sources[i]);
    return Adjoin(targets[i - 1], targets[i]) && from && from == HomeOf(sources[i - 1]) &&
           from->stride() == HomeOf(targets[i])->stride() && is_whole(i - 1) && is_whole(i) &&
           SlotOf(sources[i]) - SlotOf(sources[i - 1]) ==
               SlotOf(targets[i]) - SlotOf(targets[i - 1]);
  };
  ForEachRun(targets.size(), joins, [&](std::size_t first, std::size_t last) {
    commands_.Copy(Spanning(sources, first, last), Spanning(targets, first, last));
    if (first > 0 && HomeOf(targets[first]) &&
        HomeOf(sources[first]) == HomeOf(sources[first - 1])) {
      commands_.LetOverlap();
    }
  });
}

void SlotCommands::Write(const std::vector<const gpu::Command::Write*>& writes) {
  // Nothing in it moves once it has been pointed at.
  std::vector<gpu::Resource> held;
  held.reserve(2 * writes.size());
  EachWorld staging;
  EachWorld targets;
  for (const gpu::Command::Write* write : writes) {
    staging.push_back(
        &held.emplace_back(gpu::Buffer::AsPlaceholder(write->bytes.size(), gpu::Memory::kUpload)));
    targets.push_back(&held.emplace_back(write->target));
  }
  Mirror(staging, targets);
  for (std::size_t i = 0; i < writes.size(); ++i) {
    std::ranges::copy(writes[i]->bytes, std::get<gpu::Buffer>(*staging[i]).contents().begin());
  }
  Copy(staging, targets);
}

}  // namespace throng::stacking
