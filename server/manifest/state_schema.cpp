#include "server/manifest/state_schema.h"

#include <algorithm>

#include "server/base/name_lookup.h"
#include "server/base/strings.h"

namespace throng::model {
namespace {

using Kind = StateArray::Kind;

std::string NounFor(Kind kind) {
  return std::array{"field", "grid", "table", "counter"}[static_cast<int>(kind)];
}

template <typename Declared>
StateArray ArrayOf(Kind kind, const Declared& declared, std::vector<std::string> extents,
                   std::string when = {}) {
  return {kind,
          declared.name(),
          StateArray::ResourceOf(kind, declared.name()),
          declared.type(),
          declared.role(),
          std::move(extents),
          std::move(when)};
}

// No name in a manifest has capitals, so no two resources can get the same name.
constexpr std::string_view kOwnerSeparator = "_OF_";

bool IsSorted(const v1::Manifest& manifest, const Primitives& primitives, const std::string& kind) {
  return std::ranges::any_of(AllPasses(manifest), [&](const v1::Pass* pass) {
    const PrimitiveSyntax* primitive = FindNamed(primitives, pass->primitive());
    return primitive && primitive->reorders_agents && Searches(manifest.model(), *pass, kind);
  });
}

AgentSet SetOf(const v1::AgentKind& kind, std::uint32_t number, bool sorted) {
  const bool varies = !kind.capacity().empty();
  AgentSet set{.name = kind.name(),
               .singular = kind.singular(),
               .number = number,
               .capacity = varies ? kind.capacity() : kind.name(),
               .varies = varies,
               .reordered = varies || sorted,
               .lattice = kind.lattice()};
  set.fields.push_back({.kind = Kind::kField, .name = "id", .columns = {"id"}});
  if (set.reordered) {
    // Checkpoints are in id order, where it is just the index.
    set.fields.push_back(
        {.kind = Kind::kField, .name = "row", .role = v1::ROLE_DISPLAY, .saved = false});
  }
  for (const v1::Field& field : kind.fields()) {
    StateArray& array = set.fields.emplace_back(ArrayOf(Kind::kField, field, {}));
    array.items = field.length();
    if (!field.role()) array.columns.assign(field.columns().begin(), field.columns().end());
  }
  for (StateArray& field : set.fields) {
    field.resource = set.Own(StateArray::ResourceOf(Kind::kField, field.name));
    field.extents = {set.capacity};
    if (set.reordered) field.sorted = set.Own("sorted_" + field.name);
  }
  return set;
}

LinkSet LinkSetOf(const v1::LinkSet& declared, std::uint32_t number, const StateSchema& schema) {
  const bool varies = !declared.capacity().empty();
  LinkSet set{.name = declared.name(),
              .singular = declared.singular(),
              .number = number,
              .source = schema.set(declared.source()).number,
              .target = schema.set(declared.target()).number,
              .directed = declared.directed(),
              .capacity = varies ? declared.capacity() : declared.name(),
              .varies = varies};
  for (const char* end : {"source", "target"}) {
    set.fields.push_back({.kind = Kind::kField, .name = end, .columns = {end}});
  }
  for (const v1::Field& field : declared.fields()) {
    StateArray& array = set.fields.emplace_back(ArrayOf(Kind::kField, field, {}));
    array.items = field.length();
    if (!field.role()) array.columns.assign(field.columns().begin(), field.columns().end());
  }
  for (StateArray& field : set.fields) {
    field.resource = set.Own("link_field_" + field.name);
    field.extents = {set.capacity};
  }
  set.by_target = set.fields[1];
  set.by_target.resource = set.Own("links_by_target");
  set.tally = {.kind = Kind::kCounter,
               .name = set.name,
               .resource = set.Own("link_tally"),
               .extents = {"2"}};
  return set;
}

}  // namespace

std::string StateArray::ResourceOf(Kind kind, const std::string& name) {
  return NounFor(kind) + "_" + name;
}

std::string StateArray::Describe() const { return fmt::format("the {} '{}'", NounFor(kind), name); }

std::uint32_t StateArray::stride() const {
  return std::max(items, 1U) * StoredComponentCount(type);
}

std::vector<std::string> StateArray::StoredValues(const std::string& entry) const {
  std::vector<std::string> values;
  for (std::uint32_t i = 0; i < std::max(items, 1U); ++i) {
    const std::string value = items > 0 ? fmt::format("{}[{}]", entry, i) : entry;
    values.push_back(type == StoredType(type) ? value : fmt::format("uint({})", value));
  }
  return values;
}

std::string AgentSet::Own(std::string_view stem) const {
  return name == kAgents ? std::string(stem) : fmt::format("{}{}{}", stem, kOwnerSeparator, name);
}

std::uint32_t AgentSet::packed_words() const {
  std::uint32_t words = 0;
  for (const StateArray& field : fields) {
    if (field.name != "row") words += std::max(field.items, 1U) * ComponentCount(field.type);
  }
  return words;
}

std::string LinkSet::Own(std::string_view stem) const {
  return fmt::format("{}{}{}", stem, kOwnerSeparator, name);
}

std::string_view StemOf(std::string_view resource) {
  return resource.substr(0, resource.find(kOwnerSeparator));
}

StateSchema::StateSchema(const v1::Manifest& manifest, const Primitives& primitives) {
  const v1::Model& model = manifest.model();
  const auto add_counter = [&](const std::string& name, int words) {
    counters.push_back({.kind = Kind::kCounter,
                        .name = name,
                        .resource = name,
                        .extents = {std::to_string(words)}});
  };
  for (const PrimitiveSyntax& primitive : primitives) {
    if (!Uses(manifest, primitive.name)) continue;
    for (const auto& [name, words] : primitive.counters) add_counter(name, words);
  }
  for (const v1::AgentKind& kind : model.kinds()) {
    sets.push_back(SetOf(kind, sets.size(), IsSorted(manifest, primitives, kind.name())));
    if (!sets.back().varies) continue;
    // As in templates/births.glsl.
    add_counter(sets.back().Own("lineage"), 3);
    add_counter(sets.back().Own("turnover"), 2);
  }
  for (const v1::LinkSet& declared : model.links()) {
    links.push_back(LinkSetOf(declared, links.size(), *this));
  }
  for (const v1::Grid& grid : model.grids()) {
    const bool deep = grid.size_size() == 3;
    const std::string layers =
        deep ? grid.size(2) : std::to_string(grid.per() ? model.species_size() : 1);
    grids.push_back(ArrayOf(Kind::kGrid, grid, {layers, grid.size(1), grid.size(0)}, grid.when()));
    grids.back().deep = deep;
  }
  for (const v1::Table& table : manifest.model().tables()) {
    tables.push_back(ArrayOf(Kind::kTable, table, {table.size()}, table.when()));
    tables.back().max_length = table.max_size();
  }
}

const AgentSet& StateSchema::set(std::string_view name) const {
  if (!name.empty()) return GetNamed(sets, name, "kind");
  if (sets.size() == 1) return sets.front();
  if (const AgentSet* agents = FindNamed(sets, kAgents)) return *agents;
  throw Invalid("this model has several kinds of agent, so name one of {}", Listed(NamesOf(sets)));
}

const LinkSet& StateSchema::link_set(std::string_view name) const {
  if (links.empty()) throw Invalid("this model has no links");
  if (!name.empty()) return GetNamed(links, name, "set of links");
  if (links.size() == 1) return links.front();
  throw Invalid("this model has several sets of links, so name one of {}", Listed(NamesOf(links)));
}

const StateArray& StateSchema::table(std::string_view name) const {
  return GetNamed(tables, name, "table");
}

const StateArray& StateSchema::grid(std::string_view name) const {
  return GetNamed(grids, name, "grid");
}

std::vector<const StateArray*> StateSchema::arrays() const {
  std::vector<const StateArray*> all;
  const auto add = [&](const std::vector<StateArray>& some) {
    for (const StateArray& array : some) all.push_back(&array);
  };
  for (const AgentSet& set : sets) add(set.fields);
  for (const LinkSet& set : links) {
    add(set.fields);
    all.insert(all.end(), {&set.by_target, &set.tally});
  }
  for (const auto* others : {&grids, &tables, &counters}) add(*others);
  return all;
}

const StateArray* StateSchema::FindResource(std::string_view resource) const {
  const std::vector<const StateArray*> all = arrays();
  const auto found = std::ranges::find(all, resource, &StateArray::resource);
  return found == all.end() ? nullptr : *found;
}

std::string GlslType(v1::DataType type) {
  return Lowered(std::string_view(v1::DataType_Name(type)).substr(sizeof "DATA_TYPE"));
}

bool IsInteger(v1::DataType type) {
  return type == v1::DATA_TYPE_UINT || type == v1::DATA_TYPE_INT || type == v1::DATA_TYPE_BOOL;
}

v1::DataType StoredType(v1::DataType type) { return IsInteger(type) ? v1::DATA_TYPE_UINT : type; }

int ComponentCount(v1::DataType type) {
  if (type == v1::DATA_TYPE_VEC4) return 4;
  if (type == v1::DATA_TYPE_VEC3) return 3;
  return type == v1::DATA_TYPE_VEC2 ? 2 : 1;
}

int StoredComponentCount(v1::DataType type) {
  return type == v1::DATA_TYPE_VEC3 ? 4 : ComponentCount(type);
}

}  // namespace throng::model
