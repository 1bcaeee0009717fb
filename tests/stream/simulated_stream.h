#pragma once

#include <deque>
#include <functional>
#include <map>
#include <random>
#include <vector>

#include "server/stream/frame_pacer.h"

namespace throng::test {

// All that surrounds a pacer. A test may change it between runs.
struct Conditions {
  double megabits = 10'000;
  double round_trip = 0.001;
  // Each frame is held up by a random time up to this.
  double jitter = 0;
  // Of a WebP frame at quality 80 and full scale.
  double frame_bytes = 30'000;
  double steps_per_second = 60;
  double draw_time = 0.01;
  // Of WebP at full scale. H.264 takes 0.4 of them.
  double encode_time = 0.008;
  double decode_time = 0.004;
  double show_time = 0;
  bool client_reports = true;
  bool encoding_is_shared = false;
};

struct Shown {
  // In seconds. The age counts from the start of drawing.
  double time = 0;
  double age = 0;
  v1::StreamSettings settings;
  v1::Link link;
};

// The frames that were shown during one run.
struct Viewing {
  double FrameRate() const { return static_cast<double>(frames.size()) / duration; }
  // For a part from 0 to 1.
  double Age(double part) const;
  // Of the frames for which it holds, from 0 to 1.
  double Share(const std::function<bool(const Shown&)>& holds) const;
  int ScaleChanges() const;
  const Shown& last() const { return frames.back(); }

  double duration = 0;
  double megabits = 0;
  std::vector<Shown> frames;
};

// A server, a link with an endless queue and a client, on a simulated clock. Its frame sizes follow
// other laws than those the pacer assumes, and vary at random.
class SimulatedStream {
 public:
  SimulatedStream(const v1::View& view, const Conditions& initial);

  Viewing Run(double seconds);
  // The link carries nothing for this long.
  void Stall(double seconds) { link_free_ = std::max(link_free_, now_) + seconds; }

  Conditions conditions;

 private:
  struct Frame {
    double started = 0;
    std::uint64_t sequence = 0;
    stream::FrameCost cost;
  };

  Clock::time_point Now() const { return After(Clock::time_point(), Seconds(now_ + 1)); }
  double Uniform() { return static_cast<double>(random_()) / std::mt19937::max(); }
  void At(double time, std::function<void()> event) { events_.emplace(time, std::move(event)); }
  void StartIfReady();
  void TransmitIfFree();
  void Receive(const Frame& frame);

  stream::FramePacer pacer_;
  std::mt19937 random_{1};
  std::multimap<double, std::function<void()>> events_;
  double now_ = 0;
  double step_drawn_ = -1;
  double h264_scale_ = 0;
  double device_free_ = 0;
  double encoder_free_ = 0;
  double link_free_ = 0;
  double last_arrival_ = 0;
  double last_ack_ = 0;
  double client_free_ = 0;
  std::deque<Frame> queue_;
  Viewing viewing_;
};

}  // namespace throng::test
