#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "server/render/plate.h"

namespace throng::engine {

// Draws the pictures of a live view, and keeps its working images from one to the next. While the
// look has a shutter, each picture has the afterglow of those before it.
class Painter {
 public:
  // Throws Error for a view that is not valid or too large.
  Picture Draw(const Simulation& simulation, const v1::View& view, PixelFormat format,
               gpu::CommandList& commands);
  // Only the lens of a picture, which may be as large as a still.
  Picture Aim(const Simulation& simulation, const v1::View& view, gpu::CommandList& commands) const;
  // Throws what Draw would, without drawing.
  void Check(const Simulation& simulation, const v1::View& view, PixelFormat format) const;

 private:
  // What the latest picture was made from.
  struct Latest {
    std::shared_ptr<const Program> program;
    model::Parameters parameters;
    std::uint64_t run;
    std::uint64_t step;
    std::uint64_t workload;
    v1::View view;
    Shot shot;
  };

  Shot ShotOf(const Simulation& simulation, const v1::View& view, PixelFormat format) const;
  // Whether the light on the plate still belongs in this picture.
  bool LightHolds(const Simulation& simulation, const v1::View& view, const Shot& shot) const;

  Plate plate_;
  std::optional<Latest> latest_;
};

}  // namespace throng::engine
