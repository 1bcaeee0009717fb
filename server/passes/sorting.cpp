// The primitives that sort agents by cell: sort and neighbours. See shaders/engine/sort.comp.

#include <algorithm>

#include "server/passes/pass.h"
#include "server/passes/prefix_sum.h"

namespace throng::engine {
namespace {

// What both primitives start with: counting the agents in each cell.
class CellPass : public Pass {
 public:
  explicit CellPass(const PassSource& source)
      : declared_(source.declared),
        prefix_sum_(source.compiler),
        count_cells_(CompileStage(source.compiler, "sort.comp", "COUNT_CELLS")) {}

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    const std::uint32_t cells = MostCells(sizes.capacity());
    layout["cell_starts"] = sizes.Array(v1::DATA_TYPE_UINT, cells + 1);
    layout["sort_arrivals"] = sizes.Array(v1::DATA_TYPE_UINT, sizes.capacity());
    PrefixSum::Declare(sizes, std::max(cells, sizes.capacity()) + 1, layout);
  }

 protected:
  // Fills cell_starts, and returns the context with the cells in its constants.
  PassContext CountCells(PassContext context, std::uint32_t crowd_limit) const {
    const SizeContext& sizes = context.sizes;
    context.constants.cells = CellsFor(sizes.world, sizes.parameters.Reach(declared_.radius()),
                                       sizes.capacity(), crowd_limit);
    context.commands.Label("sort by cell");
    context.state.Clear("cell_starts", context.commands);
    context.DispatchOverAgents(count_cells_);
    prefix_sum_.Record(context, "cell_starts", context.constants.cells.total() + 1);
    return context;
  }

  const v1::Pass& declared_;
  PrefixSum prefix_sum_;

 private:
  gpu::Kernel count_cells_;
};

class Sort : public CellPass {
 public:
  explicit Sort(const PassSource& source)
      : CellPass(source), place_(CompileStage(source.compiler, "sort.comp", "PLACE")) {}

  void Record(const PassContext& context) const override {
    if (!context.sort_due) return;
    CountCells(context, 0).DispatchOverAgents(place_);
    context.AdoptSortedAgents();
  }

 private:
  gpu::Kernel place_;
};

class Neighbours : public CellPass {
 public:
  explicit Neighbours(const PassSource& source)
      : CellPass(source),
        count_buckets_(CompileStage(source.compiler, "sort.comp", "COUNT_BUCKETS")),
        list_(CompileStage(source.compiler, "sort.comp", "LIST")),
        rank_(CompileStage(source.compiler, "sort.comp", "RANK")),
        search_(source.Compile("neighbours.comp")) {}

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    CellPass::Declare(sizes, layout);
    layout["bucket_starts"] = sizes.Array(v1::DATA_TYPE_UINT, sizes.capacity() + 1);
    layout["sort_buckets"] = sizes.Array(v1::DATA_TYPE_UINT, sizes.capacity());
    layout["sort_keys"] = sizes.Array(v1::DATA_TYPE_UINT, sizes.capacity());
  }

  void Record(const PassContext& unsorted) const override {
    const auto crowd_limit =
        static_cast<std::uint32_t>(unsorted.sizes.parameters.Size("crowd_limit"));
    const PassContext context = CountCells(unsorted, crowd_limit);
    context.commands.Label("sort within cells");
    context.state.Clear("crowding", context.commands);
    context.state.Clear("bucket_starts", context.commands);
    context.DispatchOverAgents(count_buckets_);
    prefix_sum_.Record(context, "bucket_starts", context.sizes.capacity() + 1);
    context.DispatchOverAgents(list_);
    context.DispatchOverAgents(rank_);
    context.commands.Label(declared_.function());
    context.DispatchOverAgents(search_);
  }

  bool breeds() const override { return search_.Uses("fates"); }

 private:
  gpu::Kernel count_buckets_;
  gpu::Kernel list_;
  gpu::Kernel rank_;
  gpu::Kernel search_;
};

void CheckCellPass(const v1::Manifest& manifest, const v1::Pass& pass, bool drawing) {
  model::Require(!drawing, "a draw pass cannot sort agents or search for neighbours");
  model::Require(!pass.radius().empty(), "this primitive needs a 'radius'");
  model::Require(pass.over() == model::kAgents, "this primitive is over agents");
  GetNamed(manifest.model().fields(), "position", "field");
}

}  // namespace

Primitive SortPrimitive() {
  return {
      {.name = "sort", .needs_function = false, .check = CheckCellPass, .reorders_agents = true},
      Make<Sort>};
}

Primitive NeighboursPrimitive() {
  return {
      {.name = "neighbours",
       .check = CheckCellPass,
       .rules_library = "lib/neighbours.glsl",
       .declarations = "engine/neighbours.toml",
       .resources =
           {{"cell_starts",
             "uses for_each_neighbour, so its pass needs primitive = \"neighbours\" and a radius"}},
       .counters = {{"crowding", 2}, {"crowding_history", 1}},
       .reorders_agents = true,
       .if_loop_cut = "if an agent has too many neighbours, use a GPU, or sample them with a "
                      "crowd_limit between 1 and 16384"},
      Make<Neighbours>};
}

}  // namespace throng::engine
