#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "server/core/neighbour_grid.h"
#include "server/core/size_context.h"
#include "server/gpu/commands.h"

namespace throng::engine {

inline constexpr std::uint32_t kAgentGroupSize = 128;

// One member of an engine kernel's ARGUMENTS.
struct Argument {
  template <typename T>
    requires(std::integral<T> || std::floating_point<T>) && (sizeof(T) == 4)
  Argument(T value)  // NOLINT(google-explicit-constructor): arguments are written as a plain list.
      : bits(std::bit_cast<std::uint32_t>(value)) {}

  std::uint32_t bits;
};

struct PointerState {
  std::array<float, 2> position{};
  // 0 for none, or else one more than the tool's index.
  std::uint32_t tool = 0;
  std::uint32_t steps_held = 0;
};

// The push constants of lib/core.glsl.
struct Constants {
  std::uint64_t random_key = 0;
  std::uint32_t step_number = 0;
  std::uint32_t repetition = 0;
  PointerState pointer;
  std::array<float, 3> world_origin{};
  Boundary world_boundary = Boundary::kWrap;
  std::array<float, 3> world_size{};
  alignas(16) Cells cells;
  std::array<std::uint32_t, 8> arguments{};
};
static_assert(sizeof(Constants) == gpu::kConstantBytes);

// Everything that a pass needs to add its work to a command list. A step's commands are used again
// for later steps, so a pass must not look at the random key, the step's number or the pointer.
struct PassContext {
  using Arguments = std::initializer_list<Argument>;

  // The same, for work on another kind of agent.
  PassContext For(const model::AgentSet& set) const;

  // `extra` adds resources under other names, for kernels that are used in several ways.
  void Dispatch(const gpu::Kernel& kernel, gpu::GroupSource groups, Arguments arguments = {},
                const gpu::Resources& extra = {}) const;
  // One invocation for each live agent.
  void DispatchOverAgents(const gpu::Kernel& kernel, Arguments arguments = {},
                          const gpu::Resources& extra = {}) const;
  // Once a kernel has moved the agents into the sorted arrays, makes those the state.
  void AdoptSortedAgents() const;
  // The entry of `placed` for the context's kind, or else 0.
  std::uint32_t PlacedAgents() const;

  gpu::CommandList& commands;
  SizeContext sizes;
  const Storage& state;
  // The view's storage while drawing, and otherwise the state again.
  const Storage& picture;
  Constants constants;
  gpu::Workload workload;
  // Set when agents join a running simulation: then only passes over their kind run, from this slot
  // on.
  std::optional<std::uint32_t> first_new_slot;
  // For passes that swap two resources. Null outside the start and step passes.
  Storage* mutable_state = nullptr;
  // Whether the agents may have lost the order that a sort gave them.
  bool sort_due = false;
  // The sets of links that the user has given, which start passes can neither add to nor take from.
  std::span<const std::string> fixed_links;
  // For each kind, how many agents the user has given a position.
  std::span<const std::pair<std::string, std::uint32_t>> placed;
};

// The number of live agents. Ask once its command list has run.
class LiveCount {
 public:
  LiveCount() = default;
  explicit LiveCount(const PassContext& context);

  std::uint32_t get() const;

 private:
  std::uint32_t most_ = 0;
  // Empty if the number is fixed.
  gpu::Buffer population_;
};

}  // namespace throng::engine
