#include "server/engine/painter.h"

#include <algorithm>

#include "server/base/error.h"

namespace throng::engine {
namespace {

Picture Blank(const Simulation& simulation, const v1::View& view) {
  Picture picture{.view = Resolved(view, simulation.setting().world), .step = simulation.step()};
  if (const auto camera = view.has_camera() ? std::nullopt : simulation.Camera()) {
    *picture.view.mutable_camera() = *camera;
  }
  const std::uint64_t limit = simulation.program()->limits.picture_side;
  const std::uint64_t longest = std::max(picture.view.width(), picture.view.height());
  if (longest > limit && view.width() == 0) {
    picture.view.set_width(gpu::DivideUp(picture.view.width() * limit, longest));
    picture.view.set_height(gpu::DivideUp(picture.view.height() * limit, longest));
  } else if (longest > limit) {
    throw Error(Error::Code::kTooLarge,
                "a picture of {}x{} is past this server's limit of {} a side", picture.view.width(),
                picture.view.height(), limit);
  }
  return picture;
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
  const Picture picture = Blank(simulation, view);
  TargetOf(simulation, picture.view);
  simulation.CheckTextures(simulation.setting().parameters);
  storage_.CheckFits(simulation.program()->device, simulation.program()->limits,
                     LayoutOf(simulation, picture, format));
}

Picture Painter::Draw(const Simulation& simulation, const v1::View& view, PixelFormat format,
                      gpu::CommandList& commands) {
  const Program& program = *simulation.program();
  Check(simulation, view, format);
  Picture picture = Blank(simulation, view);
  storage_.Fit(program.device, program.limits, LayoutOf(simulation, picture, format), commands);
  storage_.Borrow(simulation.Textures(commands));

  const Recording reading = simulation.Record(commands);
  const Recording recording{commands, SettingOf(simulation, picture), reading.state, storage_,
                            reading.constants};
  const Lens lens = LensFor(picture.view, recording.setting.world);
  commands.Update(storage_.buffer("camera"), gpu::BytesOf(lens));
  TargetOf(simulation, picture.view).Aim(recording);
  followed_ = picture.view.camera().follow();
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
