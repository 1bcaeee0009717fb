#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "server/base/workers.h"
#include "server/runtime/gpu_thread.h"
#include "server/stream/frame_encoder.h"
#include "server/stream/shared_picture.h"

namespace throng::stream {

// Encodes and sends an exact picture one strip at a time, so that it holds up neither the encoders
// nor the link. It stops when it is dropped. Use it on the GPU thread.
class LosslessSender : public std::enable_shared_from_this<LosslessSender> {
 public:
  // Sends one strip, and returns how long the link needs for it.
  using Send = std::function<Seconds(const SharedPicture&, const Encoding&, bool last)>;

  // The picture is in PixelFormat::kRgba.
  LosslessSender(std::shared_ptr<SharedPicture> picture, FrameEncoder encoder,
                 engine::GpuThread& thread, Send send);

  void Start();

 private:
  void Encode();
  void AwaitLink();
  void Deliver();

  std::shared_ptr<SharedPicture> picture_;
  FrameEncoder encoder_;
  engine::GpuThread& thread_;
  Send send_;
  std::vector<v1::Strip> plan_;
  std::size_t next_ = 0;
  std::shared_ptr<Encoding> encoding_;
  Clock::time_point link_free_;
};

}  // namespace throng::stream
