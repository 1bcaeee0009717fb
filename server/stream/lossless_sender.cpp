#include "server/stream/lossless_sender.h"

#include <utility>

#include "server/codecs/webp.h"
#include "server/runtime/weak.h"

namespace throng::stream {

LosslessSender::LosslessSender(std::shared_ptr<SharedPicture> picture, FrameEncoder encoder,
                               engine::GpuThread& thread, Send send)
    : picture_(std::move(picture)),
      encoder_(encoder),
      thread_(thread),
      send_(std::move(send)),
      plan_(PlanLosslessStrips(picture_->image.view.width(), picture_->image.view.height())) {}

void LosslessSender::Start() {
  picture_->ready.Then(engine::Weakly(this, &LosslessSender::Encode));
}

void LosslessSender::Encode() {
  encoding_ = picture_->Lossless(encoder_, plan_[next_]);
  encoding_->done.Then(engine::Weakly(this, &LosslessSender::AwaitLink));
}

void LosslessSender::AwaitLink() {
  thread_.PostAt(link_free_, engine::Weakly(this, &LosslessSender::Deliver));
}

void LosslessSender::Deliver() {
  // The client keeps its lossy picture.
  if (encoding_->failure) return;
  const bool last = ++next_ == plan_.size();
  link_free_ = After(Clock::now(), send_(*picture_, *encoding_, last));
  if (!last) Encode();
}

}  // namespace throng::stream
