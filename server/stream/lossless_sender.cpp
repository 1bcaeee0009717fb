#include "server/stream/lossless_sender.h"

#include <utility>

#include "server/codecs/webp.h"

namespace throng::stream {

LosslessSender::LosslessSender(std::shared_ptr<SharedPicture> drawing, Coder coder,
                               engine::GpuThread& thread, Send send)
    : drawing_(std::move(drawing)),
      coder_(coder),
      thread_(thread),
      send_(std::move(send)),
      plan_(PlanLosslessStrips(drawing_->picture.view.width(), drawing_->picture.view.height())) {}

void LosslessSender::Start() { drawing_->ready.Then(Weakly(&LosslessSender::Encode)); }

std::function<void()> LosslessSender::Weakly(void (LosslessSender::*step)()) {
  return [sender = weak_from_this(), step] {
    if (const auto self = sender.lock()) (*self.*step)();
  };
}

void LosslessSender::Encode() {
  encoding_ = drawing_->Lossless(coder_, plan_[next_]);
  encoding_->done.Then(Weakly(&LosslessSender::AwaitLink));
}

void LosslessSender::AwaitLink() { thread_.PostAt(link_free_, Weakly(&LosslessSender::Deliver)); }

void LosslessSender::Deliver() {
  // The client keeps its lossy picture.
  if (encoding_->failure) return;
  const bool last = ++next_ == plan_.size();
  link_free_ = After(Clock::now(), send_(*drawing_, *encoding_, last));
  if (!last) Encode();
}

}  // namespace throng::stream
