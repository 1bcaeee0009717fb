#include "server/render/gatherer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "server/passes/splat.h"
#include "server/render/tracker.h"

namespace throng::engine {
namespace {

// What an even spread of white agents gives: a middle grey, or in ink a light wash.
constexpr double kEvenLight = 0.18;
constexpr double kEvenInk = 0.5;
// A live view skips steps. Over more than these, a straight line says little of the way taken.
constexpr std::uint64_t kMostStepsInPath = 16;
// Fine enough for 16 bits.
constexpr double kMostCountsPerUnit = 16'384;

// How many the longest path needs, by the limits in track.comp and shine.comp. Without a lens, a
// guess.
int PiecesOfPath(const World& world, float width, const Lens* lens) {
  if (!lens) return 8;
  const double per_unit = (world.dimensions == 3 ? 2 : 1) / lens->units_per_pixel;
  const double length = std::min(world.size[0], world.size[1]) / 8 * per_unit;
  const double pixels = length * (std::clamp(width * per_unit, 1.0, 128.0) + 2);
  return static_cast<int>(std::clamp(std::ceil(pixels / 8192), 1.0, 64.0));
}

}  // namespace

std::uint32_t Gatherer::layers() const {
  if (!darkroom_.agents_as_light()) return 0;
  return darkroom_.colours_by_level() ? 1 : 3;
}

double Gatherer::LevelPerAgent(const SizeContext& sizes) const {
  return (darkroom_.on_paper ? kEvenInk : kEvenLight) / PlacedAgents(sizes);
}

float Gatherer::WidthIn(const World& world) const {
  return darkroom_.line_width / 1000 * std::min(world.size[0], world.size[1]);
}

std::string Gatherer::OwnColourOf(const model::AgentSet& set) const {
  const v1::Model& model = program_.description();
  const v1::AgentKind& kind = KindOf(set);
  const v1::Parameter* colour = FindNamed(model.parameters(), "colour");
  const bool chosen = colour && colour->type() == v1::Parameter::TYPE_COLOUR &&
                      colour->kind() == v1::Parameter::KIND_LOOK;
  if (model::HasField(kind, "species", v1::DATA_TYPE_UINT) && !model.species().empty()) {
    return chosen && colour->per() == v1::PER_SPECIES
               ? "look.colour[min(agent.species, SPECIES - 1u)]"
               : "species_colour(agent.species)";
  }
  if (model.kinds_size() > 1) {
    return fmt::format("category_colour_({}.0 / {}.0)", set.number, model.kinds_size());
  }
  if (chosen && !colour->per()) return "look.colour";
  if (HasVelocity(kind, model.dimensions())) return "heading_colour(agent.velocity.xy)";
  return model::HasField(kind, "heading", v1::DATA_TYPE_FLOAT)
             ? "heading_colour(direction(agent.heading))"
             : "vec3(1)";
}

void Gatherer::Declare(const SizeContext& sizes, Layout& layout) const {
  if (darkroom_.exposes()) {
    layout["exposure"] = sizes.Canvas(darkroom_.rough ? gpu::Format::kHalf4 : gpu::Format::kFloat4);
  }
  if (layers() > 0) layout["light_counts"] = sizes.Canvas(gpu::Format::kUint, layers());
}

Gatherer::Scale Gatherer::ScaleFor(const SizeContext& sizes, const Lens& lens) const {
  double agents = 1;
  for (const model::AgentSet* set : PlacedKinds()) agents += sizes.For(*set).capacity();
  // A near agent in 3D gives four times the light, and a tiny picture may have several worlds in a
  // pixel.
  double most_units = 1.5 * agents * (sizes.world.dimensions == 3 ? 4 : 1);
  for (int axis = 0; axis < 2 && lens.repeats != 0; ++axis) {
    most_units *= std::ceil(2 * lens.units_per_pixel / sizes.world.size[axis]);
  }
  const double room = std::exp2(32) / most_units;
  const double unit = std::min(room, kMostCountsPerUnit);
  // The canvas holds only one step.
  const double steps = darkroom_.drawn_share() > 0 ? 1 : std::floor(room / unit);
  return {static_cast<float>(unit), static_cast<std::uint32_t>(steps)};
}

void Gatherer::Shine(const PassContext& context, const Lens* lens, const Scale& scale, bool first,
                     std::uint64_t steps_moved) const {
  if (layers() == 0) return;
  const World& world = context.sizes.world;
  const float width = WidthIn(world);
  const bool hairline =
      width == 0 || (lens && world.dimensions == 2 && width <= lens->units_per_pixel);
  const bool paths = darkroom_.draw_as == Darkroom::DrawAs::kPaths;
  const bool has_moves = steps_moved <= kMostStepsInPath;
  // A live view leaves one mark for several steps.
  const double marks =
      std::max(1.0, darkroom_.shutter / std::max(1.0, static_cast<double>(steps_moved)));
  const double even_level =
      darkroom_.restrains() ? darkroom_.brightness * LevelPerAgent(context.sizes) : 0;
  const int pieces = paths && has_moves ? PiecesOfPath(world, width, lens) : 1;
  context.commands.Label("shine");
  if (first) context.picture.Clear("light_counts", context.commands);
  for (const model::AgentSet* set : PlacedKinds()) {
    const gpu::Kernel kernel = KernelOf("shine.comp",
                                        {{"LAYERS_", std::to_string(layers())},
                                         {"HAIRLINE_", Switch(hairline)},
                                         {"PATHS_", Switch(paths)},
                                         {"TRACKS_", Switch(darkroom_.tracks())},
                                         {"ON_PAPER_", Switch(darkroom_.on_paper)},
                                         {"FOLLOWS_", Switch(!lens)},
                                         {"TINTED_", Switch(!darkroom_.colour_by.empty())},
                                         {"OWN_COLOUR_", OwnColourOf(*set)}},
                                        set);
    gpu::Resources own = {{"tints_", context.picture.buffer(set->Own(kTints))}};
    if (darkroom_.tracks()) own[kMoves] = context.picture.buffer(set->Own(kMoves));
    for (int piece = 0; piece < pieces; ++piece) {
      context.For(*set).DispatchOverAgents(
          kernel,
          {scale.counts_per_unit, width, has_moves ? 1U : 0U, static_cast<float>(piece),
           static_cast<float>(pieces), static_cast<float>(even_level), static_cast<float>(marks)},
          own);
    }
  }
}

void Gatherer::Expose(const PassContext& context, const Scale& scale, std::uint32_t steps,
                      double share) const {
  const gpu::Kernel kernel =
      ExposureKernel("expose.comp", {{"LAYERS_", std::to_string(layers())},
                                     {"DRAWN_", Switch(darkroom_.drawn_share() > 0)},
                                     {"ON_PAPER_", Switch(darkroom_.on_paper)}});
  const double per_count = LevelPerAgent(context.sizes) / scale.counts_per_unit / steps;
  const auto [width, height] = context.sizes.picture.canvas;
  const auto [red, green, blue] = darkroom_.LightOf(darkroom_.background);
  context.commands.Label("expose");
  context.Dispatch(kernel, kernel.Cover(width, height),
                   {red, green, blue, static_cast<float>(share), darkroom_.drawn_share(),
                    static_cast<float>(per_count), WidthIn(context.sizes.world)});
}

}  // namespace throng::engine
