#include "server/runtime/slicer.h"

#include <algorithm>
#include <bit>
#include <boost/container_hash/hash.hpp>
#include <tuple>

namespace throng::engine {
namespace {

using gpu::Command;
using gpu::TotalOf;

constexpr std::uint64_t kNegligibleBytes = 1 << 20;
constexpr Seconds kLeastCost{1e-8};
constexpr std::size_t kMostCosts = 4096;
// The groups that have run say little about the rest, so a slice is at most this many times the one
// before, and a first run has at least this many.
constexpr std::uint64_t kCaution = 8;

std::uint64_t SizeOf(const gpu::Resource& resource) {
  const auto* image = std::get_if<gpu::Image>(&resource);
  return image ? image->shape().bytes() : std::get<gpu::Buffer>(resource).size();
}

// Nothing for a command that takes no time to speak of.
std::optional<std::uint64_t> KeyOf(const Command& command,
                                   const std::optional<gpu::Groups>& counted) {
  if (const auto* dispatch = std::get_if<Command::Dispatch>(&command.action)) {
    std::uint64_t size = 0;
    if (const auto* groups = std::get_if<gpu::Groups>(&dispatch->groups)) {
      // An ensemble may lose a few worlds in every step.
      size = TotalOf({(*groups)[0], (*groups)[1], std::bit_ceil((*groups)[2])});
    } else if (counted && dispatch->workload.erratic) {
      size = std::bit_width(TotalOf(*counted));
      if (size == 0) return std::nullopt;
    }
    return boost::hash_value(
        std::tuple(dispatch->kernel().state().get(), dispatch->workload.hash, size));
  }
  std::uint64_t bytes = 0;
  if (const auto* zero = std::get_if<Command::Zero>(&command.action)) bytes = SizeOf(zero->target);
  if (const auto* transfer = std::get_if<Command::Transfer>(&command.action)) {
    bytes = std::min(SizeOf(transfer->from), SizeOf(transfer->to));
  }
  if (bytes < kNegligibleBytes) return std::nullopt;
  return boost::hash_value(std::tuple(command.action.index(), bytes));
}

}  // namespace

Costs NegligibleCosts(const gpu::CommandList& list) {
  Costs costs;
  for (const Command& command : list.commands()) {
    if (const auto key = KeyOf(command, std::nullopt)) costs[*key] = kLeastCost;
  }
  return costs;
}

Slice Slicer::Cut() {
  Slice slice;
  if (!solo_) Pack(slice);
  if (solo_) slice.pieces.push_back(NextPiece(*solo_));
  slice.expected = solo_ ? budget_ : packed_cost_;
  return slice;
}

void Slicer::Pack(Slice& slice) {
  packed_.clear();
  packed_cost_ = {};
  for (; !done(); Advance()) {
    const Command& command = list_.commands()[next_];
    if (const std::optional<std::uint64_t> key = KeyOf(command, counted_)) {
      const auto known = costs_.find(*key);
      const auto cost = known == costs_.end() ? std::nullopt : std::optional(known->second);
      const bool fits = cost && packed_cost_ + *cost <= budget_;
      const auto* dispatch = std::get_if<Command::Dispatch>(&command.action);
      counting_ = dispatch && !counted_ && std::holds_alternative<gpu::Buffer>(dispatch->groups) &&
                  (dispatch->workload.erratic || !fits);
      if (counting_) return slice.pieces.push_back({&command, gpu::Piece::CountGroups{}});
      if (!fits && packed_.empty()) solo_ = Plan(command, *key, cost);
      if (!fits) return;
      packed_.emplace_back(*key, *cost);
      packed_cost_ += *cost;
    }
    slice.pieces.push_back({&command});
  }
}

void Slicer::Advance() {
  ++next_;
  counted_.reset();
}

Slicer::Solo Slicer::Plan(const Command& command, std::uint64_t key,
                          std::optional<Seconds> cost) const {
  gpu::Groups groups = counted_.value_or(gpu::Groups{1, 1, 1});
  if (const auto* dispatch = std::get_if<Command::Dispatch>(&command.action);
      dispatch && !counted_) {
    groups = std::get<gpu::Groups>(dispatch->groups);
  }
  Solo solo{.key = key, .groups = groups, .total = TotalOf(groups)};
  const auto total = static_cast<double>(solo.total);
  const double even_stride = cost ? total * (budget_ / *cost) : 0;
  solo.longest_stride = Bounded(cost ? 2 * even_stride : total / kCaution, solo.total);
  solo.stride = Bounded(even_stride, solo.longest_stride);
  return solo;
}

gpu::Piece Slicer::NextPiece(Solo& solo) {
  const Command& command = list_.commands()[next_];
  const gpu::Piece::Share share{solo.groups, solo.done,
                                std::min(solo.stride, solo.total - solo.done)};
  solo.done += share.count;
  if (solo.done == solo.total) Advance();
  if (share.count == solo.total) return {&command};
  return {&command, share};
}

void Slicer::Learn(Seconds taken, const gpu::Submission& submission) {
  taken = std::max(taken, kLeastCost);
  if (std::exchange(counting_, false)) counted_ = submission.counted_groups();
  if (!solo_) {
    for (const auto& [key, cost] : packed_) Note(key, cost * (taken / packed_cost_));
  } else {
    solo_->spent += taken;
    const double growth = std::min<double>(budget_ / taken, kCaution);
    solo_->stride = Bounded(static_cast<double>(solo_->stride) * growth, solo_->longest_stride);
    if (solo_->done == solo_->total) {
      Note(solo_->key, solo_->spent);
      solo_.reset();
    }
  }
  if (!done()) return;
  // A cost rises at once, but falls only now: one key can stand for cheap and dear dispatches.
  if (costs_.size() > kMostCosts) costs_.clear();
  for (const auto& [key, cost] : dearest_) costs_[key] = cost;
}

// Fewer groups than keep the device busy would take just as long.
std::uint64_t Slicer::Bounded(double groups, std::uint64_t most) const {
  return std::max<std::uint64_t>(
      static_cast<std::uint64_t>(std::min(groups, static_cast<double>(most))),
      list_.device().info().busy_groups);
}

void Slicer::Note(std::uint64_t key, Seconds cost) {
  for (Costs* costs : {&costs_, &dearest_}) {
    Seconds& noted = (*costs)[key];
    noted = std::max({noted, cost, kLeastCost});
  }
}

}  // namespace throng::engine
