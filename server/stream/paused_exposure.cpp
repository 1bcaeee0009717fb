#include "server/stream/paused_exposure.h"

#include <cstdint>
#include <optional>

#include "server/render/exposure.h"

namespace throng::stream {
namespace {

constexpr std::uint64_t kMostStepsRedone = 100'000;

// Its batches keep it alive.
struct PausedExposure : std::enable_shared_from_this<PausedExposure> {
  PausedExposure(const engine::Simulation& simulation, const v1::View& view,
                 const std::shared_ptr<SharedPicture>& target)
      : exposure(simulation, view, {}), picture(target) {}

  void Continue() {
    const auto target = picture.lock();
    if (!target || !rerun) return;
    const auto visit = [&](const engine::Simulation& simulation, gpu::CommandList& commands) {
      exposure.Gather(simulation, commands);
      if (simulation.step() == target->image.step) {
        target->image = exposure.Develop(simulation, commands);
      }
    };
    const auto go_on = [self = shared_from_this()](bool developed) {
      if (!developed) return self->Continue();
      if (const auto done = self->picture.lock()) done->ready.Reach();
    };
    rerun->Continue(visit, [awaited = picture] { return awaited.expired(); },
                    {go_on, [](const std::exception&) {}});
  }

  engine::Exposure exposure;
  std::weak_ptr<SharedPicture> picture;
  std::optional<engine::Rerun> rerun;
};

}  // namespace

bool ExposePaused(engine::Runner& runner, const v1::View& view,
                  const std::shared_ptr<SharedPicture>& picture) {
  const engine::Simulation& simulation = runner.simulation();
  const std::uint64_t steps_back =
      simulation.program()->DarkroomOf(simulation.sizes().parameters).steps_back();
  if (steps_back == 0) return false;
  std::shared_ptr<PausedExposure> job;
  try {
    job = std::make_shared<PausedExposure>(simulation, view, picture);
  } catch (const Error&) {
    return false;
  }
  if (job->exposure.tiles().size() > 1) return false;
  job->exposure.Begin(job->exposure.tiles().front());
  picture->image.view = job->exposure.view();
  picture->image.step = simulation.step();
  runner.lane().Submit([&](engine::Batch& batch) {
    job->rerun = runner.Revisit(steps_back, batch.commands());
    if (job->rerun->StepsFor(1) > kMostStepsRedone) job->rerun.reset();
    batch.Then([job] { Attempt([](const std::exception&) {}, [&] { job->Continue(); }); });
  });
  return job->rerun.has_value();
}

}  // namespace throng::stream
