#include "server/render/painter.h"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <cmath>
#include <tuple>
#include <utility>

#include "server/base/error.h"

namespace throng::engine {
namespace {

Picture Blank(const Simulation& simulation, const v1::View& view) {
  Picture picture{.view = Resolved(view, simulation.sizes().world), .step = simulation.step()};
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

SizeContext SizesOf(const Simulation& simulation, const Picture& picture) {
  SizeContext sizes = simulation.sizes();
  sizes.picture_size = {picture.view.width(), picture.view.height()};
  return sizes;
}

Layout LayoutOf(const Simulation& simulation, const Picture& picture, PixelFormat format) {
  const SizeContext sizes = SizesOf(simulation, picture);
  const auto [width, height] = sizes.picture_size;
  const std::uint64_t bytes = format == PixelFormat::kYuv420
                                  ? picture.luma_bytes() * 3 / 2
                                  : std::uint64_t{4} * width * sizes.band_rows();
  Layout layout = {
      {"camera", {BufferShape{sizeof(Lens)}}},
      {"fault", KernelFault::Room()},
      {"canvas", {gpu::ImageShape{gpu::Format::kHalf4, width, height}, sizes.ExplainPicture()}},
      {"pixels", {BufferShape{bytes}, sizes.ExplainPicture()}}};
  if (sizes.world.dimensions == 3) {
    layout["depths"] = {gpu::ImageShape{gpu::Format::kUint, width, height}, sizes.ExplainPicture()};
  }
  simulation.program()->follow_camera.Declare(sizes, layout);
  simulation.program()->draw.Declare(sizes, layout);
  simulation.program()->colouring.Declare(sizes, layout);
  return layout;
}

// Stays the same until the zoom or the size is about doubled, or the camera moves a picture's
// width.
std::size_t HashOfFraming(const Lens& lens) {
  std::size_t hash =
      boost::hash_value(std::tuple(std::ilogb(lens.units_per_pixel), std::ilogb(lens.distance),
                                   std::ilogb(lens.size[0]), std::ilogb(lens.size[1])));
  const int width = std::ilogb(1.0 * lens.units_per_pixel * lens.size[0]);
  for (const float place : lens.centre)
    boost::hash_combine(hash, std::floor(std::ldexp(place, -width)));
  return hash;
}

gpu::Buffer ReadYuv(const Program& program, const PassContext& context) {
  const auto [width, height] = context.sizes.picture_size;
  context.commands.Label("to yuv");
  context.Dispatch(program.to_yuv,
                   program.to_yuv.Cover(gpu::DivideUp(width, 8), gpu::DivideUp(height, 2)));
  context.commands.Label("readback");
  const gpu::Buffer& pixels = context.picture.buffer("pixels");
  gpu::Buffer whole(program.device, pixels.size(), gpu::Memory::kReadback);
  context.commands.CopyAside(pixels, whole);
  return whole;
}

gpu::Buffer ReadRgba(const Program& program, const PassContext& context) {
  const auto [width, height] = context.sizes.picture_size;
  const std::uint32_t rows = context.sizes.band_rows();
  const std::uint64_t row_bytes = std::uint64_t{4} * width;
  gpu::Buffer whole(program.device, row_bytes * height, gpu::Memory::kReadback);
  context.commands.Label("readback");
  for (std::uint32_t row = 0; row < height; row += rows) {
    context.Dispatch(program.to_rgba, program.to_rgba.Cover(width, rows), {row});
    const gpu::Buffer& band = context.picture.buffer("pixels");
    const gpu::Buffer rest = whole.Part(row_bytes * row, row_bytes * (height - row));
    if (row + rows < height) {
      context.commands.Copy(band, rest);
    } else {
      context.commands.CopyAside(band, rest);
    }
  }
  return whole;
}

}  // namespace

// A view outlives its target: somebody else may remove that at any time.
FollowCamera::Choice Painter::TargetOf(const Simulation& simulation, const v1::View& view) const {
  const std::string& follow = view.camera().follow();
  return simulation.program()->follow_camera.Choose(follow, simulation.sizes().parameters,
                                                    /*may_be_gone=*/follow == followed_);
}

void Painter::Check(const Simulation& simulation, const v1::View& view, PixelFormat format) const {
  const Picture picture = Blank(simulation, view);
  TargetOf(simulation, picture.view);
  simulation.CheckTextures(simulation.sizes().parameters);
  storage_.CheckFits(simulation.program()->device, simulation.program()->limits,
                     LayoutOf(simulation, picture, format));
}

PassContext Painter::Prepare(const Simulation& simulation, Picture& picture, PixelFormat format,
                             Storage& storage, gpu::CommandList& commands) {
  const Program& program = *simulation.program();
  storage.Fit(program.device, program.limits, LayoutOf(simulation, picture, format), commands);
  const Storage& textures = simulation.Textures(commands);
  storage.Borrow(textures);
  commands.Copy(textures.buffer("fault"), storage.buffer("fault"));

  const PassContext plain = simulation.ContextFor(commands);
  const Lens lens = LensFor(picture.view, plain.sizes.world);
  const gpu::Workload workload{boost::hash_value(
      std::tuple(plain.workload.hash, simulation.look_workload(), HashOfFraming(lens)))};
  const PassContext context{
      commands, SizesOf(simulation, picture), plain.state, storage, plain.constants, workload};
  commands.Update(storage.buffer("camera"), gpu::BytesOf(lens));
  TargetOf(simulation, picture.view).Aim(context);
  followed_ = picture.view.camera().follow();
  picture.lens_bytes = commands.Read(storage.buffer("camera"));
  return context;
}

Picture Painter::Aim(const Simulation& simulation, const v1::View& view,
                     gpu::CommandList& commands) {
  Picture picture = Blank(simulation, view);
  Storage storage;
  Prepare(simulation, picture, PixelFormat::kYuv420, storage, commands);
  return picture;
}

Picture Painter::Draw(const Simulation& simulation, const v1::View& view, PixelFormat format,
                      gpu::CommandList& commands) {
  const Program& program = *simulation.program();
  Check(simulation, view, format);
  Picture picture = Blank(simulation, view);
  // New images are of no use unless the list that readies them runs.
  Storage storage = std::exchange(storage_, {});
  const PassContext context = Prepare(simulation, picture, format, storage, commands);
  if (context.sizes.world.dimensions == 3) storage.Clear("depths", commands);
  picture.legend = program.colouring.Begin(context);
  program.draw.Record(context, RandomKeys(simulation.seed(), simulation.step()));
  program.colouring.Finish(context);

  picture.pixels = (format == PixelFormat::kYuv420 ? ReadYuv : ReadRgba)(program, context);
  picture.fault = {simulation.definition(), commands.Read(storage.buffer("fault"))};
  // The next picture may be drawn while these pixels are still being copied.
  if (program.device.info().has_transfer_queue) storage.Release("pixels");
  storage_ = std::move(storage);
  return picture;
}

}  // namespace throng::engine
