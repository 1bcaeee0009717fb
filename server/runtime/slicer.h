#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "server/base/workers.h"
#include "server/gpu/submission.h"

namespace throng::engine {

// How long commands took, by a hash of what that depends on.
using Costs = std::unordered_map<std::uint64_t, Seconds>;

// As if each command had been timed, and had taken no time to speak of.
Costs NegligibleCosts(const gpu::CommandList& list);

// What one submission runs.
struct Slice {
  std::vector<gpu::Piece> pieces;
  Seconds expected{};
};

// Cuts a command list into slices that should each take the device no longer than a budget.
//
// Commands of known cost are packed together. A dispatch that costs more than the budget, or that
// has never been timed, runs by itself, some of its workgroups at a time.
class Slicer {
 public:
  // The list and the costs must outlive it.
  Slicer(const gpu::CommandList& list, Costs& costs, Seconds budget)
      : list_(list), costs_(costs), budget_(budget) {}

  // Call the two by turns until it is done. Even an empty list has one slice.
  Slice Cut();
  void Learn(Seconds taken, const gpu::Submission& submission);

  // Whether the latest slice was the last.
  bool done() const { return next_ == list_.commands().size(); }

 private:
  // A command that runs by itself.
  struct Solo {
    std::uint64_t key = 0;
    gpu::Groups groups{};
    std::uint64_t total = 0;
    std::uint64_t done = 0;
    // The groups of the next slice, and the most that any may have.
    std::uint64_t stride = 0;
    std::uint64_t longest_stride = 0;
    Seconds spent{};
  };

  void Pack(Slice& slice);
  Solo Plan(const gpu::Command& command, std::uint64_t key, std::optional<Seconds> cost) const;
  void Advance();
  gpu::Piece NextPiece(Solo& solo);
  std::uint64_t Bounded(double groups, std::uint64_t most) const;
  void Note(std::uint64_t key, Seconds cost);

  const gpu::CommandList& list_;
  Costs& costs_;
  Seconds budget_;
  std::size_t next_ = 0;
  std::optional<Solo> solo_;
  // For the next command, if it takes its groups from a buffer: whether the latest slice fetches
  // them, and then what they are.
  bool counting_ = false;
  std::optional<gpu::Groups> counted_;
  // The latest slice's commands, with what they were expected to cost.
  std::vector<std::pair<std::uint64_t, Seconds>> packed_;
  Seconds packed_cost_{};
  // The most that each has cost in this list.
  Costs dearest_;
};

}  // namespace throng::engine
