// The distance primitive. Its equations are in shaders/engine/distance/march.comp.

#include <algorithm>
#include <cmath>
#include <string>

#include "server/manifest/grid_checks.h"
#include "server/passes/pass.h"

namespace throng::engine {
namespace {

// In a lap, each lane visits one texel of the front. A workgroup cannot be sliced, so a dispatch
// has only so many, which lavapipe's limit on loops also allows.
constexpr std::uint32_t kLapsOfMarch = 32'768;

// The texels of one invocation, in the stages that visit them all.
constexpr std::uint32_t kRowsOfSurvey = 16;

// As in distance/state.glsl.
constexpr std::uint64_t kMarchStatusBytes = 40;

gpu::Kernel CompileDistanceStage(const PassSource& source, const char* stage) {
  Macros macros = {{stage, "1"}, {"ROWS_", std::to_string(kRowsOfSurvey)}};
  if (!source.ValueOf("blocked").empty()) macros["IS_WALL_"] = source.FunctionOf("blocked");
  return source.Compile("distance/texels.comp", macros);
}

class DistancePass : public Pass {
 public:
  explicit DistancePass(const PassSource& source)
      : function_(source.declared.function()),
        grid_(source.grid()),
        lanes_(source.compiler.device().quirks.slow_wide_groups ? 8 : 256),
        survey_(CompileDistanceStage(source, "SURVEY_")),
        begin_(CompileDistanceStage(source, "BEGIN_")),
        march_(CompileEngineKernel(
            source.compiler, "distance/march.comp",
            {{"LANES", fmt::format("{}u", lanes_)}, {"LAPS", fmt::format("{}u", kLapsOfMarch)}})),
        copy_(CompileDistanceStage(source, "COPY_")) {}

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    Allocation words = sizes.Of(grid_);
    auto& shape = std::get<gpu::ImageShape>(words.shape);
    shape.format = gpu::Format::kUint;
    shape.layers = 1;
    const std::uint64_t texels = std::uint64_t{shape.width} * shape.height;
    layout[NameOf("map")] = layout[NameOf("bits")] = words;
    layout[NameOf("front")] = {sizes.Array(v1::DATA_TYPE_UINT, 2 * texels).shape, words.cause};
    layout[NameOf("status")] = {BufferShape{kMarchStatusBytes}};
  }

  void Record(const PassContext& context) const override {
    const Storage& state = context.state;
    const gpu::Resources own = {{"distance_map", state.image(NameOf("map"))},
                                {"distance_bits", state.image(NameOf("bits"))},
                                {"distance_front", state.buffer(NameOf("front"))},
                                {"distance_status", state.buffer(NameOf("status"))}};
    const gpu::ImageShape& shape = state.image(grid_.resource).shape();
    const gpu::Groups texels =
        survey_.Cover(shape.width, gpu::DivideUp(shape.height, kRowsOfSurvey));
    context.commands.Label("distance, " + function_);
    context.Dispatch(survey_, texels, {}, own);
    context.Dispatch(begin_, texels, {}, own);
    for (std::uint64_t left = MostMarches(shape, context.sizes.world); left > 0; --left) {
      context.Dispatch(march_, march_.Cover(1), {}, own);
    }
    context.Dispatch(copy_, texels, {}, own);
  }

 private:
  // Only the device knows when the march is over, so it gets enough dispatches for any walls. Each
  // round settles a texel, and has at most one lap that is not full. A texel is visited in at most
  // 2 + aspect^2 rounds. Past an aspect of 16, the march may fail rather than every step be slow.
  std::uint64_t MostMarches(const gpu::ImageShape& shape, const World& world) const {
    const double ratio = (double{world.size[0]} / shape.width) * shape.height / world.size[1];
    const double aspect = std::min(std::max(ratio, 1 / ratio), 16.0);
    const double laps = (1 + (2 + aspect * aspect) / lanes_) * shape.width * shape.height;
    return static_cast<std::uint64_t>(std::ceil(laps / kLapsOfMarch));
  }

  std::string NameOf(std::string_view part) const {
    return fmt::format("distance {} of {}", part, grid_.name);
  }

  std::string function_;
  const model::StateArray& grid_;
  std::uint32_t lanes_;
  gpu::Kernel survey_;
  gpu::Kernel begin_;
  gpu::Kernel march_;
  gpu::Kernel copy_;
};

void CheckDistance(const v1::Manifest& manifest, const v1::Pass& pass, bool drawing) {
  model::Require(!drawing, "a draw pass cannot measure distances");
  model::Require(pass.radius().empty(), "distance takes no 'radius'");
  model::Require(
      model::FlatGrid(manifest.model(), pass.over(), "distance").type() == v1::DATA_TYPE_FLOAT,
      "distance must be over a grid of float");
}

}  // namespace

Primitive DistancePrimitive() {
  return {{.name = "distance",
           .function = {"bool", "ivec2 texel"},
           .keys = {{"blocked",
                     {"bool", "ivec2 texel"},
                     "'blocked' is for a pass with primitive = \"distance\""}},
           .check = CheckDistance,
           .rules_library = "lib/distance.glsl",
           .draw_library = "lib/distance.glsl"},
          Make<DistancePass>};
}

}  // namespace throng::engine
