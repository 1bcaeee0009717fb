// How a Simulation's links begin, and how they follow the agents that a user takes away.

#include <span>
#include <utility>

#include "server/inputs/graph_generators.h"
#include "server/simulation/simulation.h"

namespace throng::engine {
namespace {

// For the random keys of standard graphs. No start pass has this number.
constexpr std::uint64_t kGeneratorPass = 0xffff;

// The ids that a kind starts with.
AgentIds FirstIds(const model::AgentSet& kind, const model::Parameters& parameters,
                  const std::map<std::string, StagedAgents>& given) {
  const auto found = given.find(kind.name);
  return {static_cast<std::uint32_t>(parameters.Size(kind.name)),
          found == given.end() ? std::span<const std::uint32_t>() : found->second.ids()};
}

}  // namespace

void Simulation::CheckEdgeList(const model::LinkSet& set, const model::Parameters& parameters,
                               const Opening& given) const {
  const model::StateSchema& schema = program_->schema();
  const GivenInput& file = *inputs_.Find(set.name);
  try {
    file.links->CheckEnds(schema, set, FirstIds(schema.sets[set.source], parameters, given.agents),
                          FirstIds(schema.sets[set.target], parameters, given.agents));
  } catch (const CellError& cell) {
    throw Invalid("{}: {}", file.locate(cell.row(), cell.column()), cell.what());
  }
}

void Simulation::Connect(const model::LinkSet& set, Opening& given, gpu::CommandList& commands) {
  const model::AgentSet& source = program_->schema().sets[set.source];
  const model::AgentSet& target = program_->schema().sets[set.target];
  const GivenInput* file = inputs_.Find(set.name);
  if (!given.links.contains(set.name) && (file || awaited_.contains(set.name))) {
    // An edge list waits for the files of its agents.
    if (!file || awaited_.contains(source.name) || awaited_.contains(target.name)) {
      given.links.try_emplace(set.name, *program_, set, LinkList(), commands);
    } else {
      CheckEdgeList(set, running_, given);
      given.links.try_emplace(set.name, *program_, set, *file->links, commands);
    }
  }
  if (given.links.contains(set.name))
    return given.links.at(set.name).WriteEnds(ContextFor(commands));
  const LinkList generated = GenerateLinks(
      program_->description().links(static_cast<int>(set.number)), running_,
      FirstIds(source, running_, given.agents), FirstIds(target, running_, given.agents),
      RandomKeys(seed_, 0)(PurposeOf(Phase::kStart, kGeneratorPass, set.number)));
  StagedLinks(*program_, set, generated, commands).WriteEnds(ContextFor(commands));
}

// It has its working storage only meanwhile, since most models never need it.
void Simulation::Bury(const model::LinkSet& set, gpu::CommandList& commands) {
  const LinkChange& burial = program_->link_burials[set.number];
  const Layout usual = storage_.layout();
  Layout layout = usual;
  burial.Declare(sizes(), layout);
  storage_.Fit(program_->device, program_->limits, std::move(layout), commands);
  PassContext context = ContextFor(commands);
  context.mutable_state = &storage_;
  burial.Before(context);
  burial.After(context);
  storage_.Fit(program_->device, program_->limits, usual, commands);
  steps_.Clear();
}

void Simulation::CheckLinksKeepRoom(const model::Parameters& running,
                                    const model::LinkSet* replaced) const {
  for (const model::LinkSet& set : program_->schema().links) {
    if (&set == replaced || program_->SizesFor(running).capacity(set) >= sizes().capacity(set)) {
      continue;
    }
    throw Invalid("so few would shrink the capacity of {}, which is '{}'; reset first", set.name,
                  set.capacity);
  }
}

}  // namespace throng::engine
