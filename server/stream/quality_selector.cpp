#include "server/stream/quality_selector.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "server/base/error.h"
#include "server/codecs/h264_encoder.h"
#include "server/codecs/quantiser.h"

namespace throng::stream {
namespace {

constexpr double kDefaultFrameRate = 60;
constexpr double kLeastFrameRate = 0.01;
constexpr double kMostFrameRate = 240;
constexpr std::uint32_t kWidestPinnedWindow = 64;

constexpr std::array kScales = {1.0, 0.75, 0.5, 0.375, 0.25};
// At the least scale it is still a macroblock.
constexpr std::uint32_t kLeastSideToShrink = 64;
// A slow coder gives up frames rather than go below half size.
constexpr std::size_t kLastSlowNotch = 2;

// Up to this quantiser only quality is given up. Then the frame rate goes down to just under what
// looks smooth, and quality again.
constexpr double kFairQuantiser = 30;
constexpr double kSmoothRate = 30;
constexpr double kLeastSmoothness = 0.85;
// Then scale. A new one costs a key frame, so the way back needs over twice the bytes.
constexpr double kShrinkingQuantiser = 37;
constexpr double kGrowingQuantiser = 30;

// bytes = complexity * pixels * scale^kScalePower / 2^((quantiser - default) / halving)
constexpr double kScalePower = 1.5;
constexpr double kH264BytesPerWebpByte = 0.6;

double Halving(v1::Codec codec) { return codec == v1::CODEC_H264 ? 6.2 : 8.5; }

double RelativeBytes(v1::Codec codec, double quantiser, double scale) {
  return std::pow(scale, kScalePower) *
         std::exp2((QuantiserFor(kDefaultQuality) - quantiser) / Halving(codec));
}

bool Lists(const v1::View& view, v1::Codec codec) {
  return std::ranges::find(view.codecs(), codec) != view.codecs().end();
}

void CheckPin(const char* name, double value, double least, double most) {
  if (value != 0 && !(value >= least && value <= most)) {
    throw Invalid("pins.{} must be from {} to {}, or 0 to leave it to the server, not {}", name,
                  least, most, value);
  }
}

}  // namespace

// Unknown codecs may be listed, since a newer client may have more.
void CheckStreamSettings(const v1::View& view) {
  const v1::StreamSettings& pins = view.pins();
  if (!v1::Codec_IsValid(pins.codec())) {
    throw Invalid("pins.codec must be CODEC_WEBP or CODEC_H264, not {}",
                  static_cast<int>(pins.codec()));
  }
  CheckPin("quality", pins.quality(), 1, 100);
  CheckPin("scale", pins.scale(), kScales.back(), 1);
  CheckPin("frame_rate", pins.frame_rate(), kLeastFrameRate, kMostFrameRate);
  CheckPin("window", pins.window(), 1, kWidestPinnedWindow);
}

void QualitySelector::CoderSpeed::Add(Seconds time, double scale) {
  time /= scale * scale;
  ++frames_;
  // Threads that wait for a core only ever add time, so the quickest of the first few is a start.
  if (frames_ <= 4) {
    time_ = frames_ == 1 ? time : std::min(time_, time);
  } else {
    time_ += (std::min(time, 2 * time_) - time_) / 12;
  }
}

Seconds QualitySelector::CoderSpeed::At(double scale) const {
  return frames_ < 4 ? Seconds(0) : time_ * scale * scale;
}

void QualitySelector::SetView(const v1::View& view) {
  const bool h264_was_forced = pins_.codec() == v1::CODEC_H264;
  pins_ = view.pins();
  const bool codec_is_free = pins_.codec() == v1::CODEC_UNSPECIFIED;
  const double top_scale = pins_.scale() != 0 ? pins_.scale() : 1;
  const bool h264_fits =
      H264Encoder::Takes(ScaledSide(view.width(), top_scale), ScaledSide(view.height(), top_scale));
  may_use_h264_ = codec_is_free && h264_fits && Lists(view, v1::CODEC_H264);
  may_shrink_ = pins_.scale() == 0 && (!view.codecs().empty() || !codec_is_free) &&
                std::min(view.width(), view.height()) >= kLeastSideToShrink;

  const double rate = pins_.frame_rate() != 0 ? pins_.frame_rate() : view.frame_rate();
  top_rate_ = rate == 0 ? kDefaultFrameRate : std::max(rate, kLeastFrameRate);
  const std::uint32_t quality = pins_.quality() != 0 ? pins_.quality() : view.quality();
  top_quality_ = quality == 0 ? kDefaultQuality : quality;
  finest_ = QuantiserFor(top_quality_);

  const double pixels = 1.0 * view.width() * view.height();
  if (pixels != pixels_) encoder_ = decoder_ = {};
  pixels_ = pixels;

  const bool had_chosen_h264 = settings_.codec() == v1::CODEC_H264 && !h264_was_forced;
  const bool h264 = (pins_.codec() == v1::CODEC_H264 && h264_fits) ||
                    (may_use_h264_ && (had_chosen_h264 || !Lists(view, v1::CODEC_WEBP)));
  UseCodec(h264 ? v1::CODEC_H264 : v1::CODEC_WEBP);
}

void QualitySelector::UseCodec(v1::Codec codec) {
  if (codec == settings_.codec()) return;
  complexity_ *= codec == v1::CODEC_H264 ? kH264BytesPerWebpByte : 1 / kH264BytesPerWebpByte;
  encoder_ = decoder_ = {};
  settings_.set_codec(codec);
}

void QualitySelector::Encoded(const FrameCost& cost) {
  const v1::StreamSettings& used = cost.settings;
  if (used.codec() != settings_.codec() || cost.key) return;
  const double complexity = static_cast<double>(cost.bytes) / pixels_ /
                            RelativeBytes(used.codec(), QuantiserFor(used.quality()), used.scale());
  complexity_ += (complexity - complexity_) / (complexity_ == 0 ? 1 : 4);
  encoder_.Add(cost.encode_time, used.scale());
  shared_ = cost.shared;
}

void QualitySelector::Decoded(const v1::StreamSettings& settings, Seconds time) {
  if (settings.codec() == settings_.codec()) decoder_.Add(time, settings.scale());
}

void QualitySelector::Retune(std::optional<double> allowance, Seconds idle) {
  FitCoders(idle);
  Fit fit{top_rate_, 1.0 * finest_};
  if (allowance && complexity_ > 0) {
    fit = FitLink(*allowance, idle);
  } else {
    thin_notch_ = 0;
  }
  const double scale = Scale(std::max(slow_notch_, thin_notch_));

  // H.264 pays for a finer picture all at once, so the way up is taken a step at a time.
  const double finest_now = allowance && scale == settings_.scale() ? quantiser_ - 1 : finest_;
  const double coarsest = pins_.quality() != 0 ? finest_ : kCoarsestQuantiser;
  quantiser_ = static_cast<int>(
      std::clamp<double>(std::max(std::ceil(fit.quantiser), finest_now), finest_, coarsest));

  const Seconds coder_time = CoderTime(scale);
  const bool too_slow = coder_time.count() * fit.frame_rate > 1;
  settings_.set_quality(quantiser_ == finest_ ? top_quality_ : QualityFor(quantiser_));
  settings_.set_scale(scale);
  settings_.set_frame_rate(too_slow && pins_.frame_rate() == 0 ? 1 / coder_time.count()
                                                               : fit.frame_rate);

  if (fit.quantiser > finest_ || fit.frame_rate < top_rate_ || thin_notch_ > slow_notch_) {
    limit_ = v1::Link::LIMIT_NETWORK;
  } else if (too_slow || slow_notch_ > 0) {
    limit_ = encoder_.At(1) > decoder_.At(1) ? v1::Link::LIMIT_ENCODER : v1::Link::LIMIT_CLIENT;
  } else {
    limit_ = v1::Link::LIMIT_UNSPECIFIED;
  }
}

double QualitySelector::Scale(std::size_t notch) const {
  if (pins_.scale() != 0) return pins_.scale();
  return may_shrink_ ? kScales.at(notch) : 1;
}

double QualitySelector::Bytes(double quantiser, double scale) const {
  return complexity_ * pixels_ * RelativeBytes(settings_.codec(), quantiser, scale);
}

// Views that leave a shared encoding would only add to the encoders' work.
Seconds QualitySelector::CoderTime(double scale) const {
  return std::max(shared_ ? Seconds(0) : encoder_.At(scale), decoder_.At(scale));
}

void QualitySelector::FitCoders(Seconds idle) {
  if (may_use_h264_ && CoderTime(Scale(slow_notch_)) > Seconds(1 / top_rate_) + idle) {
    UseCodec(v1::CODEC_H264);
  }
  const Seconds smooth = Seconds(1 / std::min(top_rate_, kSmoothRate)) + idle;
  if (!may_shrink_) {
    slow_notch_ = 0;
  } else if (slow_notch_ < kLastSlowNotch && CoderTime(Scale(slow_notch_)) > 1.2 * smooth) {
    ++slow_notch_;
  } else if (slow_notch_ > 0 && CoderTime(Scale(slow_notch_ - 1)) < 0.9 * smooth) {
    --slow_notch_;
  }
}

QualitySelector::Fit QualitySelector::FitAt(std::size_t notch, double allowance,
                                            Seconds idle) const {
  const double scale = Scale(notch);
  Fit fit{top_rate_};
  if (pins_.frame_rate() == 0) {
    const double fair = pins_.quality() != 0 ? finest_ : std::max<double>(finest_, kFairQuantiser);
    const double least =
        kLeastSmoothness * std::min(top_rate_, kSmoothRate) * std::min(1.0, scale / kScales[1]);
    const double interval = Bytes(fair, scale) / allowance - idle.count();
    if (interval * top_rate_ > 1) fit.frame_rate = std::max(1 / interval, least);
  }
  const double budget = allowance * (1 / fit.frame_rate + idle.count());
  // The slack keeps rounding from costing a whole step.
  fit.quantiser =
      finest_ + Halving(settings_.codec()) * std::log2(Bytes(finest_, scale) / budget) - 0.01;
  return fit;
}

QualitySelector::Fit QualitySelector::FitLink(double allowance, Seconds idle) {
  const auto quantiser_at = [&](std::size_t notch) {
    return FitAt(notch, allowance, idle).quantiser;
  };
  // It never goes back: for the same picture WebP takes more bytes and more time.
  if (may_use_h264_ && quantiser_at(slow_notch_) > finest_) UseCodec(v1::CODEC_H264);

  const bool pinned = pins_.quality() != 0;
  const double shrinking = pinned ? finest_ + 1 : std::max<double>(finest_, kShrinkingQuantiser);
  const double growing = shrinking - (kShrinkingQuantiser - kGrowingQuantiser);
  while (thin_notch_ > 0 && (!may_shrink_ || quantiser_at(thin_notch_ - 1) < growing)) {
    --thin_notch_;
  }
  while (may_shrink_ && thin_notch_ + 1 < kScales.size() && quantiser_at(thin_notch_) > shrinking) {
    ++thin_notch_;
  }
  return FitAt(std::max(slow_notch_, thin_notch_), allowance, idle);
}

}  // namespace throng::stream
