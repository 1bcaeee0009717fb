#include "server/render/colouring.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>
#include <utility>
#include <vector>

#include "server/compiler/kind_glsl.h"
#include "server/manifest/field_columns.h"
#include "server/render/crowding.h"
#include "server/render/tracker.h"

namespace throng::engine {

// Where the agents of one kind hold the value. Without it, the type is unspecified.
struct Colouring::Source {
  // As in shaders/engine/darkroom/tint.comp.
  enum class Measure : std::uint32_t { kWord, kWrapped, kLength, kAngle };

  bool is_angle() const { return measure == Measure::kWrapped || measure == Measure::kAngle; }

  void Dispatch(const PassContext& context, const gpu::Kernel& kernel) const {
    context.For(*set).DispatchOverAgents(
        kernel,
        {stride, word, static_cast<std::uint32_t>(type), static_cast<std::uint32_t>(measure),
         factor},
        {{"field", values},
         {"tinted_population", context.state.buffer(set->Own("population"))},
         {"tints_", context.picture.buffer(set->Own(kTints))}});
  }

  const model::AgentSet* set;
  gpu::Buffer values;
  std::uint32_t stride = 1;
  v1::DataType type{};
  Measure measure{};
  std::uint32_t word = 0;
  float factor = 1;
};

Colouring::Source Colouring::SourceOf(const PassContext& context, const model::AgentSet& set,
                                      std::uint64_t steps_moved) const {
  using Measure = Source::Measure;
  const std::string& name = darkroom_.colour_by;
  const auto in_field = [&](const std::string& field_name) {
    const model::StateArray& field = GetNamed(set.fields, field_name, "field");
    return Source{&set, context.state.buffer(field.resource), field.stride(), field.type};
  };
  const std::vector<model::FieldColumn> columns = model::FieldColumnsOf(KindOf(set));
  if (const model::FieldColumn* column = FindNamed(columns, name)) {
    Source source = in_field(column->field->name());
    source.word = column->word();
    if (name == "heading" && source.type == v1::DATA_TYPE_FLOAT) source.measure = Measure::kWrapped;
    return source;
  }
  if (name == "density" && IsPlaced(set)) {
    return {&set, context.picture.buffer(set.Own(kCrowding)), 1, v1::DATA_TYPE_FLOAT};
  }
  const bool moving = name == "speed" || name == "heading";
  const Measure measure = name == "speed" ? Measure::kLength : Measure::kAngle;
  if (moving && HasVelocity(KindOf(set), program_.description().dimensions())) {
    Source source = in_field("velocity");
    source.measure = measure;
    return source;
  }
  if (moving && IsPlaced(set)) {
    return {.set = &set,
            .values = context.picture.buffer(set.Own(kMoves)),
            .stride = static_cast<std::uint32_t>(model::StoredComponentCount(point_type())),
            .type = point_type(),
            .measure = measure,
            .factor = 1 / static_cast<float>(std::max<std::uint64_t>(steps_moved, 1))};
  }
  return {&set, context.state.buffer(set.fields.front().resource)};
}

Splat Colouring::DotsOf(const model::AgentSet& set) const {
  std::vector<std::string> counts;
  counts.reserve(program_.schema().sets.size());
  for (const model::AgentSet& each : program_.schema().sets) {
    counts.push_back(model::CountGlsl(each));
  }
  const auto compile = [&](const std::string& file, Macros macros) {
    macros["DOTS_"] = "1";
    macros["ON_LATTICE_"] = Switch(set.lattice);
    macros["EVERYBODY_"] = fmt::format("({})", fmt::join(counts, " + "));
    return program_.late_kernels.Get(file, std::move(macros), &set);
  };
  return {"dots", {.set = &set}, program_.description().dimensions(), compile};
}

void Colouring::Declare(const SizeContext& sizes, Layout& layout) const {
  for (const model::AgentSet& set : program_.schema().sets) {
    const SizeContext own = sizes.For(set);
    layout[set.Own(kTints)] = own.Array(v1::DATA_TYPE_UINT, tints() ? own.capacity() : 1);
  }
  if (!tints()) return;
  layout["tint_palette"] = {BufferShape{sizeof(Palette)}};
  layout["value_range"] = {BufferShape{sizeof(ValueRange)}};
  if (needs_crowding()) Crowding(program_, darkroom_).Declare(sizes, layout);
  if (!overlays()) return;
  layout[kOverlay] = sizes.Canvas(gpu::Format::kHalf4);
  for (const model::AgentSet* set : PlacedKinds()) DotsOf(*set).Declare(sizes.For(*set), layout);
}

Legend Colouring::Begin(const PassContext& context, std::uint64_t steps_moved) const {
  if (!tints()) return {};
  if (needs_crowding()) Crowding(program_, darkroom_).Record(context);
  std::vector<Source> sources;
  sources.reserve(program_.schema().sets.size());
  for (const model::AgentSet& set : program_.schema().sets) {
    sources.push_back(SourceOf(context, set, steps_moved));
  }

  Legend legend{darkroom_.colour_by};
  Palette& palette = legend.palette;
  for (const Colour& colour : darkroom_.ramp) palette.ramp[palette.ramp_stops++] = Packed(colour);
  auto [least, most] = darkroom_.colour_range;
  if (least == most && std::ranges::any_of(sources, &Source::is_angle)) {
    most = std::numbers::pi_v<float>;
    least = -most;
    // The usual ramp would pass through grey on its way back.
    if (darkroom_.ramp_is_default)
      palette.ramp = {0x5b8cff, 0xc468e8, 0xff6a6a, 0xe8c840, 0x3fd0a0};
    palette.ramp[palette.ramp_stops++] = palette.ramp[0];
  }
  if (least == most && darkroom_.colour_by == "speed") palette.least_span = 0.002F;
  const bool whole = std::ranges::all_of(
      sources, [](const Source& source) { return !source.type || model::IsInteger(source.type); });
  palette.categorical = whole && least == most && darkroom_.ramp_is_default ? 1 : 0;

  gpu::CommandList& commands = context.commands;
  commands.Label("tint");
  if (overlays()) context.picture.Clear(kOverlay, commands);
  commands.Update(context.picture.buffer("tint_palette"), gpu::BytesOf(palette));
  commands.Update(context.picture.buffer("value_range"),
                  gpu::BytesOf(least == most ? ValueRange{} : ValueRange::Between(least, most)));
  if (least == most) {
    const gpu::Kernel find_range = KernelOf("tint.comp", {{"FIND_RANGE", "1"}});
    for (const Source& source : sources) source.Dispatch(context, find_range);
  }
  for (const Source& source : sources) source.Dispatch(context, KernelOf("tint.comp"));
  legend.range = commands.Read(context.picture.buffer("value_range"));
  return legend;
}

void Colouring::Finish(const PassContext& context) const {
  if (!overlays()) return;
  for (const model::AgentSet* set : PlacedKinds()) DotsOf(*set).Record(context.For(*set));
  const auto [width, height] = context.sizes.picture.canvas;
  const auto [red, green, blue] = darkroom_.background;
  const gpu::Kernel lay_over = KernelOf("overlay.comp");
  context.commands.Label("overlay");
  context.Dispatch(lay_over, lay_over.Cover(width, height), {red, green, blue});
}

}  // namespace throng::engine
