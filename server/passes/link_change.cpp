#include "server/passes/link_change.h"

#include <algorithm>
#include <array>
#include <string>

#include "server/compiler/diagnosis.h"
#include "server/compiler/link_glsl.h"

namespace throng::engine {
namespace {

// How many sorted runs one round of the sort merges.
constexpr std::uint32_t kSortWays = 4;
// There is mostly far less to do than there is room for, so an invocation takes several items,
// unless that would leave a GPU idle.
constexpr std::uint32_t kItemsPerInvocation = 32;
constexpr std::uint32_t kBusyInvocations = 1 << 16;

}  // namespace

// The dispatches of one change.
class LinkChange::Recorder {
 public:
  Recorder(const LinkChange& change, const PassContext& context)
      : change_(change),
        set_(change.set_),
        context_(context),
        capacity_(context.sizes.capacity(set_)),
        requests_(change.MostRequests(context.sizes)) {
    Bind("tally", set_.tally.resource);
    Bind("sources", set_.fields[0].resource);
    Bind("targets", set_.fields[1].resource);
    Bind("target_order", set_.by_target.resource);
    Bind("next_target_order", model::NextOf(set_.by_target));
    Bind("entry_fates", set_.Own("link_fates"));
    if (requests_ == 0) return;
    Bind("requests", set_.Own("link_requests"));
    Bind("asked_sources", model::AskedOf(set_.fields[0]));
    Bind("asked_targets", model::AskedOf(set_.fields[1]));
    Bind("lots", set_.Own("link_lots"));
    Bind("request_order", "request_order");
    Bind("next_request_order", "next_request_order");
  }

  void Record() {
    if (change_.causes_.deaths) Run(change_.bury_, items());
    if (requests_ > 0) {
      SortRequests();
      CountKept();
      Run(change_.judge_, requests_);
    }
    CountKept();
    Run(change_.place_, items());
    for (const model::StateArray& field : set_.fields) Move(field);

    by_target_ = true;
    SortRequests();
    CountKept();
    Run(change_.place_, items());
    Run(change_.count_, 1);
  }

 private:
  std::uint32_t items() const { return capacity_ + requests_; }

  void Bind(const std::string& name, const std::string& resource) {
    bound_[name] = context_.state.buffer(resource);
  }

  void Run(const gpu::Kernel& kernel, std::uint32_t most_items, std::uint32_t run = 0,
           std::uint32_t stride = 0) const {
    const std::uint32_t invocations =
        std::max(std::min(most_items, kBusyInvocations), most_items / kItemsPerInvocation);
    context_.Dispatch(kernel, kernel.Cover(invocations),
                      {invocations, capacity_, by_target_ ? 1 : 0, run, stride}, bound_);
  }

  void SortRequests() {
    for (std::uint64_t run = 1; run < requests_; run *= kSortWays) {
      Run(change_.sort_, requests_, static_cast<std::uint32_t>(run));
      bound_.at("request_order").swap(bound_.at("next_request_order"));
    }
  }

  void CountKept() const {
    Run(change_.flag_, items());
    change_.prefix_sum_.Record(context_, "link_sums", items() + 1);
  }

  void Move(const model::StateArray& field) {
    Bind("old_values", field.resource);
    Bind("next_values", model::NextOf(field));
    if (requests_ > 0) Bind("asked_values", model::AskedOf(field));
    Run(change_.move_, items(), 0, field.stride());
  }

  const LinkChange& change_;
  const model::LinkSet& set_;
  const PassContext& context_;
  std::uint32_t capacity_;
  std::uint32_t requests_;
  bool by_target_ = false;
  gpu::Resources bound_;
};

LinkChange::LinkChange(const model::Compiler& compiler, const model::LinkSet& set, Causes causes)
    : schema_(compiler.schema()), set_(set), causes_(causes), prefix_sum_(compiler) {
  const auto compile = [&](const std::string& stage, Macros macros = {}) {
    macros[stage] = "1";
    macros["ADDS_"] = causes.requests ? "1" : "0";
    return CompileEngineKernel(compiler, "link_change.comp", std::move(macros));
  };
  flag_ = compile("FLAG");
  place_ = compile("PLACE");
  move_ = compile("MOVE");
  count_ = compile("COUNT");
  if (causes.requests) {
    sort_ = compile("SORT", {{"SORT_WAYS_", fmt::format("{}u", kSortWays)}});
    judge_ = compile("JUDGE");
  }
  if (!causes.deaths) return;
  const model::AgentSet& source = schema_.sets[set.source];
  const model::AgentSet& target = schema_.sets[set.target];
  bury_ = compile("BURY", {{"SOURCE_ROW_", source.Own("row_of_id_")},
                           {"TARGET_ROW_", target.Own("row_of_id_")}});
  rosters_.emplace_back(compiler, source);
  if (!set.one_kind()) rosters_.emplace_back(compiler, target);
}

// Both ends of every link may ask for it, and every agent for one more.
std::uint32_t LinkChange::MostRequests(const SizeContext& sizes) const {
  if (!causes_.requests) return 0;
  return 2 * sizes.capacity(set_) + std::max(sizes.For(schema_.sets[set_.source]).capacity(),
                                             sizes.For(schema_.sets[set_.target]).capacity());
}

void LinkChange::Declare(const SizeContext& sizes, Layout& layout) const {
  const auto declare = [&](const std::string& name, std::uint64_t length,
                           v1::DataType type = v1::DATA_TYPE_UINT) {
    Widen(layout, name, {sizes.Array(type, length).shape, sizes.parameters.Explain(set_.capacity)});
  };
  const std::uint64_t requests = MostRequests(sizes);
  const std::uint64_t items = sizes.capacity(set_) + requests;
  for (const Roster& roster : rosters_) roster.Declare(sizes, layout);
  for (const model::StateArray& field : set_.fields) layout[model::NextOf(field)] = sizes.Of(field);
  layout[model::NextOf(set_.by_target)] = sizes.Of(set_.by_target);
  declare(set_.Own("link_fates"), items);
  declare("link_sums", items + 1);
  PrefixSum::Declare(sizes, items + 1, layout);
  if (requests == 0) return;

  layout[set_.Own("link_requests")] = {BufferShape{8}};
  for (const model::StateArray& field : set_.fields) {
    declare(model::AskedOf(field), requests * std::max(field.items, 1U), field.type);
  }
  declare(set_.Own("link_lots"), requests);
  declare("request_order", requests);
  declare("next_request_order", requests);
}

void LinkChange::Before(const PassContext& context) const {
  context.commands.Label("change " + set_.name);
  context.state.Clear(set_.Own("link_fates"), context.commands);
  if (!causes_.requests) return;
  context.commands.Update(context.state.buffer(set_.Own("link_requests")),
                          gpu::BytesOf(std::array{0U, MostRequests(context.sizes)}));
}

void LinkChange::After(const PassContext& context) const {
  if (std::ranges::count(context.fixed_links, set_.name) > 0) return;
  for (const Roster& roster : rosters_) roster.Before(context);
  context.commands.Label("change " + set_.name);
  Recorder(*this, context).Record();
  for (const model::StateArray& field : set_.fields) {
    context.mutable_state->Swap(field.resource, model::NextOf(field));
  }
  context.mutable_state->Swap(set_.by_target.resource, model::NextOf(set_.by_target));
}

void AddLinkChanges(const Demand& demand, SupportList& list) {
  const model::StateSchema& schema = demand.compiler.schema();
  const auto dies = [&](std::uint32_t kind) {
    return demand.phase == Phase::kStep && demand.set == &schema.sets[kind] &&
           demand.used.contains(schema.sets[kind].Own("fates"));
  };
  for (const model::LinkSet& set : schema.links) {
    const LinkChange::Causes causes{.requests = demand.used.contains(set.Own("link_requests")),
                                    .deaths = dies(set.source) || dies(set.target)};
    if (!causes.requests && !causes.deaths && !demand.used.contains(set.Own("link_fates"))) {
      continue;
    }
    if (demand.phase == Phase::kDraw) {
      throw model::PlaceOfFunction(demand.compiler.definition(), set.name)
          .Blame(fmt::format("a stat adds or removes {}, which only a pass can", set.name));
    }
    list.push_back(std::make_unique<LinkChange>(demand.compiler, set, causes));
  }
}

}  // namespace throng::engine
