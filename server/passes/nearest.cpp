// The nearest primitive: sorts agents along a Z curve, builds a tree of boxes over that order, and
// lets the model search it. See shaders/lib/nearest.glsl.

#include <bit>

#include "server/passes/pass.h"

namespace throng::engine {
namespace {

// As in lib/nearest.glsl and engine/tree.comp.
constexpr std::uint32_t kLeafSize = 8;
constexpr std::uint32_t kMergedByEach = 8;
constexpr std::uint32_t kSortedBlock = 1024;

// The list of the best so far lives in registers, so a short one gets a kernel of its own.
constexpr std::uint32_t kShortList = 8;
constexpr std::uint32_t kLongList = 32;

std::uint32_t LeafCount(std::uint32_t agents) {
  return std::bit_ceil(static_cast<std::uint32_t>(gpu::DivideUp(agents, kLeafSize)));
}

gpu::Kernel CompileBound(const model::Compiler& compiler) {
  Macros macros = {{"BOUND", "1"}};
  if (compiler.device().quirks.waits_at_fences) macros["NO_FENCES"] = "1";
  return CompileEngineKernel(compiler, "tree.comp", macros);
}

gpu::Kernel CompileSearch(const PassSource& source, std::uint32_t list_length) {
  return source.Compile("nearest.comp", {{"NEAREST_LIST", std::to_string(list_length)}});
}

class Nearest : public Pass {
 public:
  explicit Nearest(const PassSource& source)
      : declared_(source.declared),
        sort_blocks_(CompileStage(source.compiler, "tree.comp", "SORT_BLOCKS")),
        merge_(CompileStage(source.compiler, "tree.comp", "MERGE")),
        bound_(CompileBound(source.compiler)),
        search_few_(CompileSearch(source, kShortList)),
        search_many_(CompileSearch(source, kLongList)) {}

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    layout["tree_points"] = layout["tree_merged"] =
        sizes.Array(v1::DATA_TYPE_VEC4, sizes.capacity());
    layout["tree_lows"] = layout["tree_highs"] =
        sizes.Array(v1::DATA_TYPE_VEC4, std::uint64_t{2} * LeafCount(sizes.capacity()));
    layout["tree_arrivals"] = sizes.Array(v1::DATA_TYPE_UINT, LeafCount(sizes.capacity()));
  }

  void Record(const PassContext& context) const override {
    const std::uint32_t agents = context.sizes.capacity();
    const std::uint32_t leaves = LeafCount(agents);
    context.commands.Label("tree");
    context.Dispatch(sort_blocks_, gpu::Folded(gpu::DivideUp(agents, kSortedBlock)));
    for (std::uint32_t run = kSortedBlock; run < agents; run *= 2) {
      context.Dispatch(merge_, merge_.Cover(gpu::DivideUp(agents, kMergedByEach)), {run});
      context.mutable_state->Swap("tree_points", "tree_merged");
    }
    context.Dispatch(bound_, bound_.Cover(leaves), {leaves});

    const auto count = static_cast<std::uint32_t>(
        context.sizes.parameters.Size(model::ValueOf(declared_, "count")));
    context.commands.Label(declared_.function());
    context.DispatchOverAgents(count <= kShortList ? search_few_ : search_many_, {count, leaves});
  }

  bool breeds() const override { return search_few_.Uses("fates"); }

 private:
  const v1::Pass& declared_;
  gpu::Kernel sort_blocks_;
  gpu::Kernel merge_;
  gpu::Kernel bound_;
  gpu::Kernel search_few_;
  gpu::Kernel search_many_;
};

void CheckNearest(const v1::Manifest& manifest, const v1::Pass& pass, bool drawing) {
  model::Require(!drawing, "a draw pass cannot search for the nearest agents");
  const v1::Parameter& count = model::Visible(manifest.model(), model::ValueOf(pass, "count"));
  model::Require(count.type() == v1::Parameter::TYPE_INT && !count.per() && count.min(0) >= 0 &&
                     count.max(0) <= kLongList,
                 "'count' must name an int parameter between 0 and 32");
  GetNamed(manifest.model().fields(), "position", "field");
}

}  // namespace

Primitive NearestPrimitive() {
  return {{.name = "nearest",
           .keys = {{"count"}},
           .check = CheckNearest,
           .rules_library = "lib/nearest.glsl",
           .resources =
               {{"tree_points",
                 "uses for_each_nearest, so its pass needs primitive = \"nearest\" and a count"}},
           .reorders_agents = true},
          Make<Nearest>};
}

}  // namespace throng::engine
