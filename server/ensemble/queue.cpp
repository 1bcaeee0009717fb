#include "server/ensemble/queue.h"

#include <algorithm>
#include <utility>

namespace throng::ensemble {
namespace {

// More runs at once than keep the device busy would only lose more when the server is stopped.
constexpr std::uint64_t kBytesPerBusyGroup = 4 << 20;
// Each also takes some 40 kB of main memory.
constexpr std::size_t kMostRunsAtOnce = 16'384;
// A step has many dispatches, whose fixed cost counts if a small device takes only a few runs.
constexpr std::uint64_t kRunsToShareDispatches = 32;
constexpr std::uint64_t kBytesToShareDispatches = 64 << 20;
// Padding may double what runs take, and moving them to new stacks double that.
constexpr std::uint64_t kShareOfFreeMemory = 4;
// The search for small runs goes past only so many large ones.
constexpr std::size_t kMostLoners = 64;

std::size_t MostAtOnce(const Plan& plan, std::size_t runs) {
  // A model's stray index could reach the other worlds.
  const bool trusted = plan.program->compiler.trust() == model::TrustLevel::kTrusted;
  if (!trusted && !plan.program->device.info().discards_strays) return 1;
  const std::size_t asked = plan.settings.batch_size();
  return std::min({asked > 0 ? asked : kMostRunsAtOnce, kMostRunsAtOnce, runs});
}

}  // namespace

std::size_t RunsIn(const Cohorts& cohorts) {
  std::size_t count = 0;
  for (const auto& [kind, cohort] : cohorts) count += cohort.size();
  return count;
}

std::uint64_t BytesIn(const Cohorts& cohorts) {
  std::uint64_t total = 0;
  for (const auto& [kind, cohort] : cohorts) total += cohort.bytes();
  return total;
}

Queue::Queue(const Plan& plan, RunList runs,
             std::function<void(std::shared_ptr<Outcome>)> on_first_try)
    : plan_(plan),
      runs_(std::move(runs)),
      on_first_try_(std::move(on_first_try)),
      most_at_once_(MostAtOnce(plan, runs_.size())) {
  runs_.CheckFiles(plan.settings.scene());
}

std::shared_ptr<Outcome> Queue::Next() {
  std::shared_ptr<Outcome> outcome;
  if (again_.empty()) {
    outcome = std::make_shared<Outcome>(Outcome{.run = static_cast<std::uint32_t>(next_++)});
    on_first_try_(outcome);
  } else {
    outcome = std::move(again_.front());
    again_.pop_front();
  }
  return outcome;
}

// For those that are under way and for newcomers together.
std::uint64_t Queue::Room(std::uint64_t bytes_under_way, std::uint64_t bytes_each) const {
  const gpu::Device& device = plan_.program->device;
  const std::uint64_t most = plan_.MostUsedBytes();
  const std::uint64_t free = most - std::min(most, device.used_bytes());
  const std::uint64_t room =
      std::min((free + bytes_under_way) / kShareOfFreeMemory, 4 * device.info().max_buffer_bytes);
  if (plan_.settings.batch_size() > 0) return room;
  const std::uint64_t shared =
      std::min(kRunsToShareDispatches * bytes_each, kBytesToShareDispatches);
  return std::min(room, std::max(device.info().busy_groups * kBytesPerBusyGroup, shared));
}

bool Queue::PrepareNext(std::uint64_t room) {
  const std::shared_ptr<Outcome> outcome = waiting_ ? waiting_->run->outcome() : Next();
  try {
    if (most_at_once_ > 1 && !waiting_) waiting_.emplace(plan_, runs_, outcome, /*stacked=*/true);
    if (most_at_once_ > 1 && 2 * waiting_->bytes <= room && waiting_->most_alike > 1) return true;
    loners_.push_back(outcome);
  } catch (const engine::NoRoom&) {
    loners_.push_back(outcome);
  } catch (const Error& refusal) {
    outcome->Fail(refusal);
  }
  waiting_.reset();
  return false;
}

std::map<std::uint64_t, std::vector<Newcomer>> Queue::TakeNewcomers(const Cohorts& under_way) {
  const std::uint64_t before = BytesIn(under_way);
  std::uint64_t taken = before;
  const std::uint64_t room = Room(before, 0);
  std::map<std::uint64_t, std::vector<Newcomer>> by_kind;
  last_batch_ = RunsIn(under_way);
  for (std::size_t tried = 0; tried < kMostRunsAtOnce && !empty(); ++tried) {
    if (last_batch_ >= most_at_once_ || loners_.size() >= kMostLoners) break;
    if (!PrepareNext(room)) continue;
    const std::uint64_t kind = waiting_->kind;
    const std::size_t alike = (under_way.contains(kind) ? under_way.at(kind).size() : 0) +
                              (by_kind.contains(kind) ? by_kind.at(kind).size() : 0);
    taken += waiting_->bytes;
    if (taken > Room(before, waiting_->bytes) || alike >= waiting_->most_alike) break;
    by_kind[kind].push_back(std::move(*waiting_));
    waiting_.reset();
    ++last_batch_;
  }
  return by_kind;
}

std::optional<Newcomer> Queue::TakeLoner(bool may_wait) {
  const std::shared_ptr<Outcome> outcome = loners_.front();
  std::optional<Newcomer> loner;
  try {
    loner.emplace(plan_, runs_, outcome, /*stacked=*/false);
  } catch (const engine::NoRoom& lack) {
    if (may_wait) throw;
    outcome->Fail(lack);
  } catch (const Error& refusal) {
    outcome->Fail(refusal);
  }
  loners_.pop_front();
  return loner;
}

void Queue::PutBack(const Displaced& run) {
  if (run.crowded) most_at_once_ = std::clamp<std::size_t>(last_batch_ / 2, 1, most_at_once_);
  (run.crowded ? again_ : loners_).push_back(run.outcome);
}

}  // namespace throng::ensemble
