#include "server/runtime/profile.h"

#include <algorithm>
#include <utility>

namespace throng::engine {
namespace {

void AddTimings(const std::vector<gpu::Timing>& timings, double weight,
                std::vector<v1::PassTime>& passes) {
  for (const gpu::Timing& timing : timings) {
    auto pass = std::ranges::find(passes, timing.label, &v1::PassTime::name);
    if (pass == passes.end()) {
      pass = passes.emplace(pass);
      pass->set_name(timing.label);
    }
    pass->set_milliseconds(pass->milliseconds() + weight * timing.milliseconds);
    pass->set_dispatches(pass->dispatches() + weight * timing.dispatches);
  }
}

std::uint64_t LeastStepBytes(const Simulation& simulation) {
  const SizeContext sizes = simulation.sizes();
  std::uint64_t bytes = 0;
  for (const v1::Field& field : simulation.program()->description().fields()) {
    if (field.role()) continue;
    bytes += std::uint64_t{4} * model::ComponentCount(field.type()) * sizes.agents();
  }
  for (const model::StateArray& grid : simulation.program()->schema().grids) {
    if (!grid.role && sizes.parameters.IsOn(grid.when)) bytes += sizes.Of(grid).bytes();
  }
  return 2 * bytes;
}

// The first frame is not timed: it allocates, and some drivers compile a kernel on first use.
void TimeFrame(Runner& runner, const v1::View& view, const std::shared_ptr<Profile>& profile) {
  runner.BakeTextures();
  Painter painter;
  for (const bool timed : {false, true}) {
    const auto record = [&](Batch& batch) {
      profile->picture =
          painter.Draw(runner.simulation(), view, PixelFormat::kYuv420, batch.commands());
      batch.Then(
          [&batch, profile] { AddTimings(batch.commands().timings(), 1, profile->draw_passes); });
    };
    runner.lane().Submit(record, timed);
  }
}

}  // namespace

void RunProfile(Runner& runner, std::uint64_t steps, const std::optional<v1::View>& view,
                std::function<bool()> cancelled, const Reply<Profile>& reply) {
  if (steps == 0) throw Invalid("steps must be at least 1 for a profile, not 0");
  if (view) Painter().Check(runner.simulation(), *view, PixelFormat::kYuv420);
  const auto profile = std::make_shared<Profile>();
  profile->least_step_bytes = LeastStepBytes(runner.simulation());
  const double weight = 1 / static_cast<double>(steps);

  const auto after_steps = [=, self = runner.shared_from_this(),
                            start = Clock::now()](const auto&) {
    profile->wall_milliseconds = 1000 * weight * Seconds(Clock::now() - start).count();
    Attempt(reply.fail, [&] {
      if (view) TimeFrame(*self, *view, profile);
      const auto finish = [=](v1::Simulation simulation) {
        profile->simulation = std::move(simulation);
        reply.succeed(*profile);
      };
      self->Inspect({.stats = true, .hash = true}, {finish, reply.fail});
    });
  };
  runner.Step({.steps = steps,
               .reply = {after_steps, reply.fail},
               .cancelled = std::move(cancelled),
               .on_timings = [=](const auto& timings) {
                 AddTimings(timings, weight, profile->step_passes);
               }});
}

}  // namespace throng::engine
