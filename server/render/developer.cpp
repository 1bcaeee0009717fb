#include "server/render/developer.h"

#include <algorithm>
#include <array>

namespace throng::engine {
namespace {

// The block `settings` of shaders/engine/darkroom/develop.glsl.
struct alignas(16) DevelopSettings {
  Colour ground_colour;
  float brightness;
  Colour ground;
  float contrast;
  std::array<std::array<float, 4>, 5> ramp{};
  PictureSizes::Size corner;
  PictureSizes::Size whole;
  float glow;
  float vignette;
  std::uint32_t samples;
  Darkroom::Curve curve;
  std::uint32_t on_paper;
  std::uint32_t ramp_colours = 0;
};

DevelopSettings SettingsFor(const Shot& shot) {
  const Darkroom& darkroom = shot.darkroom;
  const std::uint32_t samples = darkroom.supersampling;
  DevelopSettings settings{.ground_colour = darkroom.ground(),
                           .brightness = darkroom.brightness,
                           .ground = darkroom.LightOf(darkroom.ground()),
                           .contrast = darkroom.contrast,
                           .corner = {samples * shot.tile.left, samples * shot.tile.top},
                           .whole = shot.sizes().whole,
                           .glow = darkroom.glow,
                           .vignette = darkroom.vignette,
                           .samples = samples,
                           .curve = darkroom.curve,
                           .on_paper = darkroom.on_paper ? 1U : 0U};
  if (!darkroom.colours_by_level()) return settings;
  for (const Colour& colour : darkroom.ramp) {
    std::ranges::copy(colour, settings.ramp[settings.ramp_colours++].begin());
  }
  return settings;
}

}  // namespace

Macros Developer::Variant() const {
  Macros macros;
  if (darkroom_.exposes()) macros["EXPOSED_"] = "1";
  if (darkroom_.grades()) macros["GRADED_SAMPLES_"] = std::to_string(darkroom_.supersampling);
  if (darkroom_.glow > 0) macros["GLOW_"] = "1";
  return macros;
}

double Developer::GlowRadius() const {
  return std::max(0.5, darkroom_.glow_radius / 100.0 * std::ranges::min(shot_.sizes().sketch));
}

std::uint32_t Developer::GlowShrink() const {
  return std::clamp(static_cast<int>(GlowRadius() / 1.5), 1, 128);
}

std::uint64_t Developer::row_bytes() const {
  return std::uint64_t{shot_.tile.width} * (shot_.format == PixelFormat::kRgba16 ? 8 : 4);
}

std::uint32_t Developer::band_rows() const {
  constexpr std::uint64_t kMostBytes = 64 << 20;
  return std::min<std::uint64_t>(shot_.tile.height, kMostBytes / row_bytes());
}

void Developer::Declare(const SizeContext& sizes, Layout& layout) const {
  layout["settings"] = {BufferShape{sizeof(DevelopSettings)}};
  if (shot_.part != PictureSizes::Part::kSketch) {
    const std::uint64_t bytes = shot_.format == PixelFormat::kYuv420
                                    ? Picture{.tile = shot_.tile}.luma_bytes() * 3 / 2
                                    : row_bytes() * band_rows();
    layout["pixels"] = {BufferShape{bytes}, sizes.ExplainPicture()};
  }
  if (darkroom_.glow == 0 || shot_.part == PictureSizes::Part::kTile) return;
  const auto side = [&](int axis) {
    return static_cast<std::uint32_t>(gpu::DivideUp(sizes.picture.whole[axis], GlowShrink()));
  };
  layout["glow"] = layout["glow_across"] = {gpu::ImageShape{gpu::Format::kHalf4, side(0), side(1)},
                                            sizes.ExplainPicture()};
}

void Developer::Prepare(const PassContext& context) const {
  context.commands.Update(context.picture.buffer("settings"), gpu::BytesOf(SettingsFor(shot_)));
  if (darkroom_.glow == 0 || shot_.part == PictureSizes::Part::kTile) return;
  const gpu::Image& glow = context.picture.image("glow");
  const gpu::Image& across = context.picture.image("glow_across");
  const gpu::Kernel gather = KernelOf("glow.comp");
  const gpu::Kernel spread = program_.late_kernels.Get("bloom_spread.comp", {{"GLOW_", "1"}});
  const gpu::Groups groups = gather.Cover(glow.shape().width, glow.shape().height);
  const auto sigma = static_cast<float>(GlowRadius() / GlowShrink());
  context.commands.Label("glow");
  context.Dispatch(gather, groups);
  context.Dispatch(spread, groups, {1, 0, sigma}, {{"from", glow}, {"to", across}});
  context.Dispatch(spread, groups, {0, 1, sigma}, {{"from", across}, {"to", glow}});
}

gpu::Buffer Developer::ReadPixels(const PassContext& context) const {
  return shot_.format == PixelFormat::kYuv420 ? ReadYuv(context) : ReadRgba(context);
}

gpu::Buffer Developer::ReadYuv(const PassContext& context) const {
  const gpu::Kernel to_yuv = ExposureKernel("to_yuv.comp", Variant());
  context.commands.Label("to yuv");
  context.Dispatch(to_yuv, to_yuv.Cover(gpu::DivideUp(shot_.tile.width, 8),
                                        gpu::DivideUp(shot_.tile.height, 2)));
  context.commands.Label("readback");
  const gpu::Buffer& pixels = context.picture.buffer("pixels");
  gpu::Buffer whole(program_.device, pixels.size(), gpu::Memory::kReadback);
  context.commands.CopyAside(pixels, whole);
  return whole;
}

gpu::Buffer Developer::ReadRgba(const PassContext& context) const {
  Macros macros = Variant();
  if (shot_.format == PixelFormat::kRgba16) macros["DEEP_"] = "1";
  if (shot_.transparent) macros["TRANSPARENT_"] = "1";
  const gpu::Kernel to_rgba = ExposureKernel("to_rgba.comp", macros);
  const std::uint32_t height = shot_.tile.height;
  const std::uint32_t rows = band_rows();
  gpu::Buffer whole(program_.device, row_bytes() * height, gpu::Memory::kReadback);
  context.commands.Label("readback");
  for (std::uint32_t row = 0; row < height; row += rows) {
    context.Dispatch(to_rgba, to_rgba.Cover(shot_.tile.width, rows), {row});
    const gpu::Buffer& band = context.picture.buffer("pixels");
    const gpu::Buffer rest = whole.Part(row_bytes() * row, row_bytes() * (height - row));
    if (row + rows < height) {
      context.commands.Copy(band, rest);
    } else {
      context.commands.CopyAside(band, rest);
    }
  }
  return whole;
}

}  // namespace throng::engine
