#include "server/rpc/image_call.h"

#include <algorithm>

namespace throng::rpc {
namespace {

// What callers who may only watch can make the server spend: copies of simulations for all of them
// together, steps for one picture, and the side of a picture that must be held whole.
constexpr std::uint64_t kMostWatchersCopies = 8;
constexpr std::uint64_t kMostWatchersSteps = 100'000;
constexpr std::uint32_t kLargestWatchersWebp = 8192;

constexpr std::uint32_t kLongestShutterAsked = 100'000;
constexpr double kMostDpi = 100'000;
constexpr std::uint32_t kLargestWebp = 16'383;

void CheckRequest(const v1::RenderImageRequest& request, Rights rights) {
  if (!v1::ImageFormat_IsValid(request.format())) {
    throw Invalid("format must be PNG, PNG_16, WEBP, RGBA, RGBA_16 or SVG, not {}",
                  static_cast<int>(request.format()));
  }
  if (request.shutter() > kLongestShutterAsked) {
    throw Invalid("shutter must be from 0 to {}, not {}", kLongestShutterAsked, request.shutter());
  }
  if (request.dpi() != 0 && !(request.dpi() >= 1 && request.dpi() <= kMostDpi)) {
    throw Invalid("dpi must be from 1 to {}, not {}", kMostDpi, request.dpi());
  }
  if (request.format() != v1::IMAGE_FORMAT_WEBP) return;
  const v1::View& view = request.view();
  const std::uint32_t side = std::max(view.width(), view.height());
  if (side > kLargestWebp) {
    throw Invalid("a WebP file can have at most {} pixels a side, not {}x{}; use PNG", kLargestWebp,
                  view.width(), view.height());
  }
  if (side > kLargestWatchersWebp && rights != Rights::kChange) {
    throw Error(
        Error::Code::kTooLarge,
        "a watch-only token may ask for a WebP file of {} pixels a side, not {}x{}; use PNG",
        kLargestWatchersWebp, view.width(), view.height());
  }
}

}  // namespace

void ImageCall::Start() {
  backend_.scheduler.With(request_.name(), EndOnFailure(),
                          [self = Self<ImageCall>()](auto& runner) { self->Open(runner); });
}

void ImageCall::Open(engine::Runner& runner) {
  CheckRequest(request_, rights_);
  const v1::View view = Plan(runner);
  if (request_.check_only()) return End(grpc::Status::OK);
  header_.set_step(runner.simulation().step());
  header_.set_width(view.width());
  header_.set_height(view.height());
  runner.BakeTextures();
  runner.lane().Submit([&](engine::Batch& batch) {
    const engine::KernelFault fault = runner.simulation().ReadFault(batch.commands());
    Take(runner, batch.commands());
    batch.CancelWhen([self = Self<ImageCall>()] { return self->ended(); });
    batch.IfDropped(EndOnFailure());
    batch.Then(UnlessEnded([this, fault] {
      fault.Raise();
      OnTaken();
    }));
  });
}

void ImageCall::PrepareRerun(const engine::Runner& runner, std::uint64_t steps_back,
                             std::uint64_t rounds, gpu::CommandList& commands) {
  rerun_.emplace(runner.Revisit(steps_back, commands));
  if (rights_ != Rights::kChange) LimitWatcher(rerun_->StepsFor(rounds));
}

void ImageCall::LimitWatcher(std::uint64_t steps) {
  if (steps > kMostWatchersSteps) {
    throw Error(Error::Code::kTooLarge,
                "this picture needs {} steps to be done again, and a watch-only token may ask for "
                "{}; use a shorter shutter, or ask again once the simulation has stepped on",
                steps, kMostWatchersSteps);
  }
  if (watchers_copy_.held() == 0 && !watchers_copy_.Grow(1, kMostWatchersCopies)) {
    throw Error(Error::Code::kTooLarge,
                "this server is making {} exposures or posters for watch-only tokens, which is its "
                "limit; try again soon",
                kMostWatchersCopies);
  }
}

std::function<void()> ImageCall::UnlessEnded(std::function<void()> work) {
  return [self = Self<ImageCall>(), work = std::move(work)] {
    if (!self->ended()) Attempt(self->EndOnFailure(), work);
  };
}

void ImageCall::OnGpuThread(std::function<void()> work) {
  backend_.scheduler.Post(EndOnFailure(), UnlessEnded(std::move(work)));
}

void ImageCall::InBulk(std::function<void()> work) {
  backend_.bulk.Post(UnlessEnded(std::move(work)));
}

void ImageCall::ContinueRerun(const engine::Rerun::Visit& visit, std::function<void(bool)> then) {
  const auto self = Self<ImageCall>();
  const auto succeed = [self, then = std::move(then)](bool arrived) {
    if (!self->ended()) then(arrived);
  };
  rerun_->Continue(visit, [self] { return self->ended(); }, {succeed, EndOnFailure()});
}

}  // namespace throng::rpc
