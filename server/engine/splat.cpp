// The splat primitive: draws the shapes of all agents. See shaders/lib/shapes.glsl.

#include <algorithm>
#include <array>
#include <optional>

#include "server/engine/pass.h"

namespace throng::engine {
namespace {

// As in lib/shapes.glsl.
constexpr std::uint64_t kQueueBytes = 16 + 65'535 * 48;
constexpr std::uint32_t kInkLayers = 4;
// Room for a tile for each agent, and for large ones to cover the largest picture 16 times over.
constexpr std::uint64_t kSpareTiles = 1 << 18;
constexpr std::uint64_t kMostTiles = 1 << 22;
constexpr std::uint64_t kTileBytes = 12;
// Bounds the work of one workgroup on a shape that fills the picture.
constexpr std::uint64_t kPixelsPerSlice = 1 << 18;
// Pixels that one invocation resolves.
constexpr std::uint32_t kColumn = 16;

class Splat : public Pass {
 public:
  explicit Splat(const PassSource& source)
      : name_(source.declared.function()),
        resolve_(source.Compile("splat_resolve.comp", {{"COLUMN", std::to_string(kColumn)}})) {
    if (source.compiler.definition().description().dimensions() == 3) AddSweep(source, "1");
    AddSweep(source, "0");
  }

  void Declare(const Setting& setting, Layout& layout) const override {
    const auto [width, height] = setting.picture_size;
    layout["ink"] = {gpu::ImageShape{gpu::Format::kUint, width, height, kInkLayers},
                     setting.ExplainPicture()};
    layout["shape_queue"] = {BufferShape{kQueueBytes}};
    if (sweeps_[0].traced) {
      const std::uint64_t tiles = std::min(setting.capacity() + kSpareTiles, kMostTiles);
      layout["tile_queue"] = {BufferShape{16 + tiles * kTileBytes}};
    }
  }

  void Record(const Recording& recording) const override {
    const auto [width, height] = recording.setting.picture_size;
    const auto slices =
        static_cast<std::uint32_t>(gpu::DivideUp(std::uint64_t{width} * height, kPixelsPerSlice));
    const gpu::Buffer& queue = recording.picture.buffer("shape_queue");
    const auto tiles = [&] { return recording.picture.buffer("tile_queue"); };

    recording.commands.Label(name_);
    recording.picture.Clear("ink", recording.commands);
    for (const Sweep& sweep : sweeps_) {
      recording.commands.Update(queue, gpu::BytesOf(std::array{0U, slices, 1U, 0U}));
      if (sweep.traced) {
        recording.commands.Update(tiles(), gpu::BytesOf(std::array{0U, 1U, 1U, 0U}));
      }
      recording.DispatchOverAgents(sweep.agents);
      recording.Dispatch(sweep.queued, queue);
      if (sweep.traced) recording.Dispatch(*sweep.traced, tiles());
    }
    recording.commands.Label("resolve");
    recording.Dispatch(resolve_, resolve_.Cover(width, gpu::DivideUp(height, kColumn)));
  }

 private:
  // Every shape once: in 3D first for depth, and then for colour.
  struct Sweep {
    gpu::Kernel agents;
    gpu::Kernel queued;
    std::optional<gpu::Kernel> traced;
  };

  void AddSweep(const PassSource& source, const std::string& depth_only) {
    sweeps_.push_back({source.Compile("splat.comp", {{"DEPTH_ONLY", depth_only}}),
                       source.Compile("splat_queued.comp", {{"DEPTH_ONLY", depth_only}})});
    if (const std::string& trace = source.declared.trace(); !trace.empty()) {
      sweeps_.back().traced =
          source.Compile("splat_traced.comp", {{"DEPTH_ONLY", depth_only}, {"TRACE", trace}});
    }
  }

  std::string name_;
  std::vector<Sweep> sweeps_;
  gpu::Kernel resolve_;
};

}  // namespace

std::unique_ptr<Pass> MakeSplat(const PassSource& source) {
  return std::make_unique<Splat>(source);
}

}  // namespace throng::engine
