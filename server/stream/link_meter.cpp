#include "server/stream/link_meter.h"

#include <algorithm>
#include <cmath>

namespace throng::stream {
namespace {

// A delay that outlasts this time and this many frames is not a queue of ours, since we would
// have drained it.
constexpr Seconds kMemory{4};
constexpr std::size_t kLeastRemembered = 40;
constexpr Seconds kLeastTolerance{0.02};
constexpr Seconds kMostTolerance{0.06};
constexpr double kToleratedJitters = 4;
constexpr Seconds kLargestJitter{0.05};
// The link is full if the queue grows by a little over three late frames, or by a lot over two.
constexpr Seconds kSlowGrowth{0.005};
constexpr Seconds kFastGrowth{0.08};
// The most calm that one frame adds: a little if it uses the allowance, since a few large frames
// can build a long queue, and more if the picture is too slow to use it.
constexpr Seconds kCarefulStep{0.1};
constexpr Seconds kFreeStep{0.4};
constexpr Seconds kLeastBusy{0.001};
constexpr double kLeastCapacity = 2'000;

// The allowance lingers just under the capacity, and then leaves it ever faster, as in TCP CUBIC:
// 0.8 of it at first, 1.1 after 2 s, and 14 times after 3.5 s.
//   allowance = capacity * kPlateau * exp(kBoldness * (calm - kPlateauTime)^3)
constexpr double kPlateau = 0.94;
constexpr double kBoldness = 0.17;
constexpr Seconds kPlateauTime{1};
constexpr Seconds kLongestCalm{6};

}  // namespace

bool LinkMeter::Add(const Delivery& delivery, Seconds spacing) {
  const Delivery previous = recent_.empty() ? delivery : recent_.back();
  transit_ += (delivery.transit() - transit_) / (recent_.empty() ? 1 : 4);
  const Seconds fall = previous.transit() - delivery.transit();
  jitter_ += (std::clamp(fall, Seconds(0), kLargestJitter) - jitter_) / 16;

  recent_.push_back(delivery);
  while (recent_.size() > kLeastRemembered &&
         delivery.confirmed - recent_.front().confirmed > kMemory) {
    recent_.pop_front();
  }
  round_trip_ = std::ranges::min(recent_, {}, &Delivery::transit).transit();

  if (delivery.transit() > round_trip_ + Tolerance(spacing)) {
    // The first frames are the largest, so on a thin link waiting for a third would take seconds.
    if (recent_.size() == 2 && delivery.sent < previous.confirmed) queued_ = {previous};
    return MeasureQueue(delivery);
  }
  queued_.clear();
  const Seconds gap = delivery.confirmed - previous.confirmed;
  const bool sparse =
      2 * static_cast<double>(delivery.bytes) < Allowance().value_or(0) * gap.count();
  calm_ += std::clamp(gap, Seconds(0), sparse ? kFreeStep : kCarefulStep);
  calm_ = std::min(calm_, kLongestCalm);
  return false;
}

// One late frame may be a hiccup, and equally late ones a longer route. Only growth counts.
bool LinkMeter::MeasureQueue(const Delivery& delivery) {
  if (late() && delivery.transit() <= queued_.front().transit()) queued_.clear();
  queued_.push_back(delivery);
  const Seconds growth = delivery.transit() - queued_.front().transit();
  if (growth < (queued_.size() >= 3 ? kSlowGrowth : kFastGrowth)) {
    if (delivery.confirmed - queued_.front().confirmed > kMemory) queued_.pop_front();
    return false;
  }

  // The time that the link spent on each, without any wait for it to be sent.
  double bytes = 0;
  Seconds busy{};
  for (std::size_t i = 1; i < queued_.size(); ++i) {
    bytes += static_cast<double>(queued_[i].bytes);
    busy += std::min<Seconds>(queued_[i].confirmed - queued_[i - 1].confirmed,
                              queued_[i].transit() - round_trip_);
  }
  capacity_ = std::max(bytes / std::max(busy, kLeastBusy).count(), kLeastCapacity);
  calm_ = {};
  queued_ = {delivery};
  return true;
}

// A large frame may take up to its spacing longer than a small one, and still hold up no other.
Seconds LinkMeter::Tolerance(Seconds spacing) const {
  return std::clamp(spacing, kLeastTolerance, kMostTolerance) + kToleratedJitters * jitter_;
}

std::optional<double> LinkMeter::Allowance() const {
  if (!capacity_) return std::nullopt;
  return *capacity_ * kPlateau * std::exp(kBoldness * std::pow((calm_ - kPlateauTime).count(), 3));
}

double LinkMeter::ProvenRate() const {
  if (capacity_) return *capacity_ * kPlateau;
  double rate = 0;
  for (const Delivery& delivery : recent_) {
    rate = std::max(rate, static_cast<double>(delivery.bytes) / delivery.transit().count());
  }
  if (recent_.size() < 2) return rate;
  double bytes = 0;
  for (const Delivery& delivery : recent_) bytes += static_cast<double>(delivery.bytes);
  return std::max(rate, bytes / Seconds(recent_.back().confirmed - recent_.front().sent).count());
}

}  // namespace throng::stream
