#include "server/passes/splat.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace throng::engine {
namespace {

// As in lib/ink.glsl and lib/shapes.glsl.
constexpr std::uint64_t kQueueHeaderBytes = 32;
constexpr std::uint64_t kShapeBytes = 48;
constexpr std::uint64_t kTileBytes = 12;
constexpr std::uint32_t kInkLayers = 4;
// Beside a tile for each agent, room for large ones to cover a canvas of 2^24 pixels 64 times over.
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

constexpr const char* kWhereToTrace = "'trace' is for splat passes in 3D";

bool Traces(const v1::Manifest&, const v1::Pass& pass) {
  return !model::ValueOf(pass, "trace").empty();
}

void CheckSplat(const v1::Manifest& manifest, const v1::Pass& pass, bool drawing) {
  model::Require(!Traces(manifest, pass) || manifest.model().dimensions() == 3, kWhereToTrace);
  model::Require(!Traces(manifest, pass) || !FindNamed(manifest.model().links(), pass.over()),
                 "'trace' is for agents, not links");
  model::Require(drawing, "splat is for draw passes");
}

std::unique_ptr<Pass> MakeSplat(const PassSource& source) {
  const v1::Model& model = source.compiler.definition().description();
  const std::string& over = source.declared.over();
  const Items items = FindNamed(model.links(), over) ? Items::Named(source.compiler.schema(), over)
                                                     : Items{.set = &source.set()};
  return std::make_unique<Splat>(source.declared.function(), items, model.dimensions(),
                                 std::bind_front(&PassSource::Compile, &source),
                                 source.ValueOf("trace").empty() ? "" : source.FunctionOf("trace"));
}

}  // namespace

Splat::Splat(std::string name, Items items, std::uint32_t dimensions, const Compile& compile,
             const std::string& trace)
    : name_(std::move(name)),
      items_(items),
      resolve_(compile("splat_resolve.comp", {{"COLUMN", std::to_string(kColumn)}})) {
  const auto add_sweep = [&](const std::string& depth_only) {
    sweeps_.push_back({compile("splat.comp", {{"DEPTH_ONLY", depth_only},
                                              {"OVER_AGENTS_", items.set ? "1" : "0"},
                                              {"ITEM_COUNT_", items.CountGlsl()},
                                              {"LOAD_ITEM_", items.LoadGlsl()},
                                              {"ITEM_", items.ValueGlsl()}}),
                       compile("splat_queued.comp", {{"DEPTH_ONLY", depth_only}})});
    if (trace.empty()) return;
    sweeps_.back().traced =
        compile("splat_traced.comp", {{"DEPTH_ONLY", depth_only}, {"TRACE", trace}});
  };
  if (dimensions == 3) add_sweep("1");
  add_sweep("0");
}

void Splat::Declare(const SizeContext& sizes, Layout& layout) const {
  const std::uint64_t run = RunLength(sizes);
  const auto shapes =
      std::clamp<std::uint64_t>(std::uint64_t{8} * sizes.capacity(), 1 << 16, 1 << 18);
  layout["ink"] = sizes.Canvas(gpu::Format::kUint, kInkLayers);
  Widen(layout, "shape_queue",
        {BufferShape{kQueueHeaderBytes + shapes * kShapeBytes}, sizes.ExplainPicture()});
  if (sweeps_[0].traced) {
    Widen(layout, "tile_queue",
          {BufferShape{16 + (run + kSpareTiles) * kTileBytes}, sizes.ExplainPicture()});
  }
}

std::uint32_t Splat::Tinted(const PassContext& context) const {
  return items_.set && context.picture.layout().contains(kOverlay) ? 1 : 0;
}

void Splat::Record(const PassContext& context) const {
  const SizeContext& sizes = context.sizes;
  const auto [width, height] = sizes.picture.canvas;
  gpu::Resources target;
  if (Tinted(context) != 0) target["canvas"] = context.picture.image(kOverlay);
  context.commands.Label(name_);
  context.picture.Clear("ink", context.commands);
  for (const Sweep& sweep : sweeps_) {
    for (std::uint32_t slot = 0; slot < items_.Room(context); slot += RunLength(sizes)) {
      RecordRun(context, sweep, slot);
    }
  }
  context.commands.Label("resolve");
  context.Dispatch(resolve_, resolve_.Cover(width, gpu::DivideUp(height, kColumn)),
                   {Tinted(context)}, target);
}

void Splat::RecordRun(PassContext context, const Sweep& sweep, std::uint32_t slot) const {
  const SizeContext& sizes = context.sizes;
  context.workload.erratic = true;
  const auto [width, height] = sizes.picture.canvas;
  const auto sharers =
      static_cast<std::uint32_t>(gpu::DivideUp(std::uint64_t{width} * height, kPixelsPerSharer));
  const gpu::Buffer& queue = context.picture.buffer("shape_queue");
  const auto tiles = [&] { return context.picture.buffer("tile_queue"); };
  const gpu::Resources tints = {{"tints_", context.picture.buffer(sizes.set.Own(kTints))}};

  context.commands.Update(queue, gpu::BytesOf(std::array{0U, sharers, 1U, 0U, 0U}));
  if (sweep.traced) context.commands.Update(tiles(), gpu::BytesOf(std::array{0U, 1U, 1U, 0U}));
  const auto items = std::min<std::uint64_t>(RunLength(sizes), items_.Room(context) - slot);
  context.Dispatch(sweep.agents, sweep.agents.Cover(items), {slot, Tinted(context)}, tints);
  context.Dispatch(sweep.queued, queue, {sharers});
  if (sweep.traced) context.Dispatch(*sweep.traced, tiles(), {Tinted(context)}, tints);
}

Primitive SplatPrimitive() {
  return {
      {.name = "splat",
       .function = {"void", "{agent} agent"},
       .keys = {{"trace", {"vec4", "{agent} agent, vec2 pixel, out float depth"}, kWhereToTrace}},
       .check = CheckSplat,
       .draw_library = "lib/shapes.glsl",
       .resources = {{"ink", "draws shapes, so its pass needs primitive = \"splat\""},
                     {"tile_queue", "calls draw_traced(), so its pass needs a 'trace'", Traces}}},
      MakeSplat};
}

}  // namespace throng::engine
