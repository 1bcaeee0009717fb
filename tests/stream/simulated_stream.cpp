#include "tests/stream/simulated_stream.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "server/codecs/quantiser.h"

namespace throng::test {
namespace {

constexpr double kTick = 0.0005;

double Effort(const v1::StreamSettings& settings) {
  return std::pow(settings.scale(), 2) * (settings.codec() == v1::CODEC_H264 ? 0.4 : 1);
}

}  // namespace

double Viewing::Age(double part) const {
  std::vector<double> ages(frames.size());
  std::ranges::transform(frames, ages.begin(), &Shown::age);
  std::ranges::sort(ages);
  return ages.at(std::lround(part * static_cast<double>(ages.size() - 1)));
}

double Viewing::Share(const std::function<bool(const Shown&)>& holds) const {
  return static_cast<double>(std::ranges::count_if(frames, holds)) /
         static_cast<double>(frames.size());
}

int Viewing::ScaleChanges() const {
  int changes = 0;
  for (std::size_t i = 1; i < frames.size(); ++i) {
    if (frames[i].settings.scale() != frames[i - 1].settings.scale()) ++changes;
  }
  return changes;
}

SimulatedStream::SimulatedStream(const v1::View& view, const Conditions& initial)
    : conditions(initial) {
  pacer_.SetView(view, Now());
}

Viewing SimulatedStream::Run(double seconds) {
  viewing_ = {.duration = seconds};
  for (long ticks = std::lround(seconds / kTick); ticks > 0; --ticks) {
    now_ += kTick;
    while (!events_.empty() && events_.begin()->first <= now_) {
      events_.extract(events_.begin()).mapped()();
    }
    StartIfReady();
    TransmitIfFree();
  }
  return viewing_;
}

void SimulatedStream::StartIfReady() {
  const double step = std::floor(now_ * conditions.steps_per_second);
  const auto start = pacer_.NextStart();
  if (step == step_drawn_ || now_ < device_free_ || !start || *start > Now()) return;
  step_drawn_ = step;

  const v1::StreamSettings settings = pacer_.Settings();
  pacer_.Started(Now());
  const bool h264 = settings.codec() == v1::CODEC_H264;
  const bool key = h264 && std::exchange(h264_scale_, settings.scale()) != settings.scale();
  const int coarseness = stream::QuantiserFor(settings.quality()) - 22;
  const double bytes =
      conditions.frame_bytes * std::pow(settings.scale(), 1.7) *
      (h264 && !key ? 0.5 * std::exp2(-coarseness / 5.5) : std::exp2(-coarseness / 9.5)) *
      (0.85 + 0.3 * Uniform());
  const double encode_time = conditions.encode_time * Effort(settings);
  device_free_ = now_ + conditions.draw_time;
  encoder_free_ = std::max(encoder_free_, device_free_) + encode_time;
  Frame frame{.started = now_,
              .cost = {settings, static_cast<std::size_t>(bytes), Seconds(encode_time), key,
                       conditions.encoding_is_shared}};
  At(encoder_free_, [this, frame]() mutable {
    frame.sequence = pacer_.Sent(frame.cost, Now());
    queue_.push_back(frame);
  });
}

void SimulatedStream::TransmitIfFree() {
  if (queue_.empty() || now_ < link_free_) return;
  const Frame frame = queue_.front();
  queue_.pop_front();
  const double megabits = 8e-6 * static_cast<double>(frame.cost.bytes);
  viewing_.megabits += megabits / viewing_.duration;
  link_free_ = now_ + megabits / conditions.megabits;
  last_arrival_ = std::max(last_arrival_,
                           link_free_ + conditions.round_trip / 2 + conditions.jitter * Uniform());
  At(last_arrival_, [this, frame] { Receive(frame); });
}

void SimulatedStream::Receive(const Frame& frame) {
  const double decode_time = conditions.decode_time * Effort(frame.cost.settings);
  client_free_ = std::max(client_free_, now_) + decode_time + conditions.show_time;
  At(client_free_, [this, frame] {
    viewing_.frames.push_back({now_, now_ - frame.started, frame.cost.settings, pacer_.Link()});
  });
  stream::Ack ack{.sequence = frame.sequence};
  if (conditions.client_reports) {
    ack.held = Seconds(client_free_ - now_);
    ack.decode_time = Seconds(decode_time);
  }
  last_ack_ = std::max(last_ack_, client_free_ + conditions.round_trip / 2);
  At(last_ack_, [this, ack] { pacer_.Acknowledged(ack, Now()); });
}

}  // namespace throng::test
