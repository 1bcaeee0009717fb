#include "server/render/plate.h"

#include <boost/container_hash/hash.hpp>
#include <cmath>
#include <tuple>

#include "server/render/colouring.h"
#include "server/render/developer.h"
#include "server/render/tracker.h"

namespace throng::engine {
namespace {

SizeContext SizesOf(const Simulation& simulation, const Shot& shot) {
  SizeContext sizes = simulation.sizes();
  sizes.picture = shot.sizes();
  return sizes;
}

// All that aiming the camera needs.
Layout CameraLayout(const Program& program, const SizeContext& sizes) {
  Layout layout = {{"camera", {BufferShape{sizeof(Lens)}}}, {"fault", KernelFault::Room()}};
  program.follow_camera.Declare(sizes, layout);
  return layout;
}

Layout LayoutOf(const Simulation& simulation, const Shot& shot) {
  const Program& program = *simulation.program();
  const SizeContext sizes = SizesOf(simulation, shot);
  Layout layout = CameraLayout(program, sizes);
  if (shot.darkroom.drawn_share() > 0) {
    layout["canvas"] = sizes.Canvas(gpu::Format::kHalf4);
    if (sizes.world.dimensions == 3) layout["depths"] = sizes.Canvas(gpu::Format::kUint);
    program.draw.Declare(sizes, layout);
  }
  Tracker(program, shot.darkroom).Declare(sizes, layout);
  Colouring(program, shot.darkroom).Declare(sizes, layout);
  Gatherer(program, shot.darkroom).Declare(sizes, layout);
  Developer(program, shot).Declare(sizes, layout);
  return layout;
}

// Stays the same until the zoom or the size is about doubled, or the camera moves a picture's
// width.
std::size_t HashOfFraming(const Lens& lens) {
  std::size_t hash = boost::hash_value(
      std::tuple(std::ilogb(lens.units_per_pixel), std::ilogb(lens.distance),
                 std::ilogb(lens.size[0]), std::ilogb(lens.size[1]), lens.corner));
  const int width = std::ilogb(1.0 * lens.units_per_pixel * lens.size[0]);
  for (const float place : lens.centre)
    boost::hash_combine(hash, std::floor(std::ldexp(place, -width)));
  return hash;
}

FollowCamera::Choice TargetOf(const Simulation& simulation, const Shot& shot) {
  return simulation.program()->follow_camera.Choose(
      shot.view.camera().follow(), simulation.sizes().parameters, shot.target_may_be_gone);
}

PassContext ContextOf(const Simulation& simulation, const Shot& shot, const Storage& storage,
                      gpu::CommandList& commands) {
  const PassContext plain = simulation.ContextFor(commands);
  const gpu::Workload workload{
      boost::hash_value(std::tuple(plain.workload.hash, simulation.look_workload(),
                                   HashOfFraming(shot.LensIn(plain.sizes.world))))};
  return {commands, SizesOf(simulation, shot), plain.state, storage, plain.constants, workload};
}

void AimCamera(const Simulation& simulation, const Shot& shot, const PassContext& context) {
  context.commands.Update(context.picture.buffer("camera"),
                          gpu::BytesOf(shot.LensIn(context.sizes.world)));
  TargetOf(simulation, shot).Aim(context);
}

Picture BlankPicture(const Simulation& simulation, const Shot& shot, const PassContext& context) {
  Picture picture{.tile = shot.tile,
                  .lens_bytes = context.commands.Read(context.picture.buffer("camera")),
                  .view = shot.view,
                  .step = simulation.step()};
  const World& world = context.sizes.world;
  if (shot.repeats) {
    picture.repeats = {world.origin[0], world.origin[1], world.size[0], world.size[1]};
  }
  return picture;
}

}  // namespace

void Plate::Check(const Simulation& simulation, const Shot& shot) const {
  TargetOf(simulation, shot);
  simulation.CheckTextures(simulation.sizes().parameters);
  storage_.CheckFits(simulation.program()->device, simulation.program()->limits,
                     LayoutOf(simulation, shot));
}

Picture Plate::Aim(const Simulation& simulation, const Shot& shot, gpu::CommandList& commands) {
  const Program& program = *simulation.program();
  Storage storage;
  storage.Fit(program.device, program.limits, CameraLayout(program, SizesOf(simulation, shot)),
              commands);
  storage.Borrow(simulation.Textures(commands));
  const PassContext context = ContextOf(simulation, shot, storage, commands);
  AimCamera(simulation, shot, context);
  return BlankPicture(simulation, shot, context);
}

void Plate::ForgetLight() {
  weight_ = 0;
  waiting_steps_ = 0;
}

PassContext Plate::Ready(const Simulation& simulation, const Shot& shot, gpu::CommandList& commands,
                         const Plate* sketch) {
  const Program& program = *simulation.program();
  storage_.Fit(program.device, program.limits, LayoutOf(simulation, shot), commands);
  storage_.Borrow(simulation.Textures(commands));
  if (sketch) storage_.Borrow(sketch->storage_);
  return ContextOf(simulation, shot, storage_, commands);
}

void Plate::Track(const Simulation& simulation, const Shot& shot, gpu::CommandList& commands) {
  const PassContext context = Ready(simulation, shot, commands, nullptr);
  AimCamera(simulation, shot, context);
  TrackAgents(simulation, shot, context);
}

void Plate::TrackAgents(const Simulation& simulation, const Shot& shot,
                        const PassContext& context) {
  const Tracker tracker(*simulation.program(), shot.darkroom);
  if (const std::uint64_t step = simulation.step(); tracked_step_ != step) {
    steps_moved_ = tracked_step_ && *tracked_step_ < step ? step - *tracked_step_ : 0;
    tracked_step_ = step;
    tracker.Advance(storage_, /*forget=*/steps_moved_ == 0, context.commands);
  }
  tracker.Record(context);
}

void Plate::Gather(const Simulation& simulation, const Shot& shot, double keep,
                   gpu::CommandList& commands, const Plate* sketch) {
  const Program& program = *simulation.program();
  const PassContext context = Ready(simulation, shot, commands, sketch);
  const Gatherer gatherer(program, shot.darkroom);
  const Lens lens = shot.LensIn(context.sizes.world);
  const Gatherer::Scale scale = gatherer.ScaleFor(context.sizes, lens);
  // A target sets the camera's scale on the device.
  const bool follows = !shot.view.camera().follow().empty();
  if (keep != 1 || follows || waiting_steps_ >= scale.most_steps || scale != waiting_scale_ ||
      lens.units_per_pixel != waiting_units_per_pixel_) {
    Settle(simulation, shot, context);
  }
  if (weight_ == 0) {
    commands.Copy(simulation.Textures(commands).buffer("fault"), storage_.buffer("fault"));
  }

  AimCamera(simulation, shot, context);
  TrackAgents(simulation, shot, context);
  const Colouring colouring(program, shot.darkroom);
  legend_ = colouring.Begin(context, steps_moved_);
  if (shot.darkroom.drawn_share() > 0) {
    if (context.sizes.world.dimensions == 3) storage_.Clear("depths", commands);
    program.draw.Record(context, RandomKeys(simulation.seed(), simulation.step()));
    colouring.Finish(context);
  }
  gatherer.Shine(context, follows ? nullptr : &lens, scale, /*first=*/waiting_steps_ == 0,
                 steps_moved_);

  weight_ = keep * weight_ + 1;
  ++waiting_steps_;
  waiting_scale_ = scale;
  waiting_units_per_pixel_ = lens.units_per_pixel;
}

void Plate::Settle(const Simulation& simulation, const Shot& shot, const PassContext& context) {
  if (waiting_steps_ > 0 && shot.darkroom.exposes()) {
    Gatherer(*simulation.program(), shot.darkroom)
        .Expose(context, waiting_scale_, waiting_steps_, waiting_steps_ / weight_);
  }
  waiting_steps_ = 0;
}

Picture Plate::Develop(const Simulation& simulation, const Shot& shot, gpu::CommandList& commands,
                       const Plate* sketch) {
  const PassContext context = Ready(simulation, shot, commands, sketch);
  Settle(simulation, shot, context);
  const Developer developer(*simulation.program(), shot);
  developer.Prepare(context);
  if (shot.part == PictureSizes::Part::kSketch) return {};

  const gpu::Buffer pixels = developer.ReadPixels(context);
  Picture picture = BlankPicture(simulation, shot, context);
  picture.pixels = pixels;
  picture.legend = legend_;
  picture.fault = {simulation.definition(), commands.Read(storage_.buffer("fault"))};
  // The next picture may be drawn while these pixels are still being copied.
  if (simulation.program()->device.info().has_transfer_queue) storage_.Release("pixels");
  return picture;
}

}  // namespace throng::engine
