#include "server/stream/frame_feed.h"

#include <utility>

#include "server/stream/encoders.h"

namespace throng::stream {
namespace {

constexpr double kDefaultFrameRate = 60;
constexpr double kLeastFrameRate = 0.01;
constexpr std::size_t kFullMessageBytes = 1 << 20;
// One frame is drawn while another is encoded. More would only wait for the pool.
constexpr std::size_t kMostEncodings = 2;

}  // namespace

FrameFeed::FrameFeed(engine::Runner& runner, Workers& pool, std::function<void(v1::Frame)> send,
                     OnFailure fail)
    : runner_(runner.weak_from_this()),
      thread_(runner.thread()),
      pool_(pool),
      send_(std::move(send)),
      fail_(std::move(fail)) {}

void FrameFeed::SetView(const v1::View& view) {
  const auto runner = runner_.lock();
  if (!runner) return;
  painter_.Check(runner->simulation(), view, engine::PixelFormat::kYuv420);
  view_ = view;
  pacer_.SetFrameRate(view.frame_rate() == 0 ? kDefaultFrameRate
                                             : std::max(view.frame_rate(), kLeastFrameRate));
  Refresh();
}

void FrameFeed::Ack(std::uint64_t sequence) {
  pacer_.Ack(sequence, Clock::now());
  DrawIfReady();
}

void FrameFeed::Refresh() {
  stale_ = true;
  DrawIfReady();
}

void FrameFeed::DrawIfReady() {
  const auto runner = runner_.lock();
  if (!runner || !stale_ || drawing_ || encodings_.size() >= kMostEncodings) return;
  std::optional<Clock::time_point> start = pacer_.NextStart();
  if (!start) return;
  if (runner->behind()) start = std::max(*start, steps_turn_end_);
  if (*start <= Clock::now()) {
    Attempt(fail_, [&] { Draw(*runner); });
  } else if (*start < alarm_) {
    alarm_ = *start;
    thread_.PostAt(alarm_, [feed = weak_from_this(), time = alarm_] {
      if (const auto self = feed.lock()) {
        if (self->alarm_ == time) self->alarm_ = Clock::time_point::max();
        self->DrawIfReady();
      }
    });
  }
}

void FrameFeed::Draw(engine::Runner& runner) {
  stale_ = false;
  thread_.Submit([&](engine::Batch& batch) {
    auto encoding = std::make_shared<Encoding>();
    encoding->picture =
        painter_.Draw(runner.simulation(), view_, engine::PixelFormat::kYuv420, batch.commands());
    encoding->sequence = pacer_.Start(Clock::now());
    batch.Then([self = shared_from_this(), encoding, &batch] {
      self->drawing_ = false;
      self->steps_turn_end_ = After(Clock::now(), batch.busy());
      self->Encode(encoding);
      self->DrawIfReady();
    });
  });
  drawing_ = true;
}

void FrameFeed::Encode(const std::shared_ptr<Encoding>& encoding) {
  const v1::View& view = encoding->picture.view;
  encoding->strips = PlanStrips(view.width(), view.height(), pool_.size());
  encoding->strips_left = encoding->strips.size();
  encodings_.push_back(encoding);
  for (v1::Strip& strip : encoding->strips) {
    pool_.Post([self = shared_from_this(), encoding, &strip] {
      Attempt(self->fail_, [&] { EncodeStrip(encoding->picture, strip); });
      self->thread_.Post([self, encoding] {
        --encoding->strips_left;
        self->SendFinished();
      });
    });
  }
}

void FrameFeed::SendFinished() {
  while (!encodings_.empty() && encodings_.front()->strips_left == 0) {
    Send(*encodings_.front());
    encodings_.pop_front();
  }
  DrawIfReady();
}

void FrameFeed::Send(Encoding& encoding) {
  const engine::Picture& picture = encoding.picture;
  v1::Frame header;
  header.set_sequence(encoding.sequence);
  header.set_step(picture.step);
  header.set_width(picture.view.width());
  header.set_height(picture.view.height());
  *header.mutable_camera() = picture.view.camera();
  header.set_units_per_pixel(picture.lens().units_per_pixel);
  header.mutable_right()->Assign(picture.lens().right.begin(), picture.lens().right.end());
  header.mutable_down()->Assign(picture.lens().down.begin(), picture.lens().down.end());

  v1::Frame message = header;
  std::size_t bytes = 0;
  for (v1::Strip& strip : encoding.strips) {
    if (message.ByteSizeLong() >= kFullMessageBytes) send_(std::exchange(message, header));
    bytes += strip.webp().size();
    *message.add_strips() = std::move(strip);
  }
  message.set_complete(true);
  pacer_.Encoded(encoding.sequence, bytes);
  send_(std::move(message));
}

}  // namespace throng::stream
