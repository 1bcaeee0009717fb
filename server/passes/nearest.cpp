// The nearest primitive: sorts agents along a Z curve, builds a tree of boxes over that order, and
// lets the model search it. See shaders/lib/nearest.glsl.

#include <bit>

#include "server/compiler/kind_glsl.h"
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

gpu::Kernel CompileBound(const model::Compiler& compiler, const model::AgentSet& set) {
  Macros macros = {{"BOUND", "1"}};
  if (compiler.device().quirks.waits_at_fences) macros["NO_FENCES"] = "1";
  return CompileEngineKernel(compiler, "tree.comp", macros, &set);
}

gpu::Kernel CompileSearch(const PassSource& source, const model::AgentSet& searched,
                          std::uint32_t list_length) {
  return source.Compile("nearest.comp", {{"NEAREST_LIST", std::to_string(list_length)},
                                         {"AMONG_OWN", &searched == &source.set() ? "1" : "0"},
                                         {"SEARCHED_COUNT_", model::CountGlsl(searched)}});
}

class Nearest : public Pass {
 public:
  explicit Nearest(const PassSource& source)
      : declared_(source.declared),
        searched_(declared_.among().empty() ? source.set()
                                            : source.compiler.schema().set(declared_.among(0))),
        sort_blocks_(CompileStage(source.compiler, "tree.comp", "SORT_BLOCKS", searched_)),
        merge_(CompileStage(source.compiler, "tree.comp", "MERGE", searched_)),
        bound_(CompileBound(source.compiler, searched_)),
        search_few_(CompileSearch(source, searched_, kShortList)),
        search_many_(CompileSearch(source, searched_, kLongList)) {}

  void Declare(const SizeContext& seekers, Layout& layout) const override {
    const SizeContext sizes = seekers.For(searched_);
    const std::uint64_t leaves = LeafCount(sizes.capacity());
    for (const char* name : {"tree_points", "tree_merged"}) {
      Widen(layout, name, sizes.Array(v1::DATA_TYPE_VEC4, sizes.capacity()));
    }
    for (const char* name : {"tree_lows", "tree_highs"}) {
      Widen(layout, name, sizes.Array(v1::DATA_TYPE_VEC4, 2 * leaves));
    }
    Widen(layout, "tree_arrivals", sizes.Array(v1::DATA_TYPE_UINT, leaves));
  }

  void Record(const PassContext& context) const override {
    const std::uint32_t agents = context.sizes.For(searched_).capacity();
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

 private:
  const v1::Pass& declared_;
  const model::AgentSet& searched_;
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
  model::Require(pass.among_size() <= 1, "a pass can look for the nearest of one kind only");
  model::CheckPositions(manifest.model(), pass);
}

}  // namespace

Primitive NearestPrimitive() {
  return {{.name = "nearest",
           .keys = {{"count"}},
           .check = CheckNearest,
           .rules_library = "lib/nearest.glsl",
           .search_template = "nearest.glsl",
           .resources =
               {{"tree_points",
                 "uses for_each_nearest, so its pass needs primitive = \"nearest\" and a count"}},
           .reorders_agents = true},
          Make<Nearest>};
}

}  // namespace throng::engine
