#include "server/ensemble/plan.h"
#include "server/manifest/stats.h"

#include <algorithm>
#include <utility>

#include "server/base/error.h"
#include "server/runtime/scene_commands.h"
#include "server/simulation/overrides.h"

namespace throng::ensemble {
namespace {

// JSON clients hold whole numbers exactly up to here.
constexpr std::uint64_t kMostSteps = std::uint64_t{1} << 53;
// Even as a PNG of noise, it fits in a message.
constexpr std::uint64_t kMostPixels = 1'000'000;

}  // namespace

Plan::Plan(std::shared_ptr<const engine::Program> compiled, v1::Ensemble asked)
    : program(std::move(compiled)), settings(std::move(asked)) {
  if (settings.warmup() > kMostSteps || settings.steps() > kMostSteps) {
    throw Invalid("warmup and steps must each be from 0 to {}", kMostSteps);
  }
  v1::View& view = *settings.mutable_view();
  if (std::uint64_t{view.width()} * view.height() > kMostPixels) {
    throw Error(Error::Code::kTooLarge, "the picture of a run may have {} pixels, not {}x{}",
                kMostPixels, view.width(), view.height());
  }
  const std::uint64_t longest = std::max(view.width(), view.height());
  if (const std::uint64_t limit = program->limits.picture_side; longest > limit) {
    view.set_width(gpu::DivideUp(view.width() * limit, longest));
    view.set_height(gpu::DivideUp(view.height() * limit, longest));
  }
  const v1::Model& model = program->description();
  if (!settings.until().empty()) until.emplace(settings.until(), model);
  v1::Scene& scene = *settings.mutable_scene();
  // Each run would hold a copy.
  scene.clear_source();
  scene = engine::WithOverrides(scene, settings.overrides(), model);
  engine::CheckCommands(scene, model);
  scene_bytes = scene.SpaceUsedLong();

  for (const std::string& key : model::StatKeysOf(model)) header.add_stats(key);
  *header.mutable_params() = engine::ParametersOf(scene, model).values();
  header.set_device(program->device.info().name);
}

std::uint64_t Plan::MostUsedBytes() const {
  const std::uint64_t all = program->device.used_bytes() + program->device.free_bytes();
  const std::uint64_t limit = program->limits.gpu_memory_mib;
  return limit > 0 && limit <= all >> 20 ? limit << 20 : all;
}

bool Plan::Samples(std::uint64_t steps_done) const {
  if (steps_done == last_step()) return true;
  return settings.every() > 0 && steps_done > settings.warmup() &&
         (steps_done - settings.warmup()) % settings.every() == 0;
}

}  // namespace throng::ensemble
