#include "server/render/painter.h"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

namespace throng::engine {
namespace {

// Whether a parameter acts only on light that has been gathered.
bool OnlyDevelops(std::string_view name, const Darkroom& darkroom) {
  if (name.starts_with("ramp_")) return darkroom.colours_by_level();
  // A model's drawing may leave out its own curve for the darkroom's.
  if (name == "tone_curve") return darkroom.drawn_share() == 0;
  return name == "brightness" || name == "contrast" || name == "glow" || name == "glow_radius" ||
         name == "vignette" || name == "paper" || name == "shutter";
}

bool GathersAlike(const Darkroom& a, const Darkroom& b) {
  return a.shutter > 1 && b.shutter > 1 && a.agents_as_light() == b.agents_as_light() &&
         a.rough == b.rough && a.on_paper == b.on_paper &&
         a.colours_by_level() == b.colours_by_level();
}

}  // namespace

Shot Painter::ShotOf(const Simulation& simulation, const v1::View& view, PixelFormat format) const {
  const Program& program = *simulation.program();
  Shot shot(simulation, view, program.DarkroomOf(simulation.sizes().parameters), kLargestLiveSide);
  shot.format = format;
  // In a longer afterglow, the share of one frame would be lost in rounding.
  shot.darkroom.rough =
      shot.darkroom.shutter > 1 && shot.darkroom.shutter <= 100 && !shot.darkroom.grades();
  // It is drawn in one piece.
  const auto too_large = [&] {
    const auto [width, height] = shot.sizes().whole;
    return std::uint64_t{width} * height > kTileSamples ||
           std::max(width, height) > kLargestLiveSide;
  };
  while (shot.darkroom.supersampling > 1 && too_large()) --shot.darkroom.supersampling;
  // A view outlives its target: somebody else may remove that at any time.
  shot.target_may_be_gone =
      latest_ && latest_->shot.view.camera().follow() == shot.view.camera().follow();
  return shot;
}

void Painter::Check(const Simulation& simulation, const v1::View& view, PixelFormat format) const {
  plate_.Check(simulation, ShotOf(simulation, view, format));
}

Picture Painter::Aim(const Simulation& simulation, const v1::View& view,
                     gpu::CommandList& commands) const {
  const Darkroom darkroom = simulation.program()->DarkroomOf(simulation.sizes().parameters);
  return Plate::Aim(simulation, Shot(simulation, view, darkroom, kLargestStillSide), commands);
}

// While the simulation plays, the light of an earlier look fades like any other.
bool Painter::LightHolds(const Simulation& simulation, const v1::View& view,
                         const Shot& shot) const {
  if (!GathersAlike(latest_->shot.darkroom, shot.darkroom) ||
      latest_->shot.sizes().whole != shot.sizes().whole ||
      latest_->view.camera().SerializeAsString() != view.camera().SerializeAsString()) {
    return false;
  }
  if (simulation.step() != latest_->step) return true;
  const auto only_develops = [&](const std::string& name) {
    return simulation.program()->definition.engine_parameters.contains(name) &&
           OnlyDevelops(name, shot.darkroom);
  };
  return simulation.workload() == latest_->workload &&
         std::ranges::all_of(simulation.sizes().parameters.NamesThatDiffer(latest_->parameters),
                             only_develops);
}

Picture Painter::Draw(const Simulation& simulation, const v1::View& view, PixelFormat format,
                      gpu::CommandList& commands) {
  const Shot shot = ShotOf(simulation, view, format);
  plate_.Check(simulation, shot);
  const bool goes_on = latest_ && latest_->program == simulation.program() &&
                       latest_->run == simulation.run() && latest_->step <= simulation.step();
  const bool light_holds = goes_on && LightHolds(simulation, view, shot);
  const std::uint64_t steps = light_holds ? simulation.step() - latest_->step : 0;

  // New images are of no use unless the list that readies them runs.
  Plate plate = std::exchange(plate_, {});
  latest_.reset();
  if (!goes_on) plate.ForgetAgents();
  if (!light_holds) plate.ForgetLight();
  if (!light_holds || steps > 0) {
    // The light's mean age is half the shutter, as in a still.
    const double keep =
        std::exp(-2 * static_cast<double>(steps) / std::max(shot.darkroom.shutter, 1U));
    plate.Gather(simulation, shot, keep, commands);
  }
  Picture picture = plate.Develop(simulation, shot, commands);
  plate_ = std::move(plate);
  latest_ = {simulation.program(),
             simulation.sizes().parameters,
             simulation.run(),
             simulation.step(),
             simulation.workload(),
             view,
             shot};
  return picture;
}

}  // namespace throng::engine
