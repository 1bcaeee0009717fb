#include "server/stacking/merged_commands.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <string>

#include <bit>

#include "server/base/error.h"
#include "server/stacking/row.h"
#include "server/stacking/stacked_kernel.h"

namespace throng::stacking {
namespace {

using gpu::Command;

// With fewer, finding out how many are needed takes longer than running them all.
constexpr std::uint32_t kFewestGroupsToTrim = 4;

// Whether they are in one stack, or could be. Staging buffers that are real need none.
bool StackTogether(const gpu::Resource& a, const gpu::Resource& b) {
  const auto& one = gpu::PlaceholderOf(a);
  const auto& other = gpu::PlaceholderOf(b);
  if (!one || !other) return !one && !other;
  if (one->stack || other->stack) return one->stack == other->stack;
  if (a.index() != b.index() || one->kind != other->kind) return false;
  const auto* image = std::get_if<gpu::Image>(&a);
  return image ? image->shape() == std::get<gpu::Image>(b).shape()
               : std::get<gpu::Buffer>(a).format() == std::get<gpu::Buffer>(b).format();
}

const gpu::Groups& GroupsOf(const Command::Dispatch& dispatch) {
  return std::get<gpu::Groups>(dispatch.groups);
}

bool KnowsEnough(const Command::Dispatch& dispatch) {
  return gpu::PlaceholderOf(dispatch.enough) != nullptr;
}

// A world may get more groups along the first axis than it asked for, since kernels skip a surplus.
bool AreAlike(const Command& a, const Command& b) {
  if (a.action.index() != b.action.index()) return false;
  if (const auto* dispatch = std::get_if<Command::Dispatch>(&a.action)) {
    const auto& other = std::get<Command::Dispatch>(b.action);
    return dispatch->kernel().state() == other.kernel().state() &&
           GroupsOf(*dispatch)[1] == GroupsOf(other)[1] &&
           StackTogether(dispatch->enough, other.enough) &&
           std::ranges::equal(dispatch->resources(), other.resources(), StackTogether);
  }
  if (const auto* zero = std::get_if<Command::Zero>(&a.action)) {
    const auto& other = std::get<Command::Zero>(b.action);
    return zero->fresh == other.fresh && StackTogether(zero->target, other.target);
  }
  if (const auto* write = std::get_if<Command::Write>(&a.action)) {
    return StackTogether(write->target, std::get<Command::Write>(b.action).target);
  }
  const auto& transfer = std::get<Command::Transfer>(a.action);
  const auto& other = std::get<Command::Transfer>(b.action);
  // Copies are how worlds from different stacks come into one.
  const auto& target = gpu::PlaceholderOf(transfer.to);
  const bool from_anywhere = target && target->kind == gpu::Memory::kDevice;
  return StackTogether(transfer.to, other.to) &&
         (from_anywhere || StackTogether(transfer.from, other.from));
}

std::vector<std::vector<std::size_t>> GroupedByLikeness(std::span<const Script> scripts) {
  std::vector<std::vector<std::size_t>> groups;
  for (std::size_t world = 0; world < scripts.size(); ++world) {
    const auto group = std::ranges::find_if(groups, [&](const auto& worlds) {
      return std::ranges::equal(scripts[worlds[0]], scripts[world], AreAlike);
    });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(world);
  }
  return groups;
}

// For each world, at most.
std::uint64_t RowQuadsOf(Script script) {
  std::uint64_t quads = 0;
  for (const Command& command : script) {
    const auto* dispatch = std::get_if<Command::Dispatch>(&command.action);
    if (dispatch)
      quads += Row::Quads(dispatch->resources().size()) + (KnowsEnough(*dispatch) ? 1 : 0);
  }
  return quads;
}

template <typename Action>
std::vector<const Action*> ActionsAt(std::size_t position, std::span<const Script> scripts,
                                     const std::vector<std::size_t>& worlds) {
  std::vector<const Action*> actions(worlds.size());
  std::ranges::transform(worlds, actions.begin(), [&](std::size_t world) {
    return &std::get<Action>(scripts[world][position].action);
  });
  return actions;
}

template <typename Action, typename Pick>
EachWorld Each(const std::vector<const Action*>& actions, Pick pick) {
  EachWorld resources(actions.size());
  std::ranges::transform(actions, resources.begin(),
                         [&](const Action* action) { return &std::invoke(pick, *action); });
  return resources;
}

bool Changes(const Command& command, const void* identity) {
  const auto is_it = [&](const gpu::Resource& it) { return gpu::IdentityOf(it) == identity; };
  if (const auto* zero = std::get_if<Command::Zero>(&command.action)) return is_it(zero->target);
  if (const auto* write = std::get_if<Command::Write>(&command.action)) return is_it(write->target);
  if (const auto* copy = std::get_if<Command::Transfer>(&command.action)) return is_it(copy->to);
  const auto& dispatch = std::get<Command::Dispatch>(command.action);
  for (std::size_t i = 0; i < dispatch.resources().size(); ++i) {
    if (dispatch.kernel().bindings()[i].written && is_it(dispatch.resources()[i])) return true;
  }
  return false;
}

// Fills in Row::Start and Row::Length.
void DescribeSlot(const gpu::Resource& resource, std::span<std::uint32_t> words) {
  const gpu::Placeholder& placeholder = *gpu::PlaceholderOf(resource);
  const std::uint64_t stride = placeholder.stack->stride();
  const auto* buffer = std::get_if<gpu::Buffer>(&resource);
  words[0] = placeholder.slot * stride / (buffer ? 4 : 1);
  words[1] = buffer ? buffer->size() / 4 : stride;
}

}  // namespace

MergedCommands::MergedCommands(const gpu::Device& device, std::span<const Script> scripts,
                               std::uint64_t most_used_bytes, gpu::Kernel most_groups)
    : most_groups_(std::move(most_groups)), commands_(device) {
  const auto groups = GroupedByLikeness(scripts);
  std::uint64_t quads = 0;
  for (const auto& worlds : groups) quads += worlds.size() * RowQuadsOf(scripts[worlds[0]]);
  if (16 * quads > device.info().max_buffer_bytes) {
    throw Error(Error::Code::kTooLarge, "their rows do not fit in a buffer");
  }
  const bool texels = device.info().quirks.slow_storage_buffers;
  if (quads > 0) {
    table_ = commands_.NewBuffer(16 * quads, texels ? gpu::Format::kUint4 : gpu::Format::kNone);
  }
  words_.reserve(4 * quads);
  SlotCommands slots(commands_, most_used_bytes);
  for (const auto& worlds : groups) Merge(scripts, worlds, slots);
}

void MergedCommands::Merge(std::span<const Script> scripts, const std::vector<std::size_t>& worlds,
                           SlotCommands& slots) {
  const Script first = scripts[worlds[0]];
  enough_groups_.clear();
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (std::holds_alternative<Command::Dispatch>(first[i].action)) {
      AddDispatch(ActionsAt<Command::Dispatch>(i, scripts, worlds), worlds, slots);
    } else if (const auto* zero = std::get_if<Command::Zero>(&first[i].action)) {
      const EachWorld targets =
          Each(ActionsAt<Command::Zero>(i, scripts, worlds), &Command::Zero::target);
      // That zeroes a new stack of images.
      slots.StackOf(targets);
      if (!zero->fresh) slots.Clear(targets);
    } else if (std::holds_alternative<Command::Write>(first[i].action)) {
      slots.Write(ActionsAt<Command::Write>(i, scripts, worlds));
    } else {
      const auto transfers = ActionsAt<Command::Transfer>(i, scripts, worlds);
      slots.Copy(Each(transfers, &Command::Transfer::from),
                 Each(transfers, &Command::Transfer::to));
    }
    std::erase_if(enough_groups_,
                  [&](const auto& known) { return Changes(first[i], known.first); });
  }
}

void MergedCommands::AddDispatch(const std::vector<const Command::Dispatch*>& dispatches,
                                 const std::vector<std::size_t>& worlds, SlotCommands& slots) {
  const gpu::Kernel& kernel = dispatches[0]->kernel();
  const std::span<const gpu::Binding> bindings = kernel.bindings();
  gpu::Resources stacks = {{kRowTable, table_}};
  for (std::size_t i = 0; i < bindings.size(); ++i) {
    const auto bound = [i](const Command::Dispatch& it) -> auto& { return it.resources()[i]; };
    const std::string& name = bindings[i].name;
    stacks[name.substr(0, name.find("__"))] = slots.StackOf(Each(dispatches, bound)).whole();
  }

  const auto first_quad = static_cast<std::uint32_t>(words_.size() / 4);
  gpu::Groups groups = {0, GroupsOf(*dispatches[0])[1], static_cast<std::uint32_t>(worlds.size())};
  for (std::size_t world = 0; world < worlds.size(); ++world) {
    const Command::Dispatch& dispatch = *dispatches[world];
    rows_.push_back({worlds[world], words_.size()});
    words_.resize(words_.size() + std::size_t{4} * Row::Quads(bindings.size()));
    const std::span<std::uint32_t> row = std::span(words_).subspan(rows_.back().first_word);
    std::memcpy(row.data(), dispatch.constants.data(), dispatch.constants.size());
    groups[0] = std::max(groups[0], GroupsOf(dispatch)[0]);
    for (std::size_t i = 0; i < bindings.size(); ++i) {
      DescribeSlot(dispatch.resources()[i], row.subspan(Row::Start(i)));
    }
  }
  // A software device takes as long over a surplus group as over any other.
  gpu::GroupSource source = groups;
  if (KnowsEnough(*dispatches[0]) && groups[0] >= kFewestGroupsToTrim && groups[1] == 1) {
    source = EnoughGroups(Each(dispatches, &Command::Dispatch::enough), slots);
  }
  // The time of a dispatch whose groups are in a buffer depends on this too.
  const gpu::Workload workload{
      .hash = std::holds_alternative<gpu::Buffer>(source) ? std::bit_ceil(groups[2]) : 0};
  commands_.Dispatch(StackedKernel(commands_.device(), kernel), source, gpu::BytesOf(first_quad),
                     {&stacks}, workload);
}

gpu::Buffer MergedCommands::EnoughGroups(const EachWorld& needs, SlotCommands& slots) {
  gpu::Buffer& groups = enough_groups_[gpu::IdentityOf(*needs[0])];
  if (groups.size() > 0) return groups;
  groups = commands_.NewBuffer(sizeof(gpu::Groups));
  const gpu::Resources resources = {
      {kRowTable, table_}, {"needs", slots.StackOf(needs).whole()}, {"groups", groups}};
  const std::array constants = {static_cast<std::uint32_t>(words_.size()),
                                static_cast<std::uint32_t>(needs.size())};
  for (const gpu::Resource* need : needs) {
    std::array<std::uint32_t, 2> slot{};
    DescribeSlot(*need, slot);
    words_.push_back(slot[0]);
  }
  words_.resize(4 * gpu::DivideUp(words_.size(), 4));
  commands_.Dispatch(most_groups_, gpu::Groups{1, 1, 1}, gpu::BytesOf(constants), {&resources});
  return groups;
}

void MergedCommands::AddTo(gpu::CommandList& list, std::uint64_t workload,
                           const Stamp& stamp) const {
  if (!words_.empty()) {
    const gpu::Buffer staging(list.device(), table_.size(), gpu::Memory::kUpload);
    std::ranges::copy(words_, staging.contents<std::uint32_t>().begin());
    // Memory for uploads may be very slow to read.
    for (const auto& [world, first_word] : stamp ? std::span(rows_) : std::span<const RowPlace>()) {
      std::array<std::byte, gpu::kConstantBytes> constants;
      std::memcpy(constants.data(), &words_[first_word], constants.size());
      stamp(world, constants);
      std::ranges::copy(constants, &staging.contents()[4 * first_word]);
    }
    list.Copy(staging, table_);
  }
  for (Command& command : list.Append(commands_)) {
    auto* dispatch = std::get_if<Command::Dispatch>(&command.action);
    if (dispatch) dispatch->workload.hash ^= workload;
  }
}

}  // namespace throng::stacking
