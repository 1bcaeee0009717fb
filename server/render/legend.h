#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "server/gpu/resources.h"
#include "throng/v1/view.pb.h"

namespace throng::engine {

// Colours are 0xrrggbb. This and the next are laid out as in shaders/engine/darkroom/tint.comp.
struct Palette {
  std::array<std::uint32_t, 6> ramp{};
  std::uint32_t ramp_stops = 0;
  // Whether a few whole numbers take the categories in place of the ramp.
  std::uint32_t categorical = 0;
  // A span that is under this share of the values is only rounding, and counts as none.
  float least_span = 0;
  // Masataka Okabe and Kei Ito's colours, which the colour-blind can tell apart, and white.
  std::array<std::uint32_t, 8> categories = {0x56b4e9, 0xe69f00, 0x009e73, 0xcc79a7,
                                             0xf0e442, 0x0072b2, 0xd55e00, 0xf2f2f2};
  std::uint32_t no_value = 0x777777;
};

// The ends as bits that sort like them, those of the least inverted. Both are 0 without values.
struct ValueRange {
  static ValueRange Between(float least, float most);

  std::uint32_t most;
  std::uint32_t least;
};

// What the colours of one picture stand for, on its way back from the device.
struct Legend {
  // Ask once the picture's command list has run. Empty if no agent has a colour for a value.
  std::optional<v1::ColourScale> Scale() const;

  std::string column;
  Palette palette;
  // A ValueRange.
  gpu::Buffer range;
};

}  // namespace throng::engine
