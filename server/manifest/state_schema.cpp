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

// The resources of the set that every model has need no prefix. Those of any other have its name.
std::string PrefixOf(const std::string& set) { return set == kAgents ? "" : set + "_"; }

// `capacity` is empty if their number is fixed.
AgentSet SetOf(const std::string& name, const std::string& capacity,
               const google::protobuf::RepeatedPtrField<v1::Field>& fields, bool sorted) {
  const bool varies = !capacity.empty();
  AgentSet set{name, varies ? capacity : name, varies, varies || sorted};
  set.fields.push_back({.kind = Kind::kField, .name = "id", .columns = {"id"}});
  if (set.reordered) {
    // Checkpoints are in id order, where it is just the index.
    set.fields.push_back(
        {.kind = Kind::kField, .name = "row", .role = v1::ROLE_DISPLAY, .saved = false});
  }
  for (const v1::Field& field : fields) {
    StateArray& array = set.fields.emplace_back(ArrayOf(Kind::kField, field, {}));
    if (!field.role()) array.columns.assign(field.columns().begin(), field.columns().end());
  }
  for (StateArray& field : set.fields) {
    field.resource = StateArray::ResourceOf(Kind::kField, PrefixOf(name) + field.name);
    field.extents = {set.capacity};
    if (set.reordered) field.sorted = "sorted_" + PrefixOf(name) + field.name;
  }
  return set;
}

}  // namespace

std::string StateArray::ResourceOf(Kind kind, const std::string& name) {
  return NounFor(kind) + "_" + name;
}

std::string StateArray::Describe() const { return fmt::format("the {} '{}'", NounFor(kind), name); }

StateSchema::StateSchema(const v1::Manifest& manifest, const Primitives& primitives) {
  const v1::Model& model = manifest.model();
  const auto add_counter = [&](const std::string& name, int words) {
    counters.push_back({.kind = Kind::kCounter,
                        .name = name,
                        .resource = name,
                        .extents = {std::to_string(words)}});
  };
  bool sorted = false;
  for (const PrimitiveSyntax& primitive : primitives) {
    if (!Uses(manifest, primitive.name)) continue;
    sorted |= primitive.reorders_agents;
    for (const auto& [name, words] : primitive.counters) add_counter(name, words);
  }
  sets.push_back(SetOf(kAgents, model.capacity(), model.fields(), sorted));
  for (const AgentSet& set : sets) {
    if (!set.varies) continue;
    // As in lib/births.glsl.
    add_counter(PrefixOf(set.name) + "lineage", 3);
    add_counter(PrefixOf(set.name) + "turnover", 2);
  }
  for (const v1::Grid& grid : model.grids()) {
    const std::string layers = std::to_string(grid.per() ? model.species_size() : 1);
    grids.push_back(ArrayOf(Kind::kGrid, grid, {layers, grid.size(1), grid.size(0)}, grid.when()));
  }
  for (const v1::Table& table : manifest.model().tables()) {
    tables.push_back(ArrayOf(Kind::kTable, table, {table.size()}, table.when()));
    tables.back().max_length = table.max_size();
  }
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

int ComponentCount(v1::DataType type) {
  if (type == v1::DATA_TYPE_VEC4) return 4;
  if (type == v1::DATA_TYPE_VEC3) return 3;
  return type == v1::DATA_TYPE_VEC2 ? 2 : 1;
}

int StoredComponentCount(v1::DataType type) {
  return type == v1::DATA_TYPE_VEC3 ? 4 : ComponentCount(type);
}

}  // namespace throng::model
