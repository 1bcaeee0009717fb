#include "server/compiler/prelude.h"

#include <fmt/format.h>

#include "server/base/name_lookup.h"
#include "server/base/strings.h"
#include "server/manifest/definition.h"
#include "server/manifest/parameters.h"

namespace throng::model {
namespace {

using namespace fmt::literals;

std::string GlslType(const v1::Parameter& parameter) {
  switch (parameter.type()) {
    case v1::Parameter::TYPE_FLOAT:
      return "float";
    case v1::Parameter::TYPE_INT:
      return "int";
    case v1::Parameter::TYPE_BOOL:
      return "bool";
    case v1::Parameter::TYPE_CHOICE:
      return "uint";
    default:
      return fmt::format("vec{}", ComponentCount(parameter));
  }
}

std::string Include(std::string_view file) { return fmt::format("#include \"{}\"\n", file); }

std::string Constants(const v1::Model& model) {
  std::string glsl =
      fmt::format("#define DIMENSIONS {0}\n#define Point vec{0}\n", model.dimensions());
  glsl += fmt::format("const uint SPECIES = {}u;\n", std::max(1, model.species_size()));
  for (int i = 0; i < model.tools_size(); ++i) {
    glsl += fmt::format("const uint TOOL_{} = {}u;\n", Uppered(model.tools(i).name()), i + 1);
  }
  for (const v1::Parameter& parameter : model.parameters()) {
    for (int i = 0; i < parameter.choices_size(); ++i) {
      glsl += fmt::format("const uint {}_{} = {}u;\n", Uppered(parameter.name()),
                          Uppered(parameter.choices(i)), i);
    }
  }
  return glsl;
}

// For lib/world.glsl, unless a parameter chooses the boundary.
std::string FixedBoundary(const v1::World& world) {
  const std::string& kind = world.boundary();
  if (kind != "wrap" && kind != "reflect" && kind != "open") return {};
  return fmt::format("#define FIXED_BOUNDARY_ {}_\n", Uppered(kind));
}

// On a device with slow uniforms, a kernel begins with a copy of them.
// The driver drops what is not used, but a long array would cost more to copy than it saves. A
// checked kernel has no copy, so that assigning to a parameter is an error.
constexpr std::string_view kUniformBlock =
    R"(#if defined(COPY_UNIFORMS) && !defined(CHECKED) && {longest} <= 16
layout(std140, binding = {binding}) uniform {name}_block {{
{placed}}} {name}__stored;
struct {name}__copy {{ {members}}};
{name}__copy {name} = {{{values}}};
#else
layout(std140) uniform {name}_block {{
{placed}}} {name};
#endif
)";

// An initialiser that names each element, since glslang miscopies a whole array of bool.
std::string Elements(const std::string& array, int dimensions, int length) {
  if (dimensions == 0) return array;
  std::string list;
  for (int i = 0; i < length; ++i) {
    list += Elements(fmt::format("{}[{}]", array, i), dimensions - 1, length) + ", ";
  }
  return "{" + list + "}";
}

// Laid out as Parameters::Pack fills it.
std::string UniformBlock(const v1::Model& model, bool look) {
  const std::string_view name = look ? "look" : "params";
  std::string members;
  std::string placed;
  std::string values;
  std::size_t offset = 0;
  std::size_t longest = 0;
  for (const v1::Parameter& parameter : model.parameters()) {
    if ((parameter.kind() == v1::Parameter::KIND_LOOK) != look) continue;
    const int dimensions = parameter.per() == v1::PER_PAIR      ? 2
                           : parameter.per() == v1::PER_SPECIES ? 1
                                                                : 0;
    std::string member = GlslType(parameter) + " " + parameter.name();
    for (int i = 0; i < dimensions; ++i) member += "[SPECIES]";
    members += member + "; ";
    placed += fmt::format("  layout(offset = {}) {};\n", offset, member);
    values += Elements(fmt::format("{}__stored.{}", name, parameter.name()), dimensions,
                       std::max(1, model.species_size())) +
              ", ";
    const std::size_t length = KeysOf(model, parameter.name(), parameter.per()).size();
    offset += 16 * length;
    longest = std::max(longest, length);
  }
  if (members.empty()) return {};
  return fmt::format(kUniformBlock, "name"_a = name, "binding"_a = look ? 3 : 2,
                     "members"_a = members, "placed"_a = placed, "values"_a = values,
                     "longest"_a = longest);
}

// The pattern once for each field, with {name}, {type} and {array} filled in.
std::string ForEachField(const AgentSet& set, std::string_view pattern,
                         std::string StateArray::* array = &StateArray::resource) {
  std::string glsl;
  for (const StateArray& field : set.fields) {
    glsl += fmt::format(fmt::runtime(pattern), "name"_a = field.name,
                        "type"_a = model::GlslType(field.type), "array"_a = field.*array);
  }
  return glsl;
}

std::string AgentStruct(const AgentSet& set) {
  return fmt::format(
      "#define AGENT_MEMBERS {}{}\nstruct Agent {{ AGENT_MEMBERS }};\n#define COPY_AGENT(to, from) "
      "{}\n",
      set.reordered ? "" : "uint row; ", ForEachField(set, "{type} {name}; "),
      ForEachField(set, "to.{name} = from.{name}; "));
}

// One array for each field, with load_NOUN() and store_NOUN().
std::string AgentArrays(const AgentSet& set, std::string StateArray::* array,
                        std::string_view noun) {
  const auto each = [&](const std::string& before, const std::string& after) {
    return ForEachField(set, before + "{array}" + after + "\n", array);
  };
  return fmt::format(
      R"({declarations}
Agent load_{noun}(uint slot) {{
  Agent agent;
  agent.row = slot;
{loads}  return agent;
}}
#ifndef DRAWING
void store_{noun}(uint slot, Agent agent) {{
{stores}}}
// The comparison of a field that is never assigned folds away, and its store with it.
void update_{noun}(uint slot, Agent old, Agent agent) {{
{updates}}}
#endif
)",
      "noun"_a = noun, "declarations"_a = each("ARRAY_{type}(STATE, ", ");"),
      "loads"_a = each("  agent.{name} = LOAD({type}, ", ", slot);"),
      "stores"_a = each("  STORE(", ", slot, agent.{name});"),
      "updates"_a = each("  if (bits_of(agent.{name}) != bits_of(old.{name})) STORE(",
                         ", slot, agent.{name});"));
}

std::string Grid(const StateArray& grid, std::size_t number) {
  const std::string check =
      fmt::format("IF_CHECKED(check_texel_({}u, texel, {}_size()));", number, grid.name);
  if (grid.type == v1::DATA_TYPE_UINT) {
    return fmt::format(
        R"(layout(r32ui) STATE uniform uimage2DArray {2};
ivec2 {0}_size() {{ return grid_size({2}); }}
uint {0}_at(ivec2 texel, uint layer) {{ {1} return imageLoad({2}, ivec3(texel, layer)).x; }}
#ifndef DRAWING
void store_{0}(ivec2 texel, uint layer, uint value) {{ {1} imageStore({2}, ivec3(texel, layer), uvec4(value)); }}
void add_{0}(ivec2 texel, uint layer, uint amount) {{ {1} imageAtomicAdd({2}, ivec3(texel, layer), amount); }}
void raise_{0}(ivec2 texel, uint layer, uint value) {{ {1} imageAtomicMax({2}, ivec3(texel, layer), value); }}
#endif
)",
        grid.name, fmt::format("{} IF_CHECKED(check_index_(layer, {}u));", check, grid.layers()),
        grid.resource);
  }
  const bool single = grid.type == v1::DATA_TYPE_FLOAT;
  return fmt::format(R"(layout({format}) STATE uniform image2D {image};
ivec2 {name}_size() {{ return grid_size({image}); }}
{type} {name}_at(ivec2 texel) {{ {check} return {type}(imageLoad({image}, texel)); }}
#ifndef DRAWING
void store_{name}(ivec2 texel, {type} value) {{ {check} imageStore({image}, texel, vec4(value)); }}
#endif
)",
                     "name"_a = grid.name, "image"_a = grid.resource,
                     "type"_a = model::GlslType(grid.type),
                     "format"_a = single ? "r32f" : "rgba32f", "check"_a = check);
}

// For lib/checks.glsl.
std::string AgentCheck(const AgentSet& set) {
  std::string checks;
  for (std::size_t i = 0; i < set.fields.size(); ++i) {
    const StateArray& field = set.fields[i];
    if (field.type == v1::DATA_TYPE_UINT) continue;
    checks += fmt::format("  check_finite_({}u, agent.id, bits_of(agent.{}).{:x<4.{}});\n", i,
                          field.name, "xyzw", ComponentCount(field.type));
  }
  if (FindNamed(set.fields, "position")) checks += "  check_position_(agent.id, agent.position);\n";
  return fmt::format("#ifdef CHECKED\nvoid check_agent_(Agent agent) {{\n{}}}\n#endif\n", checks);
}

std::string Texture(const v1::Texture& texture) {
  return fmt::format(R"(layout(rgba16f) uniform image2D texture_{0};
ivec2 {0}_size() {{ return imageSize(texture_{0}); }}
vec4 {0}_at(ivec2 texel) {{ return imageLoad(texture_{0}, texel); }}
vec4 {0}_at(vec2 at) {{ RETURN_BILINEAR(texture_{0}, at) }}
)",
                     texture.name());
}

// NAME_given() says whether the user has filled that grid, so that start passes can leave it alone.
std::string Inputs(const v1::Model& model) {
  if (model.inputs().empty()) return {};
  std::string glsl = "readonly buffer inputs_given { uint input_is_given[]; };\n";
  for (int i = 0; i < model.inputs_size(); ++i) {
    glsl += fmt::format("bool {}_given() {{ return input_is_given[{}] != 0u; }}\n",
                        model.inputs(i).name(), i);
  }
  return glsl;
}

}  // namespace

std::string GeneratePrelude(const Definition& definition, ShaderKind kind) {
  const v1::Model& model = definition.description();
  const StateSchema& schema = definition.schema;
  const bool drawing = kind == ShaderKind::kDraw;
  std::string glsl = drawing ? "#define DRAWING\n#define STATE readonly\n" : "#define STATE\n";
  glsl += Constants(model);
  glsl += FixedBoundary(definition.manifest.world());
  glsl += Include("lib/core.glsl");
  glsl += UniformBlock(model, false);
  if (drawing) glsl += UniformBlock(model, true);
  for (const AgentSet& set : schema.sets) {
    glsl += AgentStruct(set) + AgentArrays(set, &StateArray::resource, "agent");
    if (!drawing && set.reordered) glsl += AgentArrays(set, &StateArray::sorted, "sorted");
    if (!drawing) glsl += AgentCheck(set);
    if (!drawing && set.varies) glsl += Include("lib/births.glsl");
  }
  // The engine's own kernels do without these, so that no name of theirs can clash with the
  // model's.
  glsl += "#ifdef WITH_MODEL_\n";
  for (std::size_t i = 0; i < schema.grids.size(); ++i) glsl += Grid(schema.grids[i], i);
  glsl += Inputs(model);
  for (const StateArray& table : schema.tables) {
    glsl += fmt::format("STATE buffer {} {{ {} {}[]; }};\n", table.resource, GlslType(table.type),
                        table.name);
  }
  glsl += "#endif\n";
  if (drawing) {
    glsl += Include("lib/picture.glsl");
    for (const v1::Texture& texture : definition.manifest.textures()) glsl += Texture(texture);
  }
  for (const PrimitiveSyntax& primitive : definition.primitives) {
    const std::string& library = drawing ? primitive.draw_library : primitive.rules_library;
    if (!library.empty() && Uses(definition.manifest, primitive.name)) glsl += Include(library);
  }
  return glsl;
}

}  // namespace throng::model
