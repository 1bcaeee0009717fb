#pragma once

#include <cstdint>

#include "server/render/shot.h"
#include "server/render/stage.h"

namespace throng::engine {

// Turns a picture's exposure, or just its canvas, into finished pixels.
class Developer : public Stage {
 public:
  Developer(const Program& program, const Shot& shot)
      : Stage(program, shot.darkroom), shot_(shot) {}

  void Declare(const SizeContext& sizes, Layout& layout) const;
  // Comes first. It spreads the glow, which a tile takes from its sketch.
  void Prepare(const PassContext& context) const;
  // A staging buffer, in the shot's format.
  gpu::Buffer ReadPixels(const PassContext& context) const;

 private:
  Macros Variant() const;
  // The glow's standard deviation in samples of the sketch, and how many of those make a texel.
  double GlowRadius() const;
  std::uint32_t GlowShrink() const;
  std::uint64_t row_bytes() const;
  // A device may bind no more than 128 MiB, so RGBA is read in bands of this many rows.
  std::uint32_t band_rows() const;
  gpu::Buffer ReadYuv(const PassContext& context) const;
  gpu::Buffer ReadRgba(const PassContext& context) const;

  const Shot& shot_;
};

}  // namespace throng::engine
