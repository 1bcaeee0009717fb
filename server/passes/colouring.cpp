#include "server/passes/colouring.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "server/compiler/kind_glsl.h"
#include "server/manifest/colour_by.h"
#include "server/manifest/field_columns.h"
#include "server/passes/splat.h"

namespace throng::engine {
namespace {

// Colours are 0xrrggbb. This and the next are laid out as in shaders/engine/tint.comp.
struct Palette {
  // Equal steps of lightness and hue in Björn Ottosson's Oklab. The first shows on a dark ground.
  std::array<std::uint32_t, 9> ramp = {0x314ec7, 0x764ecf, 0xab50c5, 0xd955ad, 0xfd6289,
                                       0xff8d75, 0xffaf70, 0xffcd6a, 0xf5f031};
  // Masataka Okabe and Kei Ito's colours, which the colour-blind can tell apart, and white.
  std::array<std::uint32_t, 8> categories = {0x56b4e9, 0xe69f00, 0x009e73, 0xcc79a7,
                                             0xf0e442, 0x0072b2, 0xd55e00, 0xf2f2f2};
  std::uint32_t no_value = 0x777777;
};
constexpr Palette kPalette;

// The ends as bits that sort like them, those of the least inverted. Both are 0 without values.
struct ValueRange {
  std::uint32_t most;
  std::uint32_t least;
};

double FromSortable(std::uint32_t key) {
  return std::bit_cast<float>(key ^ (key >> 31 == 1 ? 1U << 31 : ~0U));
}

std::vector<std::uint32_t> ColoursBetween(double least, double most, bool whole) {
  constexpr auto kCategories = static_cast<double>(kPalette.categories.size());
  if (!whole || most - least >= kCategories) {
    if (least == most) return {kPalette.ramp[kPalette.ramp.size() / 2]};
    return {kPalette.ramp.begin(), kPalette.ramp.end()};
  }
  std::vector<std::uint32_t> colours;
  const auto first =
      static_cast<std::size_t>(least - kCategories * std::floor(least / kCategories));
  for (std::size_t i = 0; i <= static_cast<std::size_t>(most - least); ++i) {
    colours.push_back(kPalette.categories[(first + i) % kPalette.categories.size()]);
  }
  return colours;
}

// Where the agents of one kind hold a column. Without it, the type is unspecified.
struct TintSource {
  const model::AgentSet* set;
  const model::StateArray* field;
  std::uint32_t word = 0;
  v1::DataType type{};
};

std::vector<TintSource> SourcesOf(const model::Definition& definition, const std::string& name) {
  std::vector<TintSource> sources;
  for (const model::AgentSet& set : definition.schema.sets) {
    const std::vector<model::FieldColumn> columns =
        model::FieldColumnsOf(definition.description().kinds(static_cast<int>(set.number)));
    if (const model::FieldColumn* column = FindNamed(columns, name)) {
      const model::StateArray& field = GetNamed(set.fields, column->field->name(), "field");
      sources.push_back({&set, &field, column->word(), field.type});
    } else {
      sources.push_back({&set, &set.fields.front()});
    }
  }
  return sources;
}

void DispatchOver(const PassContext& context, const gpu::Kernel& kernel, const TintSource& source,
                  bool whole) {
  const model::AgentSet& set = *source.set;
  context.For(set).DispatchOverAgents(
      kernel,
      {source.field->stride(), source.word, static_cast<std::uint32_t>(source.type),
       static_cast<std::uint32_t>(whole)},
      {{"field", context.state.buffer(source.field->resource)},
       {"tinted_population", context.state.buffer(set.Own("population"))},
       {"tints_", context.picture.buffer(set.Own(kTints))}});
}

Splat DotsOf(const model::Compiler& compiler, const model::AgentSet& set) {
  std::vector<std::string> counts;
  for (const model::AgentSet& each : compiler.schema().sets) {
    counts.push_back(model::CountGlsl(each));
  }
  const auto compile = [&](const std::string& file, Macros macros) {
    macros["AGENT_GROUP_SIZE"] = std::to_string(kAgentGroupSize);
    macros["DOTS_"] = "1";
    macros["ON_LATTICE_"] = set.lattice ? "1" : "0";
    macros["EVERYBODY_"] = fmt::format("({})", fmt::join(counts, " + "));
    return compiler.Compile(
        {"engine/" + file, "dots", model::ShaderKind::kDraw, std::move(macros), {}, &set});
  };
  return {"dots", {.set = &set}, compiler.definition().description().dimensions(), compile};
}

}  // namespace

std::optional<v1::ColourScale> Legend::Scale() const {
  if (column.empty()) return std::nullopt;
  v1::ColourScale scale;
  scale.set_column(column);
  scale.set_least(std::numeric_limits<double>::quiet_NaN());
  scale.set_most(scale.least());
  std::vector<std::uint32_t> colours = {kPalette.no_value};
  if (const ValueRange keys = range.contents<ValueRange>()[0]; keys.most != 0) {
    scale.set_least(FromSortable(~keys.least));
    scale.set_most(FromSortable(keys.most));
    colours = ColoursBetween(scale.least(), scale.most(), whole);
  }
  for (const std::uint32_t colour : colours) scale.add_colours(fmt::format("#{:06x}", colour));
  return scale;
}

struct Colouring::Kernels {
  explicit Kernels(const model::Compiler& compiler)
      : find_range(CompileEngineKernel(compiler, "tint.comp", {{"FIND_RANGE", "1"}})),
        tint(CompileEngineKernel(compiler, "tint.comp")),
        lay_over(CompileEngineKernel(compiler, "overlay.comp")) {
    for (const model::AgentSet& set : compiler.schema().sets) {
      const v1::Model& model = compiler.definition().description();
      if (model::HasField(model.kinds(static_cast<int>(set.number)), "position",
                          model::PointType(model.dimensions()))) {
        dots.emplace_back(&set, DotsOf(compiler, set));
      }
    }
  }

  gpu::Kernel find_range;
  gpu::Kernel tint;
  gpu::Kernel lay_over;
  std::vector<std::pair<const model::AgentSet*, Splat>> dots;
};

Colouring::Colouring(const gpu::Device& device, const model::Definition& definition)
    : device_(device), definition_(definition) {}

Colouring::~Colouring() = default;

std::string Colouring::ColumnIn(const SizeContext& sizes) const {
  if (!definition_.engine_parameters.contains(model::kColourBy)) return {};
  const std::string& choice = sizes.parameters.Choice(model::kColourBy);
  return choice == model::kOwnColours ? "" : choice;
}

// None of them holds any of the model's code, so they can be trusted, and are quick to compile.
const Colouring::Kernels& Colouring::kernels() const {
  const std::scoped_lock lock(mutex_);
  if (!kernels_) {
    kernels_ = std::make_unique<Kernels>(
        model::Compiler(device_, definition_, model::TrustLevel::kTrusted, Seconds()));
  }
  return *kernels_;
}

void Colouring::Declare(const SizeContext& sizes, Layout& layout) const {
  const bool tinted = !ColumnIn(sizes).empty();
  for (const model::AgentSet& set : definition_.schema.sets) {
    const SizeContext own = sizes.For(set);
    layout[set.Own(kTints)] = own.Array(v1::DATA_TYPE_UINT, tinted ? own.capacity() : 1);
  }
  if (!tinted) return;
  const auto [width, height] = sizes.picture_size;
  layout[kOverlay] = {gpu::ImageShape{gpu::Format::kHalf4, width, height}, sizes.ExplainPicture()};
  layout["tint_palette"] = {BufferShape{sizeof(Palette)}};
  layout["value_range"] = {BufferShape{sizeof(ValueRange)}};
  for (const auto& [set, dots] : kernels().dots) dots.Declare(sizes.For(*set), layout);
}

Legend Colouring::Begin(const PassContext& context) const {
  Legend legend{ColumnIn(context.sizes)};
  if (legend.column.empty()) return legend;
  const std::vector<TintSource> sources = SourcesOf(definition_, legend.column);
  legend.whole = std::ranges::all_of(sources, [](const TintSource& source) {
    return !source.type || model::IsInteger(source.type);
  });
  context.commands.Label("tint");
  context.picture.Clear(kOverlay, context.commands);
  context.picture.Clear("value_range", context.commands);
  context.commands.Update(context.picture.buffer("tint_palette"), gpu::BytesOf(kPalette));
  for (const gpu::Kernel* kernel : {&kernels().find_range, &kernels().tint}) {
    for (const TintSource& source : sources) DispatchOver(context, *kernel, source, legend.whole);
  }
  legend.range = context.commands.Read(context.picture.buffer("value_range"));
  return legend;
}

void Colouring::Finish(const PassContext& context) const {
  if (ColumnIn(context.sizes).empty()) return;
  for (const auto& [set, dots] : kernels().dots) dots.Record(context.For(*set));
  const auto [width, height] = context.sizes.picture_size;
  context.commands.Label("overlay");
  context.Dispatch(kernels().lay_over, kernels().lay_over.Cover(width, height));
}

}  // namespace throng::engine
