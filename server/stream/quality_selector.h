#pragma once

#include <cstddef>
#include <optional>

#include "server/base/workers.h"
#include "throng/v1/view.pb.h"

namespace throng::stream {

// Throws Error unless the view's codecs and pins are valid.
void CheckStreamSettings(const v1::View& view);

// What a frame cost to make.
struct FrameCost {
  v1::StreamSettings settings;
  std::size_t bytes = 0;
  Seconds encode_time{};
  // An H.264 frame that builds on no other, and so is several times the usual size.
  bool key = false;
  // Whether other views had the same encoding.
  bool shared = false;
};

// Chooses the codec, quality, scale and frame rate that fit a budget of bytes, and the speed of
// the encoder and decoder. It predicts from the latest frames, so its model need only be rough.
class QualitySelector {
 public:
  // The view's size must be resolved.
  void SetView(const v1::View& view);
  void Encoded(const FrameCost& cost);
  void Decoded(const v1::StreamSettings& settings, Seconds time);

  // `allowance` is in bytes per second, if there is a limit. `idle` is how long a frame that may
  // start usually waits for the picture to change.
  void Retune(std::optional<double> allowance, Seconds idle);

  // All but the window.
  const v1::StreamSettings& settings() const { return settings_; }
  v1::Link::Limit limit() const { return limit_; }
  double ExpectedBytes() const { return Bytes(quantiser_, settings_.scale()); }
  // Bytes per second with nothing given up for the link.
  double Demand() const { return Bytes(finest_, Scale(slow_notch_)) * top_rate_; }

 private:
  // The time that a coder takes for the view's full size, smoothed so that no single frame counts.
  class CoderSpeed {
   public:
    void Add(Seconds time, double scale);
    // 0 until there have been enough frames.
    Seconds At(double scale) const;

   private:
    Seconds time_{};
    int frames_ = 0;
  };

  struct Fit {
    double frame_rate;
    double quantiser;
  };

  double Scale(std::size_t notch) const;
  double Bytes(double quantiser, double scale) const;
  Seconds CoderTime(double scale) const;
  void UseCodec(v1::Codec codec);
  void FitCoders(Seconds idle);
  Fit FitAt(std::size_t notch, double allowance, Seconds idle) const;
  Fit FitLink(double allowance, Seconds idle);

  v1::StreamSettings pins_;
  bool may_use_h264_ = false;
  bool may_shrink_ = false;
  double pixels_ = 0;
  double top_rate_ = 1;
  std::uint32_t top_quality_ = 0;
  int finest_ = 0;

  // Bytes per pixel at the default quality and full scale, in the present codec.
  double complexity_ = 0;
  CoderSpeed encoder_;
  CoderSpeed decoder_;
  bool shared_ = false;

  // Indices into the scales: for a slow coder, and for a thin link.
  std::size_t slow_notch_ = 0;
  std::size_t thin_notch_ = 0;
  int quantiser_ = 0;
  v1::StreamSettings settings_;
  v1::Link::Limit limit_ = v1::Link::LIMIT_UNSPECIFIED;
};

}  // namespace throng::stream
