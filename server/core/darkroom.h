#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "server/manifest/definition.h"
#include "server/manifest/parameters.h"

namespace throng::engine {

// Red, green and blue from 0 to 1, in sRGB.
using Colour = std::array<float, 3>;
// As 0xrrggbb.
std::uint32_t Packed(const Colour& colour);

// The values of the look controls that every model has. shaders/engine/darkroom.toml explains them.
struct Darkroom {
  // In the order of their choices.
  enum class DrawAs { kModel, kPoints, kPaths };
  enum class Curve : std::uint32_t { kAuto, kOff, kSoft, kFilm, kLong };

  Darkroom(const model::Definition& definition, const model::Parameters& parameters);

  bool agents_as_light() const { return draw_as != DrawAs::kModel; }
  // How strongly the model's own drawing shows.
  float drawn_share() const { return agents_as_light() ? underlay : 1; }
  // Whether each pixel takes its colour from its own level, and not from the agents.
  bool colours_by_level() const { return agents_as_light() && colour_by == "density"; }
  // Whether a lone point or line is dimmed so that it looks as strong at any size.
  bool restrains() const { return agents_as_light() && line_width > 0 && curve != Curve::kOff; }
  // Whether it needs to know how agents have moved since the step before.
  bool tracks() const {
    return draw_as == DrawAs::kPaths || colours_by_moves || (restrains() && shutter > 1);
  }
  // How far before its own step a still picture begins.
  std::uint64_t steps_back() const { return std::max(shutter, 1U) - 1 + (tracks() ? 1 : 0); }
  // Whether the picture is any more than the mean of the model's drawings.
  bool grades() const;
  // Whether it is any more than the model's latest drawing.
  bool exposes() const { return grades() || shutter > 1; }
  // The amount of light that a colour stands for.
  Colour LightOf(Colour colour) const;
  // What shows where there is nothing.
  const Colour& ground() const { return on_paper ? paper : background; }

  DrawAs draw_as{};
  std::uint32_t shutter = 0;
  bool on_paper = false;
  // Black, unless the model has a colour of that name.
  Colour background{};
  Colour paper{};
  float line_width = 0;
  float underlay = 0;
  float brightness = 1;
  float contrast = 1;
  // Never kAuto.
  Curve curve{};
  float glow = 0;
  float glow_radius = 0;
  float vignette = 0;
  bool plain_ground = false;
  std::uint32_t supersampling = 1;
  bool tile = false;
  // Empty for the model's own colours.
  std::string colour_by;
  // Whether that is a speed or a heading for which some kind has no field.
  bool colours_by_moves = false;
  std::array<float, 2> colour_range{};
  std::vector<Colour> ramp;
  bool ramp_is_default = true;
  // Not a control: whether the exposure may do with half floats, and with squares in place of
  // sRGB's powers. That is faster, and good enough for an afterglow that is not graded.
  bool rough = false;
};

// The kind's field `velocity`, if that is a vector of the world which lasts from step to step.
bool HasVelocity(const v1::AgentKind& kind, std::uint32_t dimensions);

}  // namespace throng::engine
