#include "server/passes/items.h"

#include <algorithm>
#include <iterator>

#include "server/base/name_lookup.h"
#include "server/compiler/link_glsl.h"

namespace throng::engine {
namespace {

bool IsGrid(const model::StateArray* array) {
  return array && array->kind == model::StateArray::Kind::kGrid;
}

}  // namespace

Items Items::Named(const model::StateSchema& schema, const std::string& over) {
  if (const model::AgentSet* set = FindNamed(schema.sets, over)) return {.set = set};
  if (const model::LinkSet* links = FindNamed(schema.links, over)) return {.links = links};
  return {.array = over == "once" ? nullptr : &schema.grid(over)};
}

std::string Items::name() const {
  if (links) return links->name;
  return set ? set->name : array ? array->name : "once";
}

std::string Items::CountGlsl() const {
  if (set) return "agent_count";
  if (links) return model::CountGlsl(*links);
  if (!array) return "1u";
  if (!IsGrid(array)) return fmt::format("uint(@{}.length())", name());
  return fmt::format("place_number_(@{0}_size() - 1, @{0}_size()) + 1u", name());
}

std::string Items::LoadGlsl() const {
  if (set) return "Agent agent = load_agent(item);";
  if (links) {
    return fmt::format(
        "@{} link = {}(item); random_stream = pcg4d(uvec4(link.source.id, link.target.id, 0, "
        "0)).x;",
        links->type(), links->Own(bare ? "load_bare_link_" : "load_link_"));
  }
  if (!IsGrid(array)) return {};
  return fmt::format("ivec{} texel = numbered_place_(item, @{}_size());", array->deep ? 3 : 2,
                     name());
}

std::string Items::ValueGlsl(int layer) const {
  if (set) return "agent";
  if (links) return "link";
  if (!array) return {};
  if (!IsGrid(array)) return fmt::format("@{}[item]", name());
  const bool layered = array->type == v1::DATA_TYPE_UINT && !array->deep;
  return fmt::format("@{}_at(texel{})", name(), layered ? fmt::format(", {}u", layer) : "");
}

std::uint64_t Items::Room(const PassContext& context) const {
  if (set) return context.sizes.For(*set).capacity();
  if (links) return context.sizes.capacity(*links);
  if (!array) return 1;
  if (!IsGrid(array)) return context.state.buffer(array->resource).size() / 4;
  const gpu::ImageShape& shape = context.state.image(array->resource).shape();
  return std::uint64_t{shape.width} * shape.height * (array->deep ? shape.layers : 1);
}

std::vector<HashedItems> HashedState(const model::StateSchema& schema) {
  std::vector<HashedItems> terms;
  for (const model::AgentSet& set : schema.sets) {
    HashedItems& term = terms.emplace_back(HashedItems{{.set = &set}});
    for (const model::StateArray& field : set.fields) {
      if (field.role) continue;
      std::ranges::move(field.StoredValues("agent." + field.name), std::back_inserter(term.values));
    }
  }
  for (const model::StateArray& grid : schema.grids) {
    if (grid.role) continue;
    HashedItems& term = terms.emplace_back(HashedItems{{.array = &grid}, {"item"}, grid.when});
    for (int layer = 0; layer < (grid.deep ? 1 : std::stoi(grid.layers())); ++layer) {
      term.values.push_back(term.items.ValueGlsl(layer));
    }
  }
  for (const model::StateArray& table : schema.tables) {
    const Items items{.array = &table};
    if (table.role) continue;
    terms.push_back({items, {"item", table.StoredValues(items.ValueGlsl()).front()}, table.when});
  }
  for (const model::AgentSet& set : schema.sets) {
    if (set.varies) terms.push_back({{}, {set.Own("next_id_")}});
  }
  for (const model::LinkSet& set : schema.links) {
    HashedItems& term = terms.emplace_back(
        HashedItems{{.links = &set, .bare = true}, {"link.source.id", "link.target.id"}});
    for (const model::StateArray& field : set.values()) {
      if (field.role) continue;
      std::ranges::move(field.StoredValues("link." + field.name), std::back_inserter(term.values));
    }
  }
  return terms;
}

}  // namespace throng::engine
