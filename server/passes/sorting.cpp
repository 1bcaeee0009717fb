// The primitives that sort agents by cell: sort and neighbours. See shaders/engine/sort.comp.

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "server/passes/pass.h"
#include "server/passes/prefix_sum.h"

namespace throng::engine {
namespace {

// As in shaders/engine/few_neighbours.comp.
constexpr std::uint32_t kFewAgents = 128;

// Whether something other than the neighbour search takes the model's agents out of id order.
bool OthersReorder(const model::Definition& definition) {
  return std::ranges::any_of(definition.primitives, [&](const model::PrimitiveSyntax& primitive) {
    return primitive.reorders_agents && primitive.name != "neighbours" &&
           model::Uses(definition.manifest, primitive.name);
  });
}

// What both primitives start with: counting the agents in each cell.
class CellPass : public Pass {
 public:
  CellPass(const PassSource& source, const std::string& counting_stage)
      : declared_(source.declared),
        prefix_sum_(source.compiler),
        count_(CompileStage(source.compiler, "sort.comp", counting_stage)) {}

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    const std::uint32_t cells = MostCells(sizes.capacity());
    layout["cell_starts"] = sizes.Array(v1::DATA_TYPE_UINT, cells + 1);
    PrefixSum::Declare(sizes, cells + 1, layout);
  }

 protected:
  // Clears the named arrays, fills cell_starts, and returns the context with the cells in its
  // constants.
  PassContext CountCells(PassContext context, std::uint32_t crowd_limit,
                         std::initializer_list<std::string_view> to_clear = {}) const {
    const SizeContext& sizes = context.sizes;
    context.constants.cells = CellsFor(sizes.world, sizes.parameters.Reach(declared_.radius()),
                                       sizes.capacity(), crowd_limit);
    context.commands.Label("sort by cell");
    context.state.Clear("cell_starts", context.commands);
    for (const std::string_view name : to_clear) context.state.Clear(name, context.commands);
    context.DispatchOverAgents(count_);
    prefix_sum_.Record(context, "cell_starts", context.constants.cells.total() + 1);
    return context;
  }

  const v1::Pass& declared_;

 private:
  PrefixSum prefix_sum_;
  gpu::Kernel count_;
};

class Sort : public CellPass {
 public:
  explicit Sort(const PassSource& source)
      : CellPass(source, "ARRIVE"), place_(CompileStage(source.compiler, "sort.comp", "PLACE")) {}

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    CellPass::Declare(sizes, layout);
    layout["sort_arrivals"] = sizes.Array(v1::DATA_TYPE_UINT, sizes.capacity());
  }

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
      : CellPass(source, "COUNT"),
        link_(CompileStage(source.compiler, "sort.comp", "LINK")),
        rank_(CompileStage(source.compiler, "sort.comp", "RANK")),
        search_(source.Compile("neighbours.comp")),
        search_few_(source.Compile("few_neighbours.comp")) {
    if (OthersReorder(source.compiler.definition())) {
      order_by_id_ = CompileEngineKernel(source.compiler, "order_by_id.comp");
    }
  }

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    if (sizes.capacity() <= kFewAgents) return;
    CellPass::Declare(sizes, layout);
    for (const char* name : {"bucket_heads", "bucket_links", "bucket_sums"}) {
      layout[name] = sizes.Array(v1::DATA_TYPE_UINT, sizes.capacity());
    }
  }

  void Record(const PassContext& unsorted) const override {
    if (unsorted.sizes.capacity() <= kFewAgents) return RecordForFew(unsorted);
    const auto crowd_limit =
        static_cast<std::uint32_t>(unsorted.sizes.parameters.Size("crowd_limit"));
    const PassContext context =
        CountCells(unsorted, crowd_limit, {"crowding", "bucket_heads", "bucket_sums"});
    context.commands.Label("sort within cells");
    context.DispatchOverAgents(link_);
    context.DispatchOverAgents(rank_);
    context.commands.Label(declared_.function());
    context.DispatchOverAgents(search_);
  }

  bool breeds() const override { return search_.Uses("fates"); }

 private:
  // Agents start in id order, and are put back in it whenever their number is set. Births and
  // deaths keep it, and a capacity changes only at a reset.
  void RecordForFew(PassContext context) const {
    context.constants.cells.reach =
        static_cast<float>(context.sizes.parameters.Reach(declared_.radius()));
    context.commands.Label(declared_.function());
    if (order_by_id_) {
      context.DispatchOverAgents(*order_by_id_);
      context.AdoptSortedAgents();
    }
    context.Dispatch(search_few_, gpu::Folded(1));
  }

  gpu::Kernel link_;
  gpu::Kernel rank_;
  gpu::Kernel search_;
  gpu::Kernel search_few_;
  std::optional<gpu::Kernel> order_by_id_;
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
