#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "server/render/plate.h"

namespace throng::engine {

// A still picture, which gathers light evenly over the last steps of a run. It is made a tile at a
// time, and each tile must be shown the same steps:
//
//   for each of tiles():
//     Begin(tile), then Gather() at each step from steps_back() ago to the present, then Develop()
//
// If the run does not reach so far back, begin where it does. All those steps must have the look of
// the simulation that the constructor was given.
class Exposure {
 public:
  struct Options {
    // Not kYuv420.
    PixelFormat format = PixelFormat::kRgba;
    bool transparent = false;
    // In place of the look's.
    std::optional<std::uint32_t> shutter;
    // The most to draw at once. 0 for the usual number.
    std::uint64_t tile_samples = 0;
  };

  // Throws Error for a view that is not valid or too large.
  Exposure(const Simulation& present, const v1::View& view, const Options& options);

  // With the defaults filled in.
  const v1::View& view() const { return whole_.view; }
  // Row by row. Those of one row have the same top and height.
  const std::vector<Tile>& tiles() const { return tiles_; }
  std::uint64_t steps_back() const { return whole_.darkroom.steps_back(); }

  void Begin(const Tile& tile);
  void Gather(const Simulation& simulation, gpu::CommandList& commands);
  Picture Develop(const Simulation& simulation, gpu::CommandList& commands);

 private:
  Shot TileShot() const;
  Shot SketchShot() const;
  // Whether the sketch is to be shown the steps of the present tile.
  bool sketching() const { return sketch_ && (tiles_begun_ == 1 || model_blooms_); }

  // Every step is seen through the present camera, so one that keyframes move smears nothing.
  Shot whole_;
  std::uint64_t last_step_;
  std::vector<Tile> tiles_;
  // Whether the model's drawing spreads light from pixel to pixel, which it does at each step.
  bool model_blooms_;
  Plate plate_;
  // The whole picture, perhaps shrunk, from which tiles take the light that spreads between them.
  std::optional<Plate> sketch_;
  Tile tile_;
  std::size_t tiles_begun_ = 0;
  bool first_step_ = true;
};

}  // namespace throng::engine
