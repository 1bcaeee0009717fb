#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>

#include "server/base/workers.h"
#include "server/stream/link_meter.h"
#include "server/stream/quality_selector.h"
#include "throng/v1/view.pb.h"

namespace throng::stream {

// The client has shown a frame, and is done with all before it.
struct Ack {
  std::uint64_t sequence = 0;
  // Since the frame arrived. This and the next are 0 if the client does not say.
  Seconds held{};
  Seconds decode_time{};
};

// Decides when a view starts its next frame, and with what settings. A finished write only means
// that gRPC has buffered a frame, so acks are the one sign of what the link and the client can
// take. It has no clock, thread or socket of its own.
class FramePacer {
 public:
  // The view's size must be resolved.
  void SetView(const v1::View& view, Clock::time_point now);

  // When the next frame may start. Nothing if one must first be sent or acknowledged.
  std::optional<Clock::time_point> NextStart() const;
  // A frame is being drawn. Either Sent or Skipped must follow, for each in order.
  void Started(Clock::time_point now);
  // Puts the frames to come in step with those of another view, whose picture was started then.
  void Align(Clock::time_point started) { next_start_ = After(started, Interval()); }
  // The newest frame that was started is not worth sending.
  void Skipped() { starts_.pop_back(); }
  // Returns its sequence number.
  std::uint64_t Sent(const FrameCost& cost, Clock::time_point now);
  void Acknowledged(const Ack& ack, Clock::time_point now);

  // A lossless frame goes out piece by piece, at a rate that builds no queue. So it takes no place
  // in the window, and says nothing about the link.
  std::uint64_t NumberLosslessFrame() { return ++sequence_; }
  Seconds TimeToSend(std::size_t bytes) const;

  v1::StreamSettings Settings() const;
  v1::Link Link() const;
  // From sending to arrival, for recent frames.
  Seconds NetworkTime() const { return link_.transit() - link_.round_trip() / 2; }

 private:
  struct Flight {
    std::uint64_t sequence = 0;
    Clock::time_point sent;
    FrameCost cost;
  };

  Seconds Interval() const { return Seconds(1 / selector_.settings().frame_rate()); }
  Seconds Spacing() const;
  Seconds TimeOnLink() const;
  std::size_t Window() const;
  std::size_t BytesInFlight() const;
  bool Blocked() const;
  void Measure(const Flight& flight, std::size_t bytes, Seconds held, Clock::time_point now);
  void Retune();

  LinkMeter link_;
  QualitySelector selector_;
  std::uint32_t pinned_window_ = 0;
  // Without the client's own times, a slow client would look like a thin link.
  bool client_reports_ = false;

  std::uint64_t sequence_ = 0;
  // Of the frames that are being drawn or encoded.
  std::deque<Clock::time_point> starts_;
  std::deque<Flight> flights_;
  // The first frame may be slow on a long link or on a thin one. So the window opens by only one
  // for each later frame that is as quick.
  std::size_t earned_window_ = 2;

  // By the frame rate.
  Clock::time_point next_start_;
  // When the link will have carried all that was sent, at the allowed rate.
  Clock::time_point link_free_;
  Clock::time_point unblocked_;
  Clock::time_point last_ack_;

  // Recent means for one frame: from start to sending, at the client, and waiting for a change.
  Seconds server_time_{};
  Seconds client_time_{};
  Seconds idle_{};
  // The least that the client has lately held a frame.
  Seconds hold_{};
};

}  // namespace throng::stream
