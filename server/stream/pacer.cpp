#include "server/stream/pacer.h"

#include <algorithm>
#include <cmath>

namespace throng::stream {
namespace {

constexpr std::size_t kMostBytesInFlight = 4 << 20;

}  // namespace

void Pacer::SetFrameRate(double frames_per_second) {
  const Seconds interval(1 / frames_per_second);
  // A faster rate does not wait out the old interval.
  if (interval < interval_) next_start_ = After(next_start_, interval - interval_);
  interval_ = interval;
}

std::optional<Clock::time_point> Pacer::NextStart() const {
  std::size_t bytes = 0;
  for (const Flight& flight : flights_) bytes += flight.bytes;
  if (flights_.size() >= Window() || bytes >= kMostBytesInFlight) return std::nullopt;
  return next_start_;
}

std::uint64_t Pacer::Start(Clock::time_point now) {
  // A frame that is a little late does not delay the rest, or steps at the same rate would beat
  // against the frames.
  next_start_ = std::max(After(next_start_, interval_), After(now, interval_ / 2));
  flights_.push_back({++started_, now});
  return started_;
}

void Pacer::Encoded(std::uint64_t sequence, std::size_t bytes) {
  for (Flight& flight : flights_) {
    if (flight.sequence == sequence) flight.bytes = bytes;
  }
}

void Pacer::Ack(std::uint64_t sequence, Clock::time_point now) {
  int frames = 0;
  while (!flights_.empty() && flights_.front().sequence <= sequence && flights_.front().bytes > 0) {
    least_latency_ = std::min<Seconds>(least_latency_, now - flights_.front().started);
    flights_.pop_front();
    ++frames;
  }
  if (frames == 0) return;
  // The cap lets the average recover soon after a pause.
  const Seconds gap =
      last_ack_ ? std::min<Seconds>((now - *last_ack_) / frames, least_latency_) : least_latency_;
  ack_gap_ = last_ack_ ? ack_gap_ + (gap - ack_gap_) / 8 : gap;
  last_ack_ = now;
}

std::size_t Pacer::Window() const {
  if (!last_ack_) return 2;
  const double in_transit = least_latency_ / std::max(ack_gap_, interval_);
  return static_cast<std::size_t>(std::clamp(1 + std::round(in_transit), 2.0, 8.0));
}

}  // namespace throng::stream
