#include "server/stream/stage.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "server/base/counters.h"

namespace throng::stream {
namespace {

v1::View FramingOf(const v1::View& view) {
  v1::View framing;
  framing.set_width(view.width());
  framing.set_height(view.height());
  if (view.has_camera()) *framing.mutable_camera() = view.camera();
  return framing;
}

bool IsRunning(const engine::Runner& runner) {
  const v1::Simulation::State state = runner.Describe().state();
  return state == v1::Simulation::STATE_PLAYING || state == v1::Simulation::STATE_STEPPING;
}

bool SamePixels(const engine::Picture& a, const engine::Picture& b) {
  return a.pixels.size() == b.pixels.size() &&
         std::memcmp(a.pixels.contents().data(), b.pixels.contents().data(), a.pixels.size()) == 0;
}

}  // namespace

Stage::Stage(engine::Runner& runner, const v1::View& view)
    : runner_(runner.weak_from_this()), view_(FramingOf(view)), running_(IsRunning(runner)) {}

bool Stage::Shows(const engine::Runner& runner, const v1::View& view) const {
  return runner_.lock().get() == &runner &&
         FramingOf(view).SerializeAsString() == view_.SerializeAsString();
}

void Stage::Check(const v1::View& view) const {
  painter_.Check(runner_.lock()->simulation(), view, engine::PixelFormat::kYuv420);
}

void Stage::Aim(const v1::View& view) {
  view_ = FramingOf(view);
  latest_.reset();
  ++version_;
}

std::shared_ptr<Drawing> Stage::Recent(std::uint64_t version, Seconds age) const {
  if (!latest_ || latest_->version <= version) return nullptr;
  const bool fresh = latest_->version == version_ || !latest_->ready.reached() ||
                     Clock::now() - latest_->started < age;
  return fresh ? latest_ : nullptr;
}

Clock::time_point Stage::NextTurn() const {
  return runner_.lock()->behind() ? steps_turn_end_ : Clock::time_point();
}

std::shared_ptr<Drawing> Stage::Draw(double frame_rate) {
  latest_ = Submit(engine::PixelFormat::kYuv420, latest_);
  latest_->frame_rate = frame_rate;
  return latest_;
}

std::shared_ptr<Drawing> Stage::DrawExact() {
  std::shared_ptr<Drawing> exact = exact_.lock();
  if (!exact || exact->version != version_) {
    exact_ = exact = Submit(engine::PixelFormat::kRgba, nullptr);
  }
  return exact;
}

std::shared_ptr<Drawing> Stage::Submit(engine::PixelFormat format,
                                       std::shared_ptr<Drawing> previous) {
  const auto runner = runner_.lock();
  auto drawing = std::make_shared<Drawing>();
  drawing->version = version_;
  drawing->started = Clock::now();
  runner->BakeTextures();
  runner->lane().Submit([&](engine::Batch& batch) {
    drawing->picture = painter_.Draw(runner->simulation(), view_, format, batch.commands());
    const auto stage = weak_from_this();
    const std::weak_ptr<Drawing> awaited = drawing;
    // While the stage lives, its next picture needs the images that this one readies.
    batch.CancelWhen([=] { return stage.expired() && awaited.expired(); });
    batch.Then([stage, awaited, previous = std::move(previous), &batch] {
      const auto self = stage.lock();
      if (self) self->steps_turn_end_ = After(Clock::now(), batch.busy());
      if (const auto done = awaited.lock()) Finish(self.get(), *done, previous.get(), batch.busy());
    });
  });
  ++counters.frames_drawn;
  return drawing;
}

void Stage::Finish(Stage* stage, Drawing& drawing, const Drawing* previous, Seconds busy) {
  const bool same = previous && SamePixels(previous->picture, drawing.picture);
  drawing.content = same ? previous->content : drawing.version;
  drawing.timing.set_draw_milliseconds(Milliseconds(busy));
  drawing.timing.set_wait_milliseconds(Milliseconds(Clock::now() - drawing.started - busy));
  if (stage) {
    drawing.timing.set_simulate_milliseconds(Milliseconds(std::exchange(stage->steps_time_, {})));
    // A frame that is not right is shown all the same, so that the view can be changed.
    if (const auto runner = stage->runner_.lock())
      runner->NoteMistake(drawing.picture.fault.reason());
  }
  drawing.ready.Reach();
}

void Stage::OnNews(News news) {
  timing_steps_ = false;
  if (news != News::kStatus) ++version_;
  if (news != News::kStepped) running_ = IsRunning(*runner_.lock());
  for (const auto& member : audience_.Live()) member->OnNews(news);
}

void Stage::OnStep(const engine::Simulation&, engine::Batch& batch) {
  if (std::exchange(timing_steps_, true)) return;
  batch.Then([self = shared_from_this(), &batch] { self->steps_time_ = batch.busy(); });
}

}  // namespace throng::stream
