#include "server/runtime/gpu_thread.h"

#include <algorithm>
#include <cstdlib>
#include <latch>
#include <thread>
#include <utility>

#include "server/base/counters.h"
#include "server/base/log.h"

namespace throng::engine {

namespace {

constexpr Seconds kShortSlice{0.008};
constexpr auto kRetryInterval = std::chrono::milliseconds(100);
constexpr Clock::time_point kNever = Clock::time_point::max();

}  // namespace

std::shared_ptr<Lane> GpuThread::OpenLane(std::string owner) {
  return std::make_shared<Lane>(device_, std::move(owner), [this](Lane& busy) {
    const std::shared_ptr<Lane> lane = busy.shared_from_this();
    if (std::ranges::count(lanes_, lane) == 0) lanes_.push_back(lane);
    FillDevice();
  });
}

// A second slice is queued behind a short one, so that the device never idles. Behind a long one it
// would gain little, and double the wait for every frame and reply. The exception is a slice
// that ends with a copy on the transfer queue, which would leave the rest of the device idle.
void GpuThread::FillDevice() {
  while (refused_since_.load() == kNever &&
         (slices_started_ == 0 || (slices_started_ == 1 && queue_second_))) {
    Lane* const lane = NextInTurn();
    if (!lane || lane->waiting()) return;
    floor_ = std::max(floor_, lane->Standing());
    const Turn turn = lane->TakeTurn();
    ++slices_started_;
    Start(turn);
    const bool copies_aside = turn->submission && turn->submission->copies_aside();
    queue_second_ = turn->slice.expected < kShortSlice || copies_aside;
  }
}

Lane* GpuThread::NextInTurn() {
  for (const auto& lane : std::vector(lanes_)) lane->DropCancelled();
  std::erase_if(lanes_, [](const auto& lane) { return lane->idle(); });
  for (const auto& lane : lanes_) lane->RaiseUseTo(floor_);
  const auto next = std::ranges::min_element(lanes_, {}, &Lane::Standing);
  return next == lanes_.end() ? nullptr : next->get();
}

// A slice may be the middle of a step, so want of memory must not lose it.
void GpuThread::Start(const Turn& turn) {
  try {
    turn->submission.emplace(turn->job->batch.commands(), turn->slice.pieces);
  } catch (const gpu::DeviceLost& loss) {
    ExitOnLoss(loss);
  } catch (const std::exception& refusal) {
    if (refused_since_.load() == kNever) {
      refused_since_ = Clock::now();
      log::Warning("{}; trying again", refusal.what());
    }
    thread_.PostAt(Clock::now() + kRetryInterval, [this, turn] { Start(turn); });
    return;
  }
  refused_since_ = kNever;
  waiter_.Post([this, turn = turn, submitted = Clock::now()]() mutable {
    const Seconds taken = Await(*turn, submitted);
    thread_.Post([this, turn = std::move(turn), taken] {
      // Sequels may queue more for the same lane, which should then have its say in the next turn.
      turn->lane->EndTurn(*turn, taken);
      --slices_started_;
      FillDevice();
    });
  });
}

Seconds GpuThread::Await(Lane::Turn& turn, Clock::time_point submitted) {
  waiting_since_ = Clock::now();
  SetOccupant(turn.lane->owner());
  if (turn.submission) Persist([&] { turn.submission->Wait(); });
  const Clock::time_point now = Clock::now();
  const Seconds taken = now - std::max(submitted, std::exchange(last_finish_, now));
  // By now the next slice is running.
  if (turn.submission) Persist([&] { turn.submission->CopyAside(); });
  SetOccupant({});
  waiting_since_ = kNever;
  counters.device_microseconds += static_cast<std::uint64_t>(taken.count() * 1e6);
  return taken;
}

void GpuThread::Persist(const std::function<void()>& wait) {
  while (true) {
    try {
      return wait();
    } catch (const gpu::DeviceLost& loss) {
      ExitOnLoss(loss);
    } catch (const std::exception&) {
      std::this_thread::sleep_for(kRetryInterval);
    }
  }
}

// Every simulation's state went with the device, so there is nothing left to serve.
void GpuThread::ExitOnLoss(const gpu::DeviceLost& loss) {
  log::Error("the device was lost: {}", loss.what());
  std::unique_lock lock(mutex_);
  const std::function<void()> on_lost = on_lost_;
  lock.unlock();
  on_lost();
  std::_Exit(EXIT_FAILURE);
}

void GpuThread::SetOccupant(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  occupant_ = name;
}

std::string GpuThread::occupant() const {
  const std::scoped_lock lock(mutex_);
  return occupant_;
}

void GpuThread::OnDeviceLost(std::function<void()> on_lost) {
  const std::scoped_lock lock(mutex_);
  on_lost_ = std::move(on_lost);
}

void GpuThread::Beat() {
  next_beat_ = Clock::now() + std::chrono::seconds(1);
  thread_.PostAt(next_beat_, [this] { Beat(); });
}

Seconds GpuThread::stall() const {
  const Clock::time_point now = Clock::now();
  return now - std::min({now, next_beat_.load(), waiting_since_.load(), refused_since_.load()});
}

void GpuThread::Stop() {
  if (std::exchange(stopped_, true)) return;
  thread_.Stop();
  std::latch idle(1);
  waiter_.Post([&] { idle.count_down(); });
  idle.wait();
  waiter_.Stop();
  // Batches hold their simulations, which hold their lanes.
  for (const auto& lane : std::exchange(lanes_, {})) lane->Abandon();
}

}  // namespace throng::engine
