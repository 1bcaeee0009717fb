#include "server/engine/painter.h"

namespace throng::engine {
namespace {

Picture Blank(const Simulation& simulation, const v1::View& view) {
  return {.view = Resolved(view, simulation.setting().world), .step = simulation.step()};
}

Setting SettingOf(const Simulation& simulation, const Picture& picture) {
  Setting setting = simulation.setting();
  setting.picture_size = {picture.view.width(), picture.view.height()};
  return setting;
}

Layout LayoutOf(const Simulation& simulation, const Picture& picture, PixelFormat format) {
  const Setting setting = SettingOf(simulation, picture);
  const auto [width, height] = setting.picture_size;
  const std::uint64_t bytes = format == PixelFormat::kYuv420 ? picture.luma_bytes() * 3 / 2
                                                             : std::uint64_t{4} * width * height;
  Layout layout = {
      {"camera", {BufferShape{sizeof(Lens)}}},
      {"canvas", {gpu::ImageShape{gpu::Format::kHalf4, width, height}, setting.ExplainPicture()}},
      {"pixels", {BufferShape{bytes}, setting.ExplainPicture()}}};
  if (setting.world.dimensions == 3) {
    layout["depths"] = {gpu::ImageShape{gpu::Format::kUint, width, height},
                        setting.ExplainPicture()};
  }
  simulation.program()->draw.Declare(setting, layout);
  return layout;
}

}  // namespace

// A view outlives its target: somebody else may remove that at any time.
Follower::Choice Painter::TargetOf(const Simulation& simulation, const v1::View& view) const {
  const std::string& follow = view.camera().follow();
  return simulation.program()->follower.Choose(follow, simulation.setting().parameters,
                                               /*may_be_gone=*/follow == followed_);
}

void Painter::Check(const Simulation& simulation, const v1::View& view, PixelFormat format) const {
  TargetOf(simulation, view);
  simulation.CheckTextures(simulation.setting().parameters);
  storage_.CheckFits(simulation.program()->device,
                     LayoutOf(simulation, Blank(simulation, view), format));
}

Picture Painter::Draw(const Simulation& simulation, const v1::View& view, PixelFormat format,
                      gpu::CommandList& commands) {
  const Program& program = *simulation.program();
  Check(simulation, view, format);
  Picture picture = Blank(simulation, view);
  storage_.Fit(program.device, LayoutOf(simulation, picture, format), commands);
  storage_.Borrow(simulation.Textures(commands));

  const Recording reading = simulation.Record(commands);
  const Recording recording{commands, SettingOf(simulation, picture), reading.state, storage_,
                            reading.constants};
  const Lens lens = LensFor(picture.view, recording.setting.world);
  commands.Update(storage_.buffer("camera"), gpu::BytesOf(lens));
  TargetOf(simulation, view).Aim(recording);
  followed_ = view.camera().follow();
  if (recording.setting.world.dimensions == 3) storage_.Clear("depths", commands);
  program.draw.Record(recording, simulation.seed(), simulation.step());

  const auto [width, height] = lens.size;
  if (format == PixelFormat::kYuv420) {
    commands.Label("to yuv");
    recording.Dispatch(program.to_yuv,
                       program.to_yuv.Cover(gpu::DivideUp(width, 8), gpu::DivideUp(height, 2)));
  } else {
    recording.Dispatch(program.to_rgba, program.to_rgba.Cover(width, height));
  }
  commands.Label("readback");
  picture.pixels = commands.Read(storage_.buffer("pixels"));
  picture.lens_bytes = commands.Read(storage_.buffer("camera"));
  return picture;
}

}  // namespace throng::engine
