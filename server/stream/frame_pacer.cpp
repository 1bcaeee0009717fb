#include "server/stream/frame_pacer.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace throng::stream {
namespace {

// One frame is drawn while another is encoded. More would only wait for the encoder.
constexpr std::size_t kMostUnsent = 2;
constexpr std::size_t kWidestWindow = 64;
// It bounds the memory that a stalled client holds.
constexpr std::size_t kMostBytesInFlight = 8 << 20;
// The window leaves room for a queue that is just long enough to be noticed.
constexpr Seconds kQueueRoom{0.01};
// A slow picture may spend more on each frame, but not so much that the frame comes late.
constexpr Seconds kLongestIdle{0.06};
// A client that holds frames longer than this has a queue, which a wider window would only feed.
constexpr Seconds kLongestHold{0.05};
constexpr Seconds kLeastTransit{0.0001};
// In bytes per second. A few small frames prove little about a link.
constexpr double kAssumedRate = 125'000;

void Blend(Seconds& mean, Seconds sample) { mean += (sample - mean) / 8; }

}  // namespace

void FramePacer::SetView(const v1::View& view, Clock::time_point now) {
  const bool blocked = Blocked();
  selector_.SetView(view);
  pinned_window_ = view.pins().window();
  Retune();
  if (blocked) unblocked_ = now;
  // A faster rate does not wait out the old interval.
  next_start_ = std::min(next_start_, After(now, Interval()));
}

std::optional<Clock::time_point> FramePacer::NextStart() const {
  if (Blocked()) return std::nullopt;
  if (!link_.capacity()) return next_start_;
  // Frames differ in size, so the link may be one interval behind.
  const Seconds unsent = static_cast<double>(starts_.size()) * TimeOnLink();
  return std::max(next_start_, After(link_free_, unsent - server_time_ - Interval()));
}

void FramePacer::Started(Clock::time_point now) {
  const Seconds idle = now - std::max(NextStart().value_or(now), unblocked_);
  if (sequence_ > 0) Blend(idle_, std::clamp(idle, Seconds(0), kLongestIdle));
  // A frame that is a little late does not delay the rest, or steps at the same rate would beat
  // against the frames.
  next_start_ = std::max(After(next_start_, Interval()), After(now, Interval() / 2));
  starts_.push_back(now);
}

std::uint64_t FramePacer::Sent(const FrameCost& cost, Clock::time_point now) {
  if (Blocked()) unblocked_ = now;
  const Seconds server_time = now - starts_.front();
  if (sequence_ == 0) server_time_ = server_time;
  Blend(server_time_, server_time);
  starts_.pop_front();
  flights_.push_back({++sequence_, now, cost});
  if (const std::optional<double> allowance = link_.Allowance()) {
    link_free_ =
        After(std::max(link_free_, now), Seconds(static_cast<double>(cost.bytes) / *allowance));
  }
  selector_.Encoded(cost);
  Retune();
  return sequence_;
}

void FramePacer::Acknowledged(const Ack& ack, Clock::time_point now) {
  if (flights_.empty() || flights_.front().sequence > ack.sequence) return;
  if (Blocked()) unblocked_ = now;
  Flight newest;
  std::size_t bytes = 0;
  int frames = 0;
  for (; !flights_.empty() && flights_.front().sequence <= ack.sequence; flights_.pop_front()) {
    newest = std::move(flights_.front());
    bytes += newest.cost.bytes;
    ++frames;
  }
  const Clock::time_point previous_ack = std::exchange(last_ack_, now);
  if (newest.sequence != ack.sequence) return;

  // What a client says is only believed as far as it is possible. NaN counts as 0.
  const Seconds most = now - newest.sent;
  const auto believed = [&](Seconds time) {
    return time.count() > 0 ? std::min(time, most) : Seconds(0);
  };
  const Seconds held = believed(ack.held);
  client_reports_ = held.count() > 0;
  Blend(client_time_, std::min<Seconds>(held, now - previous_ack) / frames);
  hold_ = std::min({held, hold_ + (held - hold_) / 16, kLongestHold});
  if (ack.decode_time.count() > 0)
    selector_.Decoded(newest.cost.settings, believed(ack.decode_time));
  Measure(newest, bytes, held, now);
}

void FramePacer::Measure(const Flight& flight, std::size_t bytes, Seconds held,
                         Clock::time_point now) {
  const Clock::time_point confirmed =
      std::max(After(now, -held), After(flight.sent, kLeastTransit));
  if (link_.Add({flight.sent, confirmed, bytes}, Spacing())) {
    const Seconds backlog(static_cast<double>(BytesInFlight()) / link_.capacity().value_or(1));
    link_free_ = After(confirmed, backlog - link_.round_trip());
    Retune();
  } else if (link_.Allowance() > 2 * selector_.Demand()) {
    link_.ForgetCapacity();
  }
  if (flight.sequence > 1 && !link_.late())
    earned_window_ = std::min(earned_window_ + 1, kWidestWindow);
}

void FramePacer::Retune() {
  selector_.Retune(client_reports_ ? link_.Allowance() : std::nullopt, idle_);
}

Seconds FramePacer::TimeOnLink() const {
  const std::optional<double> allowance = link_.Allowance();
  return Seconds(allowance ? selector_.ExpectedBytes() / *allowance : 0);
}

Seconds FramePacer::Spacing() const { return std::max(Interval() + idle_, TimeOnLink()); }

// Just wide enough for the frames that are under way when none is queued:
//   window = (time at the server + round trip + time at the client + tolerated queue) / spacing
std::size_t FramePacer::Window() const {
  if (pinned_window_ > 0) return pinned_window_;
  const Seconds away = server_time_ + link_.round_trip();
  const Seconds spacing = std::max(Interval(), TimeOnLink());
  const double frames =
      client_time_ > spacing
          ? 2 + std::floor(away / client_time_)
          : std::ceil((away + hold_ + link_.Tolerance(spacing) + kQueueRoom) / spacing);
  return static_cast<std::size_t>(std::clamp(frames, 2.0, static_cast<double>(earned_window_)));
}

std::size_t FramePacer::BytesInFlight() const {
  std::size_t bytes = 0;
  for (const Flight& flight : flights_) bytes += flight.cost.bytes;
  return bytes;
}

bool FramePacer::Blocked() const {
  const std::size_t frames = starts_.size() + flights_.size();
  return frames > 0 && (starts_.size() >= kMostUnsent || frames >= Window() ||
                        BytesInFlight() >= kMostBytesInFlight);
}

Seconds FramePacer::TimeToSend(std::size_t bytes) const {
  const double proven = link_.ProvenRate();
  return Seconds(static_cast<double>(bytes) /
                 (link_.capacity() ? proven : std::max(proven, kAssumedRate)));
}

v1::StreamSettings FramePacer::Settings() const {
  v1::StreamSettings settings = selector_.settings();
  settings.set_window(Window());
  return settings;
}

v1::Link FramePacer::Link() const {
  v1::Link link;
  link.set_round_trip_milliseconds(1000 * link_.round_trip().count());
  link.set_capacity_bits_per_second(8 * link_.capacity().value_or(0));
  link.set_limit(selector_.limit());
  if (link.limit() == v1::Link::LIMIT_UNSPECIFIED) {
    if (TimeOnLink() > Interval() + idle_) link.set_limit(v1::Link::LIMIT_NETWORK);
    if (client_time_ > Interval() + idle_) link.set_limit(v1::Link::LIMIT_CLIENT);
  }
  return link;
}

}  // namespace throng::stream
