#pragma once

#include <cstddef>
#include <deque>
#include <optional>

#include "server/base/workers.h"

namespace throng::stream {

// Frames that have reached the client.
struct Delivery {
  Seconds transit() const { return confirmed - sent; }

  // Of the last of them.
  Clock::time_point sent;
  // When its ack would have come, had the client sent one on arrival.
  Clock::time_point confirmed;
  // Since the delivery before.
  std::size_t bytes = 0;
};

// Tells a long link from a full one. On a long link every frame takes as long as the quickest. On a
// full one each takes longer than the last, and they arrive at the link's capacity.
class LinkMeter {
 public:
  // `spacing` is the usual time between frames. Returns true if the link has just been found full.
  bool Add(const Delivery& delivery, Seconds spacing);

  // The least transit of the last few seconds.
  Seconds round_trip() const { return round_trip_; }
  // The mean of recent transits.
  Seconds transit() const { return transit_; }
  // How much longer than the round trip a frame may take without counting as late.
  Seconds Tolerance(Seconds spacing) const;
  // Whether the latest frame was.
  bool late() const { return !queued_.empty(); }

  // Rates are in bytes per second. This is what the link carried when it was last full.
  std::optional<double> capacity() const { return capacity_; }
  // What may be sent: at first less than the capacity, so that the queue drains, and then ever more
  // until the link is full again. Nothing if there is no known limit.
  std::optional<double> Allowance() const;
  // For when the allowance has outgrown any need.
  void ForgetCapacity() { capacity_.reset(); }
  // A rate that the link is known to manage. 0 before the first delivery.
  double ProvenRate() const;

 private:
  bool MeasureQueue(const Delivery& delivery);

  std::deque<Delivery> recent_;
  // The present run of late frames, from the quickest of them.
  std::deque<Delivery> queued_;
  Seconds round_trip_{};
  Seconds transit_{};
  // The mean fall in transit from one frame to the next. A growing queue adds nothing to it.
  Seconds jitter_{};
  std::optional<double> capacity_;
  // How long frames have flowed freely since the link was last full.
  Seconds calm_{};
};

}  // namespace throng::stream
