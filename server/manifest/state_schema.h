#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/manifest/kinds.h"
#include "server/manifest/primitive_syntax.h"

namespace throng::model {

// One array of a simulation's state.
struct StateArray {
  enum class Kind { kField, kGrid, kTable, kCounter };

  // Such as "grid_trail".
  static std::string ResourceOf(Kind kind, const std::string& name);
  // Such as "the grid 'trail'".
  std::string Describe() const;
  // The extents by name. They count from the inside, whatever may stand in front of them.
  const std::string& length() const { return extents.back(); }
  const std::string& width() const { return extents.back(); }
  const std::string& height() const { return extents.rbegin()[1]; }
  const std::string& layers() const { return extents.rbegin()[2]; }
  // For a field or a table: the 32-bit words that an agent's value or an entry takes in its buffer.
  std::uint32_t stride() const;
  // GLSL for each of an entry's values, given that for the entry, in the type that buffers hold.
  std::vector<std::string> StoredValues(const std::string& entry) const;

  Kind kind;
  std::string name;
  // What kernels, storage and checkpoints call it.
  std::string resource;
  v1::DataType type = v1::DATA_TYPE_UINT;
  // A field, grid or table is hashed unless it has one.
  v1::Role role{};
  // Size expressions, outermost first, so that an index over worlds can go in front. A grid has
  // layers, height and width.
  std::vector<std::string> extents;
  // A bool parameter. While it is false the array shrinks to one entry or texel.
  std::string when;
  bool saved = true;
  // For a table: a cap on its length, or 0.
  std::uint32_t max_length = 0;
  // For a field: its columns in files, and the resource that it is copied to when agents move.
  std::vector<std::string> columns;
  std::string sorted;
  // For a field that is an array: its length.
  std::uint32_t items = 0;
  // For a grid: whether it is 3D, so that its layers are its depth.
  bool deep = false;
};

// The agents of one kind.
struct AgentSet {
  // The name of a resource, or of something in GLSL, of which each set has its own.
  std::string Own(std::string_view stem) const;
  // Their struct in GLSL.
  std::string type() const { return TypeNameOf(singular); }
  // How many words hold all of an agent but its row. See PACK_ in templates/agents.glsl.
  std::uint32_t packed_words() const;

  // What a pass is `over`, and the parameter that gives their number at the start.
  std::string name;
  std::string singular;
  // Its place among the sets.
  std::uint32_t number = 0;
  // A size expression for the most that there can be.
  std::string capacity;
  // Whether they are born and die, so that only the device knows their number.
  bool varies = false;
  // Whether they move about in storage. If not, they are always in id order.
  bool reordered = false;
  // Whether each has a cell of the world to itself.
  bool lattice = false;
  // `id`, then `row` if they are reordered, then the model's own. A row is a place in id order.
  std::vector<StateArray> fields;
};

// The links of one set, which are kept in order of source and then target.
struct LinkSet {
  // The name of a resource, or of something in GLSL, of which each set has its own.
  std::string Own(std::string_view stem) const;
  // Their struct in GLSL.
  std::string type() const { return TypeNameOf(singular); }
  bool one_kind() const { return source == target; }
  bool Joins(const AgentSet& kind) const { return kind.number == source || kind.number == target; }
  // The model's own fields.
  std::span<const StateArray> values() const { return std::span(fields).subspan(2); }

  // What a pass is `over`, and the parameter that gives their number at the start.
  std::string name;
  std::string singular;
  // Its place among the sets.
  std::uint32_t number = 0;
  // The numbers of the kinds at their ends.
  std::uint32_t source = 0;
  std::uint32_t target = 0;
  bool directed = false;
  // A size expression for the most that there can be.
  std::string capacity;
  // Whether rules can add to them.
  bool varies = false;
  // `source` and `target`, which are ids, then the model's own.
  std::vector<StateArray> fields;
  // Their indices, in order of target and then source.
  StateArray by_target;
  // How many there are, and how many the capacity has had no room for.
  StateArray tally;
};

// A resource's name without what AgentSet::Own adds.
std::string_view StemOf(std::string_view resource);

// Every array that a model's simulations keep from one step to the next. Allocation, the prelude,
// the hash, checkpoints, transfers and reloads all work from it.
struct StateSchema {
  StateSchema() = default;
  // The manifest must have been checked.
  StateSchema(const v1::Manifest& manifest, const Primitives& primitives);

  // These throw Error for an unknown name. An empty one means the set "agents", or the only one.
  const AgentSet& set(std::string_view name) const;
  const LinkSet& link_set(std::string_view name) const;
  const StateArray& grid(std::string_view name) const;
  const StateArray& table(std::string_view name) const;
  std::vector<const StateArray*> arrays() const;
  // Null if there is none.
  const StateArray* FindResource(std::string_view resource) const;

  std::vector<AgentSet> sets;
  std::vector<LinkSet> links;
  std::vector<StateArray> grids;
  std::vector<StateArray> tables;
  // A few words each, which births and some primitives keep.
  std::vector<StateArray> counters;
};

std::string GlslType(v1::DataType type);
bool IsInteger(v1::DataType type);
// What buffers hold a value as: every integer as a uint.
v1::DataType StoredType(v1::DataType type);
// The number of 32-bit components in a value, and how many it takes up in a buffer.
int ComponentCount(v1::DataType type);
int StoredComponentCount(v1::DataType type);

}  // namespace throng::model
