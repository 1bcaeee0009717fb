// The splat primitive: draws the shapes of all agents. See shaders/lib/shapes.glsl.

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "server/passes/pass.h"

namespace throng::engine {
namespace {

// As in lib/ink.glsl and lib/shapes.glsl.
constexpr std::uint64_t kQueueHeaderBytes = 32;
constexpr std::uint64_t kShapeBytes = 48;
constexpr std::uint64_t kTileBytes = 12;
constexpr std::uint32_t kInkLayers = 4;
// Beside a tile for each agent, room for large ones to cover the largest band 64 times over.
constexpr std::uint64_t kSpareTiles = 1 << 18;
// Bounds the work of one workgroup on a shape that fills the picture.
constexpr std::uint64_t kPixelsPerSharer = 1 << 18;
// Pixels that one invocation resolves.
constexpr std::uint32_t kColumn = 16;

// Agents are drawn in runs, so that the queues can have room for each of a run. It is a whole
// number of workgroups.
std::uint32_t RunLength(const SizeContext& sizes) {
  return std::bit_ceil(std::clamp(sizes.capacity(), 1U << 15, 1U << 17));
}

class Splat : public Pass {
 public:
  explicit Splat(const PassSource& source)
      : name_(source.declared.function()),
        resolve_(source.Compile("splat_resolve.comp", {{"COLUMN", std::to_string(kColumn)}})) {
    if (source.compiler.definition().description().dimensions() == 3) AddSweep(source, "1");
    AddSweep(source, "0");
  }

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    const std::uint64_t run = RunLength(sizes);
    const auto shapes =
        std::clamp<std::uint64_t>(std::uint64_t{8} * sizes.capacity(), 1 << 16, 1 << 18);
    layout["ink"] = {
        gpu::ImageShape{gpu::Format::kUint, sizes.picture_size[0], sizes.band_rows(), kInkLayers},
        sizes.ExplainPicture()};
    Widen(layout, "shape_queue",
          {BufferShape{kQueueHeaderBytes + shapes * kShapeBytes}, sizes.ExplainPicture()});
    if (sweeps_[0].traced) {
      Widen(layout, "tile_queue",
            {BufferShape{16 + (run + kSpareTiles) * kTileBytes}, sizes.ExplainPicture()});
    }
  }

  void Record(const PassContext& context) const override {
    const SizeContext& sizes = context.sizes;
    const auto [width, height] = sizes.picture_size;
    for (std::uint32_t row = 0; row < height; row += sizes.band_rows()) {
      context.commands.Label(name_);
      context.picture.Clear("ink", context.commands);
      for (const Sweep& sweep : sweeps_) {
        for (std::uint32_t slot = 0; slot < sizes.capacity(); slot += RunLength(sizes)) {
          RecordRun(context, sweep, row, slot);
        }
      }
      context.commands.Label("resolve");
      context.Dispatch(resolve_, resolve_.Cover(width, gpu::DivideUp(sizes.band_rows(), kColumn)),
                       {row});
    }
  }

 private:
  // Every shape once: in 3D first for depth, and then for colour.
  struct Sweep {
    gpu::Kernel agents;
    gpu::Kernel queued;
    std::optional<gpu::Kernel> traced;
  };

  static void RecordRun(PassContext context, const Sweep& sweep, std::uint32_t row,
                        std::uint32_t slot) {
    const SizeContext& sizes = context.sizes;
    context.workload.erratic = true;
    const auto sharers = static_cast<std::uint32_t>(
        gpu::DivideUp(std::uint64_t{sizes.picture_size[0]} * sizes.band_rows(), kPixelsPerSharer));
    const gpu::Buffer& queue = context.picture.buffer("shape_queue");
    const auto tiles = [&] { return context.picture.buffer("tile_queue"); };

    context.commands.Update(queue, gpu::BytesOf(std::array{0U, sharers, 1U, 0U, 0U}));
    if (sweep.traced) context.commands.Update(tiles(), gpu::BytesOf(std::array{0U, 1U, 1U, 0U}));
    const std::uint32_t agents = std::min(RunLength(sizes), sizes.capacity() - slot);
    context.Dispatch(sweep.agents, sweep.agents.Cover(agents), {row, slot});
    context.Dispatch(sweep.queued, queue, {row, sharers});
    if (sweep.traced) context.Dispatch(*sweep.traced, tiles(), {row});
  }

  void AddSweep(const PassSource& source, const std::string& depth_only) {
    sweeps_.push_back({source.Compile("splat.comp", {{"DEPTH_ONLY", depth_only}}),
                       source.Compile("splat_queued.comp", {{"DEPTH_ONLY", depth_only}})});
    if (!source.ValueOf("trace").empty()) {
      sweeps_.back().traced = source.Compile(
          "splat_traced.comp", {{"DEPTH_ONLY", depth_only}, {"TRACE", source.FunctionOf("trace")}});
    }
  }

  std::string name_;
  std::vector<Sweep> sweeps_;
  gpu::Kernel resolve_;
};

constexpr const char* kWhereToTrace = "'trace' is for splat passes in 3D";

bool Traces(const v1::Manifest&, const v1::Pass& pass) {
  return !model::ValueOf(pass, "trace").empty();
}

void CheckSplat(const v1::Manifest& manifest, const v1::Pass& pass, bool drawing) {
  model::Require(!Traces(manifest, pass) || manifest.model().dimensions() == 3, kWhereToTrace);
  model::Require(drawing, "splat is for draw passes");
}

}  // namespace

Primitive SplatPrimitive() {
  return {
      {.name = "splat",
       .function = {"void", "{agent} agent"},
       .keys = {{"trace", {"vec4", "{agent} agent, vec2 pixel, out float depth"}, kWhereToTrace}},
       .check = CheckSplat,
       .draw_library = "lib/shapes.glsl",
       .resources = {{"ink", "draws shapes, so its pass needs primitive = \"splat\""},
                     {"tile_queue", "calls draw_traced(), so its pass needs a 'trace'", Traces}}},
      Make<Splat>};
}

}  // namespace throng::engine
