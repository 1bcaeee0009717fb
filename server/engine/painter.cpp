#include "server/engine/painter.h"

#include "server/engine/lens.h"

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
  simulation.program()->draw.Declare(setting, layout);
  return layout;
}

}  // namespace

void Painter::Check(const Simulation& simulation, const v1::View& view, PixelFormat format) const {
  storage_.CheckFits(simulation.program()->device,
                     LayoutOf(simulation, Blank(simulation, view), format));
}

Picture Painter::Draw(const Simulation& simulation, const v1::View& view, PixelFormat format,
                      gpu::CommandList& commands) {
  const Program& program = *simulation.program();
  Picture picture = Blank(simulation, view);
  storage_.Fit(program.device, LayoutOf(simulation, picture, format), commands);

  const Recording reading = simulation.Record(commands);
  const Recording recording{commands, SettingOf(simulation, picture), reading.state, storage_,
                            reading.constants};
  const Lens lens = LensFor(picture.view, recording.setting.world);
  picture.units_per_pixel = lens.units_per_pixel;
  commands.Update(storage_.buffer("camera"), gpu::BytesOf(lens));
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
  return picture;
}

}  // namespace throng::engine
