#include "server/compiler/kind_glsl.h"

#include <algorithm>

#include "server/base/name_lookup.h"

namespace throng::model {
namespace {

// One value of a field: all of it, or an item of an array.
struct FieldValue {
  const StateArray* field;
  // Such as "trail[2]".
  std::string member;
  // Its place in the field's buffer, given the agent's `slot`.
  std::string index;
};

std::vector<FieldValue> FieldValuesOf(const AgentSet& set) {
  std::vector<FieldValue> values;
  for (const StateArray& field : set.fields) {
    if (field.items == 0) values.push_back({&field, field.name, "slot"});
    for (std::uint32_t i = 0; i < field.items; ++i) {
      values.push_back({&field, fmt::format("{}[{}]", field.name, i),
                        fmt::format("{}u * slot + {}u", field.items, i)});
    }
  }
  return values;
}

std::string MembersOf(const AgentSet& set) {
  std::string glsl = set.reordered ? "" : "uint row; ";
  for (const StateArray& field : set.fields) {
    const std::string length = field.items > 0 ? fmt::format("[{}]", field.items) : "";
    glsl += fmt::format("{} {}{}; ", GlslType(field.type), field.name, length);
  }
  return glsl;
}

void AddArrayBlanks(const AgentSet& set, std::string StateArray::* array, const std::string& prefix,
                    Blanks& blanks) {
  std::string& arrays = blanks[prefix + "arrays"];
  std::string& loads = blanks[prefix + "loads"];
  std::string& stores = blanks[prefix + "stores"];
  std::string& updates = blanks[prefix + "updates"];
  for (const StateArray& field : set.fields) {
    arrays += fmt::format("ARRAY_{}(STATE, {});\n", GlslType(StoredType(field.type)), field.*array);
  }
  for (const auto& [field, member, index] : FieldValuesOf(set)) {
    const std::string stored = GlslType(StoredType(field->type));
    const std::string store =
        fmt::format("STORE({}, {}, {}(agent.{}));\n", field->*array, index, stored, member);
    loads += fmt::format("agent.{} = {}(LOAD({}, {}, {}));\n", member, GlslType(field->type),
                         stored, field->*array, index);
    stores += store;
    updates += fmt::format("if (bits_of({0}(agent.{1})) != bits_of({0}(old.{1}))) {2}", stored,
                           member, store);
  }
}

void AddPackingBlanks(const AgentSet& set, Blanks& blanks) {
  std::uint32_t word = 0;
  for (const auto& [field, member, index] : FieldValuesOf(set)) {
    const int components = field->name == "row" ? 0 : ComponentCount(field->type);
    const bool integer = IsInteger(field->type);
    for (int i = 0; i < components; ++i, ++word) {
      const std::string part = components > 1 ? fmt::format("{}[{}]", member, i) : member;
      blanks["pack"] += fmt::format("STORE(array_, (first_) + {}u, {}(agent_.{})); ", word,
                                    integer ? "uint" : "floatBitsToUint", part);
      blanks["unpack"] += fmt::format("agent_.{} = {}(LOAD(uint, array_, (first_) + {}u)); ", part,
                                      integer ? GlslType(field->type) : "uintBitsToFloat", word);
    }
  }
  blanks["words"] = fmt::format("{}u", word);
}

// For lib/checks.glsl.
std::string ChecksOf(const AgentSet& set) {
  std::string checks;
  for (const auto& [field, member, index] : FieldValuesOf(set)) {
    if (IsInteger(field->type)) continue;
    checks +=
        fmt::format("check_finite_({}u, {}u, agent.id, bits_of(agent.{}).{:x<4.{}});\n", set.number,
                    field - set.fields.data(), member, "xyzw", ComponentCount(field->type));
  }
  if (FindNamed(set.fields, "position")) {
    checks += fmt::format("check_position_({}u, agent.id, agent.position);\n", set.number);
  }
  return checks;
}

}  // namespace

Blanks FieldBlanksFor(const AgentSet& set) {
  Blanks blanks = BlanksFor(set);
  // Bindings 1 to 4 are taken.
  blanks["binding"] = std::to_string(set.number == 0 ? 0 : 4 + set.number);
  blanks["reordered"] = set.reordered ? "1" : "0";
  blanks["members"] = MembersOf(set);
  blanks["checks"] = ChecksOf(set);
  for (const StateArray& field : set.fields) {
    blanks["copies"] += fmt::format("other.{0} = agent.{0}; ", field.name);
  }
  // What a search adds to an agent gives way to a field of its name.
  for (const std::string added : {"offset", "distance"}) {
    blanks[added] = FindNamed(set.fields, added) ? added + "_" : added;
  }
  AddArrayBlanks(set, &StateArray::resource, "", blanks);
  AddArrayBlanks(set, &StateArray::sorted, "sorted_", blanks);
  AddPackingBlanks(set, blanks);
  return blanks;
}

std::string KindsGlsl(const StateSchema& schema, ShaderKind kind) {
  const bool rules = kind == ShaderKind::kRules;
  std::string glsl;
  if (std::ranges::any_of(schema.sets, &AgentSet::lattice))
    glsl += "#include \"lib/lattice.glsl\"\n";
  for (const AgentSet& set : schema.sets) {
    const Blanks blanks = FieldBlanksFor(set);
    glsl += Filled("agents.glsl", blanks) + Filled("roster.glsl", blanks);
    if (set.lattice) glsl += Filled("lattice.glsl", blanks);
    if (set.varies && rules) glsl += Filled("births.glsl", blanks);
  }
  if (rules && std::ranges::any_of(schema.sets, &AgentSet::varies)) {
    glsl += "#include \"lib/births.glsl\"\n";
  }
  return glsl;
}

std::string OwnKindGlsl(const AgentSet& set) {
  if (set.name == kAgents) return "#define OWN_(name) name\n";
  return Filled("own_kind.glsl", BlanksFor(set));
}

std::string CountGlsl(const AgentSet& set) { return BlanksFor(set).at("agent") + "_count"; }

}  // namespace throng::model
