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

std::vector<const model::AgentSet*> SearchedSets(const PassSource& source) {
  std::vector<const model::AgentSet*> sets;
  for (const model::AgentSet& set : source.compiler.schema().sets) {
    if (model::Searches(source.compiler.definition().description(), source.declared, set.name)) {
      sets.push_back(&set);
    }
  }
  return sets;
}

// Whether anything but a search for neighbours of their own kind alone may take the agents out of
// id order.
bool OthersReorder(const model::Definition& definition, const model::AgentSet& set) {
  return std::ranges::any_of(model::AllPasses(definition.manifest), [&](const v1::Pass* pass) {
    const auto* primitive = FindNamed(definition.primitives, pass->primitive());
    return primitive && primitive->reorders_agents &&
           (primitive->name != "neighbours" || pass->among_size() > 1) &&
           model::Searches(definition.description(), *pass, set.name);
  });
}

// What both primitives start with: finding where the agents of each cell will be.
class CellStarts {
 public:
  CellStarts(const model::Compiler& compiler, const model::AgentSet& set, const std::string& stage)
      : name_(set.Own("cell_starts")),
        prefix_sum_(compiler),
        count_(CompileStage(compiler, "sort.comp", stage, set)) {}

  // For a grid that suits this many agents.
  void Declare(const SizeContext& sizes, std::uint32_t agents, Layout& layout) const {
    Widen(layout, name_, sizes.Array(v1::DATA_TYPE_UINT, MostCells(agents) + 1));
    PrefixSum::Declare(sizes, MostCells(agents) + 1, layout);
  }

  // The context must have the cells in its constants.
  void Record(const PassContext& context) const {
    context.state.Clear(name_, context.commands);
    context.DispatchOverAgents(count_);
    prefix_sum_.Record(context, name_, context.constants.cells.total() + 1);
  }

 private:
  std::string name_;
  PrefixSum prefix_sum_;
  gpu::Kernel count_;
};

class Sort : public Pass {
 public:
  explicit Sort(const PassSource& source)
      : declared_(source.declared),
        starts_(source.compiler, source.set(), "ARRIVE"),
        place_(CompileStage(source.compiler, "sort.comp", "PLACE", source.set())) {}

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    starts_.Declare(sizes, sizes.capacity(), layout);
    Widen(layout, "sort_arrivals", sizes.Array(v1::DATA_TYPE_UINT, sizes.capacity()));
  }

  void Record(const PassContext& unsorted) const override {
    if (!unsorted.sort_due) return;
    const SizeContext& sizes = unsorted.sizes;
    PassContext context = unsorted;
    context.constants.cells =
        CellsFor(sizes.world, sizes.parameters.Reach(declared_.radius()), sizes.capacity());
    context.commands.Label("sort by cell");
    starts_.Record(context);
    context.DispatchOverAgents(place_);
    context.AdoptSortedAgents();
  }

 private:
  const v1::Pass& declared_;
  CellStarts starts_;
  gpu::Kernel place_;
};

// Copies the agents of one kind to the sorted arrays, in an order that only ids and positions
// decide.
class ExactSort {
 public:
  ExactSort(const model::Compiler& compiler, const model::AgentSet& set)
      : set_(&set),
        starts_(compiler, set, "COUNT"),
        link_(CompileStage(compiler, "sort.comp", "LINK", set)),
        rank_(CompileStage(compiler, "sort.comp", "RANK", set)) {}

  const model::AgentSet& set() const { return *set_; }

  void Declare(const SizeContext& sizes, std::uint32_t agents, Layout& layout) const {
    starts_.Declare(sizes, agents, layout);
    for (const char* name : {"bucket_heads", "bucket_links", "bucket_sums"}) {
      Widen(layout, name, sizes.Array(v1::DATA_TYPE_UINT, sizes.capacity()));
    }
  }

  void Record(const PassContext& context) const {
    context.commands.Label("sort by cell");
    for (const char* name : {"bucket_heads", "bucket_sums"})
      context.state.Clear(name, context.commands);
    starts_.Record(context);
    context.commands.Label("sort within cells");
    context.DispatchOverAgents(link_);
    context.DispatchOverAgents(rank_);
  }

 private:
  const model::AgentSet* set_;
  CellStarts starts_;
  gpu::Kernel link_;
  gpu::Kernel rank_;
};

class Neighbours : public Pass {
 public:
  explicit Neighbours(const PassSource& source)
      : declared_(source.declared),
        samples_(source.compiler.definition().engine_parameters.contains("crowd_limit")) {
    const std::vector<const model::AgentSet*> searched = SearchedSets(source);
    const bool among_own = std::ranges::count(searched, &source.set()) > 0;
    search_ = source.Compile("neighbours.comp",
                             {{"AMONG_OWN", among_own ? "1" : "0"},
                              {"CROWD_LIMIT_", samples_ ? "params.crowd_limit" : "0"}});
    for (const model::AgentSet* set : searched) sorts_.emplace_back(source.compiler, *set);
    if (!among_own || searched.size() > 1) return;
    search_few_ = source.Compile("few_neighbours.comp");
    if (OthersReorder(source.compiler.definition(), source.set())) {
      order_by_id_ = CompileEngineKernel(source.compiler, "order_by_id.comp", {}, &source.set());
    }
  }

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    if (IsForFew(sizes)) return;
    for (const ExactSort& sort : sorts_)
      sort.Declare(sizes.For(sort.set()), MostSearched(sizes), layout);
  }

  void Record(const PassContext& unsorted) const override {
    const SizeContext& sizes = unsorted.sizes;
    if (IsForFew(sizes)) return RecordForFew(unsorted);
    const auto limit =
        static_cast<std::uint32_t>(samples_ ? sizes.parameters.Size("crowd_limit") : 0);
    PassContext context = unsorted;
    context.constants.cells = CellsFor(sizes.world, sizes.parameters.Reach(declared_.radius()),
                                       MostSearched(sizes), limit);
    context.commands.Label("sort by cell");
    context.state.Clear("crowding", context.commands);
    for (const ExactSort& sort : sorts_) sort.Record(context.For(sort.set()));
    context.commands.Label(declared_.function());
    context.DispatchOverAgents(search_);
  }

 private:
  bool IsForFew(const SizeContext& sizes) const {
    return search_few_.state() && sizes.capacity() <= kFewAgents;
  }

  // All kinds are sorted into the same cells, which suit the most numerous.
  std::uint32_t MostSearched(const SizeContext& sizes) const {
    std::uint32_t most = 0;
    for (const ExactSort& sort : sorts_) most = std::max(most, sizes.For(sort.set()).capacity());
    return most;
  }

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

  const v1::Pass& declared_;
  bool samples_;
  std::vector<ExactSort> sorts_;
  gpu::Kernel search_;
  // Only for a search among its own kind alone.
  gpu::Kernel search_few_;
  std::optional<gpu::Kernel> order_by_id_;
};

void CheckCellPass(const v1::Manifest& manifest, const v1::Pass& pass, bool drawing) {
  model::Require(!drawing, "a draw pass cannot sort agents or search for neighbours");
  model::Require(!pass.radius().empty(), "this primitive needs a 'radius'");
  model::Require(FindNamed(manifest.model().kinds(), pass.over()) != nullptr,
                 "this primitive is over agents");
  model::CheckPositions(manifest.model(), pass);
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
       .search_template = "neighbours.glsl",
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
