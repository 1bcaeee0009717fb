#include "server/compiler/prelude.h"

#include <fmt/format.h>

#include "server/base/name_lookup.h"
#include "server/base/strings.h"
#include "server/compiler/claim_glsl.h"
#include "server/compiler/grid_glsl.h"
#include "server/compiler/kind_glsl.h"
#include "server/compiler/link_glsl.h"
#include "server/compiler/stats_glsl.h"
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

std::string Constants(const Definition& definition) {
  const v1::Model& model = definition.description();
  std::string glsl =
      fmt::format("#define DIMENSIONS {0}\n#define Point vec{0}\n", model.dimensions());
  glsl += fmt::format("const uint SPECIES = {}u;\n", std::max(1, model.species_size()));
  for (int i = 0; i < model.tools_size(); ++i) {
    glsl += fmt::format("const uint @TOOL_{} = {}u;\n", Uppered(model.tools(i).name()), i + 1);
  }
  for (const v1::Parameter& parameter : model.parameters()) {
    const char* mark = definition.engine_parameters.contains(parameter.name()) ? "" : "@";
    for (int i = 0; i < parameter.choices_size(); ++i) {
      glsl += fmt::format("const uint {}{}_{} = {}u;\n", mark, Uppered(parameter.name()),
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

std::string Texture(const v1::Texture& texture) {
  return fmt::format(R"(layout(rgba16f) uniform image2D texture_{0};
ivec2 @{0}_size() {{ return imageSize(texture_{0}); }}
vec4 @{0}_at(ivec2 texel) {{ return imageLoad(texture_{0}, texel); }}
vec4 @{0}_at(vec2 at) {{ RETURN_BILINEAR(texture_{0}, at) }}
)",
                     texture.name());
}

// NAME_given() says whether the user has filled that grid or table, so that start passes can leave
// it alone.
std::string Inputs(const v1::Model& model) {
  if (model.inputs().empty()) return {};
  std::string glsl = "readonly buffer inputs_given { uint input_is_given[]; };\n";
  for (int i = 0; i < model.inputs_size(); ++i) {
    glsl += fmt::format("bool @{}_given() {{ return input_is_given[{}] != 0u; }}\n",
                        model.inputs(i).name(), i);
  }
  return glsl;
}

// Its loop for each kind that one of its passes looks for.
std::string SearchesOf(const Definition& definition, const PrimitiveSyntax& primitive) {
  if (primitive.search_template.empty()) return {};
  std::string glsl;
  for (const AgentSet& set : definition.schema.sets) {
    const auto finds = [&](const v1::Pass* pass) {
      return pass->primitive() == primitive.name &&
             Searches(definition.description(), *pass, set.name);
    };
    if (std::ranges::none_of(AllPasses(definition.manifest), finds)) continue;
    Blanks blanks = FieldBlanksFor(set);
    blanks["plain"] = set.name == kAgents || definition.schema.sets.size() == 1 ? "1" : "0";
    // A search's own type for one of them, such as Neighbour or WolfNeighbour.
    blanks["Kind"] = set.name == kAgents ? "" : blanks["Agent"];
    glsl += Filled(primitive.search_template, blanks);
  }
  return glsl;
}

}  // namespace

std::string GeneratePrelude(const Definition& definition, ShaderKind kind) {
  const v1::Model& model = definition.description();
  const StateSchema& schema = definition.schema;
  const bool drawing = kind == ShaderKind::kDraw;
  std::string glsl = drawing ? "#define DRAWING\n#define STATE readonly\n" : "#define STATE\n";
  glsl += Constants(definition);
  glsl += FixedBoundary(definition.manifest.world());
  glsl += Include("lib/core.glsl");
  glsl += UniformBlock(model, false);
  if (drawing) glsl += UniformBlock(model, true);
  glsl += KindsGlsl(schema, kind);
  if (!schema.links.empty()) glsl += Include("lib/links.glsl");
  // The engine's own kernels do without these, so that no name of theirs can clash with the
  // model's.
  glsl += "#ifdef WITH_MODEL_\n";
  glsl += GridsGlsl(schema);
  glsl += Inputs(model);
  for (const StateArray& table : schema.tables) {
    glsl += fmt::format("STATE buffer {} {{ {} @{}[]; }};\n", table.resource, GlslType(table.type),
                        table.name);
  }
  glsl += LinksGlsl(definition, kind);
  if (!drawing) glsl += ClaimsGlsl(definition);
  glsl += StatsGlsl(definition, kind);
  glsl += "#endif\n";
  if (drawing) {
    glsl += Include("lib/picture.glsl");
    for (const v1::Texture& texture : definition.manifest.textures()) glsl += Texture(texture);
  }
  for (const PrimitiveSyntax& primitive : definition.primitives) {
    const std::string& library = drawing ? primitive.draw_library : primitive.rules_library;
    if (!library.empty() && Uses(definition.manifest, primitive.name)) glsl += Include(library);
    if (!drawing) glsl += SearchesOf(definition, primitive);
  }
  if (drawing && !schema.links.empty()) {
    glsl += "#ifdef WITH_MODEL_\n" + LinkDrawingGlsl(definition) + "#endif\n";
  }
  return glsl + DownhillGlsl(definition);
}

}  // namespace throng::model
