#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <utility>

#include "server/base/workers.h"
#include "server/render/painter.h"
#include "server/stream/frame_encoder.h"
#include "server/stream/one_time_event.h"
#include "throng/v1/view.pb.h"

namespace throng::stream {

// One picture, and those encodings of it that any view can use. Use it on the GPU thread.
class SharedPicture {
 public:
  // These need it to be ready.
  v1::Frame Header() const;
  std::shared_ptr<Encoding> Webp(const FrameEncoder& encoder, const v1::StreamSettings& settings);
  std::shared_ptr<Encoding> Lossless(const FrameEncoder& encoder, const v1::Strip& strip);

  engine::Picture image;
  // Of its SharedView.
  std::uint64_t version = 0;
  Clock::time_point started;
  // Of the view that asked for it.
  double frame_rate = 0;

  // The rest is set when the device has drawn it.
  OneTimeEvent ready;
  // The first version, in an unbroken run, that had these very pixels.
  std::uint64_t content = 0;
  v1::FrameTiming timing;

 private:
  // By quality and scale, and by top row.
  std::map<std::pair<std::uint32_t, double>, std::shared_ptr<Encoding>> webp_;
  std::map<std::uint32_t, std::shared_ptr<Encoding>> lossless_;
};

inline double Milliseconds(Seconds time) { return 1000 * time.count(); }

}  // namespace throng::stream
