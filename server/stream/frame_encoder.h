#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <vector>

#include "server/base/workers.h"
#include "server/codecs/h264_encoder.h"
#include "server/render/painter.h"
#include "server/runtime/gpu_thread.h"
#include "server/stream/one_time_event.h"
#include "throng/v1/view.pb.h"

namespace throng::stream {

// A picture that is being compressed. Until it is done, only `done` and `takers` may be touched.
struct Encoding {
  std::size_t bytes() const;

  OneTimeEvent done;
  // How many views send it.
  int takers = 0;

  std::exception_ptr failure;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::vector<v1::Strip> strips;
  H264Encoder::AccessUnit h264;
  Seconds time{};
};

// Starts encodings on a pool, and finishes them on the GPU thread. Use it on that thread.
class FrameEncoder {
 public:
  FrameEncoder(Workers& pool, engine::GpuThread& thread) : pool_(pool), thread_(thread) {}

  // These two take a picture in PixelFormat::kYuv420, and use the quality and scale.
  std::shared_ptr<Encoding> Webp(const engine::Picture& picture,
                                 const v1::StreamSettings& settings) const;
  // That H.264 encoder's last encoding must be done.
  std::shared_ptr<Encoding> H264(const engine::Picture& picture, const v1::StreamSettings& settings,
                                 std::shared_ptr<H264Encoder> encoder) const;
  // One strip of a picture in PixelFormat::kRgba.
  std::shared_ptr<Encoding> Lossless(const engine::Picture& picture, v1::Strip strip) const;

 private:
  Workers& pool_;
  engine::GpuThread& thread_;
};

}  // namespace throng::stream
