#include "server/core/darkroom.h"

#include <fmt/format.h>

#include <cmath>

#include "server/base/name_lookup.h"
#include "server/manifest/darkroom.h"
#include "server/manifest/field_columns.h"
#include "server/manifest/kinds.h"

namespace throng::engine {
namespace {

Colour ColourOf(const model::Numbers& levels) {
  const auto channel = [&](int i) { return static_cast<float>(levels[i] / 255); };
  return {channel(0), channel(1), channel(2)};
}

Colour BackgroundOf(const v1::Model& model, const model::Parameters& parameters) {
  const v1::Parameter* declared = FindNamed(model.parameters(), "background");
  if (!declared || declared->type() != v1::Parameter::TYPE_COLOUR) return {};
  return ColourOf(parameters.ValueOf("background"));
}

double Lightness(const Colour& colour) {
  return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2];
}

bool NeedsMoves(const v1::Model& model, const std::string& colour_by) {
  if (colour_by != "speed" && colour_by != "heading") return false;
  return std::ranges::any_of(model.kinds(), [&](const v1::AgentKind& kind) {
    const std::vector<model::FieldColumn> columns = model::FieldColumnsOf(kind);
    return !FindNamed(columns, colour_by) && !HasVelocity(kind, model.dimensions());
  });
}

}  // namespace

std::uint32_t Packed(const Colour& colour) {
  std::uint32_t packed = 0;
  for (const float channel : colour) {
    packed = packed << 8 | static_cast<std::uint32_t>(std::lround(255 * channel));
  }
  return packed;
}

bool HasVelocity(const v1::AgentKind& kind, std::uint32_t dimensions) {
  return model::HasField(kind, "velocity", model::PointType(dimensions)) &&
         FindNamed(kind.fields(), "velocity")->role() != v1::ROLE_SCRATCH;
}

Darkroom::Darkroom(const model::Definition& definition, const model::Parameters& parameters) {
  static const model::Parameters defaults(model::DarkroomParameters());
  // A model that has taken a control's name goes without that control.
  const auto source = [&](std::string_view name) -> const model::Parameters& {
    return definition.engine_parameters.contains(name) ? parameters : defaults;
  };
  const auto value = [&](std::string_view name) { return source(name).ValueOf(name); };
  const auto number = [&](std::string_view name) { return static_cast<float>(value(name)[0]); };
  const auto whole = [&](std::string_view name) {
    return static_cast<std::uint32_t>(value(name)[0]);
  };
  const auto choice = [&](std::string_view name) { return source(name).Choice(name); };

  draw_as = static_cast<DrawAs>(whole("draw_as"));
  shutter = whole("shutter");
  background = BackgroundOf(definition.description(), parameters);
  on_paper = choice("medium") == "ink";
  paper = ColourOf(value("paper"));
  // No light would show on it.
  if (!on_paper && agents_as_light() && Lightness(background) > 0.75) {
    on_paper = true;
    paper = background;
  }
  line_width = number("line_width");
  underlay = number("underlay");
  brightness = number("brightness");
  contrast = number("contrast");
  curve = static_cast<Curve>(whole("tone_curve"));
  if (curve == Curve::kAuto) curve = agents_as_light() ? Curve::kSoft : Curve::kOff;
  glow = number("glow");
  glow_radius = number("glow_radius");
  vignette = number("vignette");
  supersampling = whole("supersampling");
  // These two are on by default, which a model without them must not be held to.
  const auto offered = [&](std::string_view name) { return &source(name) == &parameters; };
  tile = offered("tile") && whole("tile") != 0;
  const std::string shading = offered("ground_shading") ? choice("ground_shading") : "on";
  // Grading would take a shaded ground for the agents' light.
  const bool regraded = brightness != 1 || contrast != 1 || glow > 0 || curve != Curve::kOff;
  plain_ground = on_paper || shading == "off" ||
                 (shading == "auto" && (regraded || Lightness(background) >= 0.5));

  if (choice(model::kColourBy) != model::kOwnColours) colour_by = choice(model::kColourBy);
  colours_by_moves = NeedsMoves(definition.description(), colour_by);
  colour_range = {number("colour_range"), static_cast<float>(value("colour_range")[1])};
  ramp_is_default = value("ramp_colours") == defaults.ValueOf("ramp_colours");
  for (std::uint32_t i = 1; i <= whole("ramp_colours"); ++i) {
    const std::string name = fmt::format("ramp_{}", i);
    ramp.push_back(ColourOf(value(name)));
    ramp_is_default = ramp_is_default && value(name) == defaults.ValueOf(name);
  }
}

Colour Darkroom::LightOf(Colour colour) const {
  for (float& level : colour) {
    if (rough) {
      level *= level;
    } else {
      level = level <= 0.04045F ? level / 12.92F : std::pow((level + 0.055F) / 1.055F, 2.4F);
    }
  }
  return colour;
}

bool Darkroom::grades() const {
  return agents_as_light() || on_paper || brightness != 1 || contrast != 1 ||
         curve != Curve::kOff || glow > 0 || vignette > 0 || supersampling > 1;
}

}  // namespace throng::engine
