#include "server/stream/shared_view.h"

#include <cstring>
#include <utility>

#include "server/base/counters.h"
#include "server/stream/paused_exposure.h"

namespace throng::stream {
namespace {

v1::View FramingOf(const v1::View& view) {
  v1::View framing;
  framing.set_width(view.width());
  framing.set_height(view.height());
  if (view.has_camera()) *framing.mutable_camera() = view.camera();
  return framing;
}

bool SamePixels(const engine::Picture& a, const engine::Picture& b) {
  return a.pixels.size() == b.pixels.size() &&
         std::memcmp(a.pixels.contents().data(), b.pixels.contents().data(), a.pixels.size()) == 0;
}

bool SameLegend(const engine::Picture& a, const engine::Picture& b) {
  const auto text = [](const engine::Picture& picture) {
    return picture.legend.Scale().value_or(v1::ColourScale()).SerializeAsString();
  };
  return text(a) == text(b);
}

}  // namespace

SharedView::SharedView(engine::Runner& runner, const v1::View& view)
    : runner_(runner.weak_from_this()), view_(FramingOf(view)), running_(runner.running()) {}

bool SharedView::Shows(const engine::Runner& runner, const v1::View& view) const {
  return runner_.lock().get() == &runner &&
         FramingOf(view).SerializeAsString() == view_.SerializeAsString();
}

void SharedView::Check(const v1::View& view) const {
  painter_.Check(runner_.lock()->simulation(), view, engine::PixelFormat::kYuv420);
}

void SharedView::Aim(const v1::View& view) {
  view_ = FramingOf(view);
  latest_.reset();
  ++version_;
}

std::shared_ptr<SharedPicture> SharedView::Recent(std::uint64_t version, Seconds age) const {
  if (!latest_ || latest_->version <= version) return nullptr;
  const bool fresh = latest_->version == version_ || !latest_->ready.reached() ||
                     Clock::now() - latest_->started < age;
  return fresh ? latest_ : nullptr;
}

Clock::time_point SharedView::NextTurn() const {
  return runner_.lock()->behind() ? steps_turn_end_ : Clock::time_point();
}

std::shared_ptr<SharedPicture> SharedView::Draw(double frame_rate) {
  latest_ = Submit(engine::PixelFormat::kYuv420, latest_);
  latest_->frame_rate = frame_rate;
  return latest_;
}

std::shared_ptr<SharedPicture> SharedView::DrawExact() {
  std::shared_ptr<SharedPicture> exact = exact_.lock();
  if (exact && exact->version == version_) return exact;
  exact = NewPicture();
  if (running_ || !ExposePaused(*runner_.lock(), view_, exact)) {
    exact = Submit(engine::PixelFormat::kRgba, nullptr);
  }
  exact_ = exact;
  return exact;
}

std::shared_ptr<SharedPicture> SharedView::NewPicture() const {
  auto picture = std::make_shared<SharedPicture>();
  picture->version = version_;
  picture->started = Clock::now();
  return picture;
}

std::shared_ptr<SharedPicture> SharedView::Submit(engine::PixelFormat format,
                                                  std::shared_ptr<SharedPicture> previous) {
  const auto runner = runner_.lock();
  auto picture = NewPicture();
  runner->BakeTextures();
  runner->lane().Submit([&](engine::Batch& batch) {
    picture->image = painter_.Draw(runner->simulation(), view_, format, batch.commands());
    const auto shared_view = weak_from_this();
    const std::weak_ptr<SharedPicture> awaited = picture;
    // While the view lives, its next picture needs the images that this one readies.
    batch.CancelWhen([=] { return shared_view.expired() && awaited.expired(); });
    batch.Then([shared_view, awaited, previous = std::move(previous), &batch] {
      const auto self = shared_view.lock();
      if (self) self->steps_turn_end_ = After(Clock::now(), batch.busy());
      if (const auto done = awaited.lock()) Finish(self.get(), *done, previous.get(), batch.busy());
    });
  });
  ++counters.frames_drawn;
  return picture;
}

void SharedView::Finish(SharedView* shared_view, SharedPicture& picture,
                        const SharedPicture* previous, Seconds busy) {
  const bool same = previous && SamePixels(previous->image, picture.image) &&
                    SameLegend(previous->image, picture.image);
  picture.content = same ? previous->content : picture.version;
  picture.timing.set_draw_milliseconds(Milliseconds(busy));
  picture.timing.set_wait_milliseconds(Milliseconds(Clock::now() - picture.started - busy));
  if (shared_view) {
    picture.timing.set_simulate_milliseconds(
        Milliseconds(std::exchange(shared_view->steps_time_, {})));
    // A frame that is not right is shown all the same, so that the view can be changed.
    if (const auto runner = shared_view->runner_.lock())
      runner->ShowWarning(picture.image.fault.reason());
  }
  picture.ready.Reach();
}

void SharedView::OnEvent(Event event) {
  timing_steps_ = false;
  if (event != Event::kStatusChanged) ++version_;
  if (event != Event::kStepped) running_ = runner_.lock()->running();
  for (const auto& observer : observers_.Live()) observer->OnEvent(event);
}

void SharedView::OnStep(const engine::Simulation&, engine::Batch& batch) {
  if (std::exchange(timing_steps_, true)) return;
  batch.Then([self = shared_from_this(), &batch] { self->steps_time_ = batch.busy(); });
}

}  // namespace throng::stream
