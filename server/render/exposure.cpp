#include "server/render/exposure.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "server/manifest/pass_lists.h"

namespace throng::engine {
namespace {

// Each tile has all the steps done again.
constexpr std::uint64_t kMostTiles = 1024;
// Of a picture that does not fit one tile. A glow has no finer detail.
constexpr double kSketchSamples = 1 << 21;

std::uint64_t SamplesOf(const Shot& shot) {
  const auto [width, height] = shot.sizes().whole;
  return std::uint64_t{width} * height;
}

// As wide as can be, so that a file can be written with few rows in memory.
std::vector<Tile> TilesOf(const Shot& whole, std::uint64_t most_samples, std::uint32_t most_side) {
  const std::uint32_t samples = whole.darkroom.supersampling;
  const std::uint64_t budget = std::min(
      std::max(most_samples == 0 ? kTileSamples : most_samples, SamplesOf(whole) / kMostTiles),
      kTileSamples);
  const std::uint64_t pixels = std::max<std::uint64_t>(budget / samples / samples, 1);
  const auto even_part = [&](std::uint32_t side, std::uint64_t most) {
    const std::uint64_t parts =
        gpu::DivideUp(side, std::min<std::uint64_t>(most, most_side / samples));
    return static_cast<std::uint32_t>(gpu::DivideUp(side, parts));
  };
  const std::uint32_t width = even_part(whole.tile.width, pixels);
  const std::uint32_t height = even_part(whole.tile.height, pixels / width);
  std::vector<Tile> tiles;
  for (std::uint32_t top = 0; top < whole.tile.height; top += height) {
    for (std::uint32_t left = 0; left < whole.tile.width; left += width) {
      tiles.push_back({left, top, std::min(width, whole.tile.width - left),
                       std::min(height, whole.tile.height - top)});
    }
  }
  return tiles;
}

Shot WholeShot(const Simulation& present, const v1::View& view, const Exposure::Options& options) {
  Darkroom darkroom = present.program()->DarkroomOf(present.sizes().parameters);
  darkroom.shutter = options.shutter.value_or(darkroom.shutter);
  Shot shot(present, view, std::move(darkroom), kLargestStillSide);
  shot.format = options.format;
  shot.transparent = options.transparent;
  return shot;
}

bool BloomsPixels(const v1::Manifest& manifest) {
  return std::ranges::any_of(model::PassesIn(manifest.draw()), [](const v1::Pass* pass) {
    return pass->primitive() == "bloom" && pass->over() == "pixels";
  });
}

}  // namespace

Exposure::Exposure(const Simulation& present, const v1::View& view, const Options& options)
    : whole_(WholeShot(present, view, options)),
      last_step_(present.step()),
      tiles_(TilesOf(whole_, options.tile_samples,
                     std::min(present.program()->device.info().max_image_side, kLargestStillSide))),
      model_blooms_(whole_.darkroom.drawn_share() > 0 &&
                    BloomsPixels(present.program()->manifest())),
      tile_(tiles_.front()) {
  if (tiles_.size() > 1 && (model_blooms_ || whole_.darkroom.glow > 0)) {
    sketch_.emplace().Check(present, SketchShot());
  }
  plate_.Check(present, TileShot());
  whole_.target_may_be_gone = true;
}

Shot Exposure::TileShot() const {
  Shot shot = whole_;
  if (tiles_.size() == 1) return shot;
  shot.sketch_size = SketchShot().sizes().whole;
  shot.part = PictureSizes::Part::kTile;
  shot.tile = tile_;
  return shot;
}

// Its size depends on the picture's alone, so the number of tiles changes no pixel.
Shot Exposure::SketchShot() const {
  Shot shot = whole_;
  shot.part = PictureSizes::Part::kSketch;
  if (SamplesOf(shot) <= kTileSamples &&
      std::ranges::max(shot.sizes().whole) <= kLargestStillSide) {
    return shot;
  }
  const auto [width, height] = shot.sizes().whole;
  const double shrink = std::max(4.0 * std::max(width, height) / kLargestStillSide,
                                 std::sqrt(static_cast<double>(SamplesOf(shot)) / kSketchSamples));
  shot.darkroom.supersampling = 1;
  shot.view.set_width(static_cast<std::uint32_t>(std::ceil(width / shrink)));
  shot.view.set_height(static_cast<std::uint32_t>(std::ceil(height / shrink)));
  shot.tile = {.width = shot.view.width(), .height = shot.view.height()};
  return shot;
}

void Exposure::Begin(const Tile& tile) {
  // Images of another size would be made while the old ones are still held.
  if (tile.width != tile_.width || tile.height != tile_.height) plate_ = {};
  tile_ = tile;
  ++tiles_begun_;
  first_step_ = true;
  for (Plate* plate : {&plate_, sketching() ? &*sketch_ : nullptr}) {
    if (!plate) continue;
    plate->ForgetLight();
    plate->ForgetAgents();
  }
}

void Exposure::Gather(const Simulation& simulation, gpu::CommandList& commands) {
  // The first step only says where paths begin.
  if (std::exchange(first_step_, false) && whole_.darkroom.tracks() &&
      simulation.step() < last_step_) {
    if (sketching()) sketch_->Track(simulation, SketchShot(), commands);
    return plate_.Track(simulation, TileShot(), commands);
  }
  if (sketching()) sketch_->Gather(simulation, SketchShot(), /*keep=*/1, commands);
  plate_.Gather(simulation, TileShot(), /*keep=*/1, commands, sketch_ ? &*sketch_ : nullptr);
}

Picture Exposure::Develop(const Simulation& simulation, gpu::CommandList& commands) {
  if (sketching()) sketch_->Develop(simulation, SketchShot(), commands);
  return plate_.Develop(simulation, TileShot(), commands, sketch_ ? &*sketch_ : nullptr);
}

}  // namespace throng::engine
