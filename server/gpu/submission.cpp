#include "server/gpu/submission.h"

#include <algorithm>
#include <chrono>
#include <limits>
#include <utility>

#include "server/gpu/recorder.h"
#include "server/gpu/vulkan_context.h"

namespace throng::gpu {
namespace {

constexpr std::uint32_t kQueriesPerPool = 256;
constexpr std::string_view kTakingWork = "take more work";

std::shared_ptr<Recorder> TakeRecorder(Context& context) {
  std::unique_lock lock(context.spares_mutex);
  if (context.spare_recorders.empty()) {
    lock.unlock();
    return std::make_shared<Recorder>(context);
  }
  std::shared_ptr<Recorder> recorder = std::move(context.spare_recorders.back());
  context.spare_recorders.pop_back();
  return recorder;
}

}  // namespace

Submission::Submission(CommandList& list)
    : list_(list),
      recorder_(Translating(kTakingWork, [&] { return TakeRecorder(list.device().context()); })) {}

Submission::Submission(CommandList& list, std::span<const Piece> pieces) : Submission(list) {
  Translating(kTakingWork, [&] {
    Encode(pieces);
    recorder_->Submit();
  });
}

void Submission::Rehearse(CommandList& list, std::span<const Piece> pieces) {
  Translating(kTakingWork, [&] { Submission(list).Encode(pieces); });
}

Submission::~Submission() {
  Context& context = list_.device().context();
  const std::scoped_lock lock(context.spares_mutex);
  context.spare_recorders.push_back(std::move(recorder_));
}

void Submission::Encode(std::span<const Piece> pieces) {
  recorder_->Begin();
  std::optional<std::size_t> timing;
  for (const Piece& piece : pieces) {
    if (piece.command->timing != timing) WriteTimestamp(timing = piece.command->timing);
    Encode(piece);
  }
  if (timing) WriteTimestamp(std::nullopt);
  recorder_->End();
}

void Submission::Encode(const Piece& piece) {
  const auto* transfer = std::get_if<Command::Transfer>(&piece.command->action);
  if (transfer && transfer->aside && recorder_->context.transfer_queue) {
    return asides_.push_back(piece.command);
  }
  if (std::holds_alternative<Piece::Whole>(piece.part)) {
    if (piece.command->overlaps) recorder_->LetNextOverlap();
    std::visit([&](const auto& action) { recorder_->Add(action); }, piece.command->action);
    return;
  }
  const auto& dispatch = std::get<Command::Dispatch>(piece.command->action);
  if (const auto* share = std::get_if<Piece::Share>(&piece.part)) {
    recorder_->Add(dispatch, *share);
  } else {
    counted_ = Buffer(list_.device(), sizeof(Groups), Memory::kReadback);
    recorder_->Add(Command::Transfer{std::get<Buffer>(dispatch.groups), counted_});
  }
}

void Submission::WriteTimestamp(std::optional<std::size_t> timing) {
  auto& pools = recorder_->query_pools;
  const std::size_t pool = stamps_.size() / kQueriesPerPool;
  const std::uint32_t query = stamps_.size() % kQueriesPerPool;
  if (pool == pools.size()) {
    pools.push_back(list_.device().context().device.createQueryPool(
        {.queryType = vk::QueryType::eTimestamp, .queryCount = kQueriesPerPool}));
  }
  if (query == 0) recorder_->commands.resetQueryPool(*pools[pool], 0, kQueriesPerPool);
  recorder_->commands.writeTimestamp(vk::PipelineStageFlagBits::eBottomOfPipe, *pools[pool], query);
  stamps_.push_back(timing);
}

void Submission::Wait() {
  const Context& context = list_.device().context();
  const std::vector<std::uint64_t> ticks = Translating("finish its work", [&] {
    // With no time limit it either succeeds or throws.
    std::ignore = context.device.waitForFences(*recorder_->fence, VK_TRUE,
                                               std::numeric_limits<std::uint64_t>::max());
    return ReadTimestamps();
  });
  for (std::size_t i = 0; i < ticks.size(); ++i) {
    const std::optional<std::size_t> timing = stamps_[i];
    if (!timing) continue;
    const std::uint64_t elapsed = (ticks[i + 1] - ticks[i]) & context.tick_mask;
    list_.AddTime(*timing, static_cast<double>(elapsed) * context.milliseconds_per_tick);
  }
}

void Submission::CopyAside() {
  TransferQueue* const queue = list_.device().context().transfer_queue.get();
  for (const Command* command : asides_) {
    const auto& transfer = std::get<Command::Transfer>(command->action);
    const auto& from = std::get<Buffer>(transfer.from);
    const auto& to = std::get<Buffer>(transfer.to);
    const auto start = std::chrono::steady_clock::now();
    Translating("finish its work", [&] {
      queue->Copy(*from.state()->buffer, *to.state()->buffer, RegionOf(from, to));
    });
    const std::chrono::duration<double, std::milli> taken =
        std::chrono::steady_clock::now() - start;
    if (command->timing) list_.AddTime(*command->timing, taken.count());
  }
}

std::vector<std::uint64_t> Submission::ReadTimestamps() const {
  std::vector<std::uint64_t> ticks;
  while (ticks.size() < stamps_.size()) {
    const auto count = std::min<std::uint32_t>(kQueriesPerPool, stamps_.size() - ticks.size());
    const auto [result, values] =
        recorder_->query_pools[ticks.size() / kQueriesPerPool].getResults<std::uint64_t>(
            0, count, count * sizeof(std::uint64_t), sizeof(std::uint64_t),
            vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait);
    ticks.insert(ticks.end(), values.begin(), values.end());
  }
  return ticks;
}

}  // namespace throng::gpu
