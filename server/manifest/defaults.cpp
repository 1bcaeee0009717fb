#include "server/manifest/defaults.h"

#include <algorithm>
#include <vector>

#include "server/base/name_lookup.h"
#include "server/base/strings.h"
#include "server/manifest/darkroom.h"
#include "server/manifest/engine_declarations.h"
#include "server/manifest/glsl_template.h"
#include "server/manifest/glsl_text.h"
#include "server/manifest/manifest_limits.h"
#include "server/manifest/stats.h"

namespace throng::model {
namespace {

constexpr std::string_view kAxes = "xyzw";

const v1::Model& Stock() {
  static const v1::Model stock = EngineDeclarations("engine/defaults.toml");
  return stock;
}

void AddParameter(v1::Model& model, const std::string& name) {
  if (FindNamed(model.parameters(), name)) return;
  if (const auto* stock = FindNamed(Stock().parameters(), name)) *model.add_parameters() = *stock;
}

void AddCount(v1::Model& model, const v1::AgentKind& kind) {
  if (FindNamed(model.parameters(), kind.name())) return;
  v1::Parameter& count = *model.add_parameters() = GetNamed(Stock().parameters(), kAgents, "");
  if (kind.has_count()) count.mutable_initial()->set_number_value(kind.count());
  if (kind.name() == kAgents) return;
  count.set_name(kind.name());
  count.set_min(0, 0);
  count.set_help(
      fmt::format("Number of {}{}.", kind.name(), kind.capacity().empty() ? "" : " at the start"));
}

void AddWorld(v1::Manifest& manifest) {
  v1::Model& model = *manifest.mutable_model();
  v1::World& world = *manifest.mutable_world();
  if (world.size().empty()) {
    world.add_size("width");
    world.add_size("height");
    const auto deep = [](const auto& kind) {
      return HasField(kind, "position", v1::DATA_TYPE_VEC3);
    };
    if (std::ranges::any_of(model.kinds(), deep)) world.add_size("depth");
  }
  model.set_dimensions(world.size_size());
  if (world.boundary().empty()) world.set_boundary(world.centred() ? "open" : "boundary");
  for (const v1::AgentKind& kind : model.kinds()) AddCount(model, kind);
  for (const std::string& size : world.size()) AddParameter(model, size);
  AddParameter(model, world.boundary());
  if (!world.speed().empty()) return;
  const auto has = [&](const char* name) {
    const v1::Parameter* parameter = FindNamed(model.parameters(), name);
    return parameter && parameter->type() == v1::Parameter::TYPE_FLOAT &&
           parameter->kind() != v1::Parameter::KIND_LOOK;
  };
  const char* const duration = has("dt") ? " * dt" : has("time_step") ? " * time_step" : "";
  for (const char* name : {"speed", "max_speed"}) {
    if (has(name)) world.add_speed(fmt::format("{}{}", name, duration));
  }
}

void AddPosition(v1::AgentKind& kind, std::uint32_t dimensions) {
  auto& fields = *kind.mutable_fields();
  if (FindNamed(fields, "position")) return;
  v1::Field& position = *fields.Add();
  position.set_name("position");
  position.set_type(PointType(dimensions));
  position.set_help("Where it is.");
  std::rotate(fields.pointer_begin(), fields.pointer_end() - 1, fields.pointer_end());
}

void AddColumns(v1::Field& field) {
  const int components = ComponentCount(field.type());
  if (!field.columns().empty() || field.length() > kLongestField) return;
  if (field.role() && (components > 1 || field.length() > 0)) return;
  for (std::uint32_t i = 0; i < std::max(field.length(), 1U); ++i) {
    const std::string name =
        field.length() > 0 ? fmt::format("{}_{}", field.name(), i) : field.name();
    const std::string stem = name == "position" ? "" : name == "velocity" ? "v" : name + "_";
    for (const char axis : kAxes.substr(0, components)) {
      field.add_columns(components == 1 ? name : stem + axis);
    }
  }
}

v1::Pass& AddPass(PassList& passes, const std::string& function, const std::string& over) {
  v1::Pass& pass = *passes.Add();
  pass.set_function(function);
  pass.set_over(over);
  return pass;
}

void AddDrawing(v1::Manifest& manifest, const Files& files) {
  v1::Model& model = *manifest.mutable_model();
  const bool grounded = FindFunction(files, "ground").has_value();
  if (!grounded) AddParameter(model, "background");
  AddPass(*manifest.mutable_draw(), grounded ? "ground" : "default_ground", "pixels");
  for (const v1::AgentKind& kind : model.kinds()) {
    const bool painted = DefinesFor(model, kind, files, "paint");
    if (!painted) AddParameter(model, "agent_size");
    AddPass(*manifest.mutable_draw(), painted ? "paint" : "default_paint", kind.name())
        .set_primitive("splat");
  }
}

void AddPasses(v1::Manifest& manifest, const Files& files) {
  const v1::Model& model = manifest.model();
  const bool starts = !manifest.start().empty();
  const bool steps = !manifest.step().empty();
  for (const v1::AgentKind& kind : model.kinds()) {
    const auto defines = [&](std::string_view name) {
      return DefinesFor(model, kind, files, name);
    };
    if (!starts) AddPass(*manifest.mutable_start(), "default_start", kind.name());
    if (!starts && defines("start")) AddPass(*manifest.mutable_start(), "start", kind.name());
    if (!steps && (defines("move") || defines("step"))) {
      AddPass(*manifest.mutable_step(), defines("move") ? "move" : "step", kind.name());
    }
  }
  if (manifest.draw().empty()) AddDrawing(manifest, files);
}

void AddDomains(PassList& passes, const v1::Model& model, const Files& files) {
  for (v1::Pass& pass : passes) {
    AddDomains(*pass.mutable_passes(), model, files);
    if (pass.passes().empty() && pass.over().empty()) {
      pass.set_over(KindTakenBy(model, files, pass.function()));
    }
  }
}

// Whether a pass calls a function that only the engine defines.
bool CallsDefault(const Definition& definition, ShaderKind kind, const std::string& function,
                  const std::string& over) {
  const v1::Manifest& manifest = definition.manifest;
  const auto calls = [&](const v1::Pass* pass) {
    return pass->function() == function && pass->over() == over;
  };
  const PassList& passes = kind == ShaderKind::kDraw ? manifest.draw() : manifest.start();
  return std::ranges::any_of(PassesIn(passes), calls) && !FindFunction(definition.files, function);
}

std::string DefaultsOfKind(const Definition& definition, ShaderKind shader, const AgentSet& set) {
  const v1::Model& model = definition.description();
  const v1::AgentKind& kind = model.kinds(static_cast<int>(set.number));
  Blanks blanks = BlanksFor(set);
  const auto note = [&](const std::string& name, bool holds) { blanks[name] = holds ? "1" : "0"; };
  note("has_position", HasField(kind, "position", PointType(model.dimensions())));
  note("has_velocity", HasField(kind, "velocity", PointType(model.dimensions())));
  note("has_heading", HasField(kind, "heading", v1::DATA_TYPE_FLOAT) && model.dimensions() == 2);
  note("has_species", HasField(kind, "species", v1::DATA_TYPE_UINT) && !model.species().empty());
  note("starts", CallsDefault(definition, shader, "default_start", set.name));
  note("paints", CallsDefault(definition, shader, "default_paint", set.name));
  blanks["kinds"] = std::to_string(model.kinds_size());
  // A population that grows needs smaller shapes, but one that dies out should not swell.
  std::string& everybody = blanks["everybody"] = "0";
  for (const AgentSet& any : definition.schema.sets) {
    everybody += fmt::format(" + max(params.{}, int({}))", any.name, any.Own("live_"));
  }
  return Filled("defaults.glsl", blanks);
}

}  // namespace

void AddDefaults(Definition& definition) {
  v1::Manifest& manifest = definition.manifest;
  v1::Model& model = *manifest.mutable_model();
  AddKinds(model);
  AddWorld(manifest);
  for (v1::AgentKind& kind : *model.mutable_kinds()) {
    if (manifest.draw().empty() || kind.lattice()) AddPosition(kind, model.dimensions());
    for (v1::Field& field : *kind.mutable_fields()) AddColumns(field);
  }
  for (v1::LinkSet& links : *model.mutable_links()) {
    for (v1::Field& field : *links.mutable_fields()) AddColumns(field);
  }
  for (v1::Claim& claim : *manifest.mutable_claims()) {
    if (claim.by().empty() && model.kinds_size() == 1) claim.set_by(model.kinds(0).name());
  }
  AddPasses(manifest, definition.files);
  for (PassList* passes :
       {manifest.mutable_start(), manifest.mutable_step(), manifest.mutable_draw()}) {
    AddDomains(*passes, model, definition.files);
  }
  AddUsualStats(model);
  AddDarkroom(definition);
}

std::string DefaultFunctions(const Definition& definition, ShaderKind kind) {
  std::string glsl;
  if (CallsDefault(definition, kind, "default_ground", "pixels")) {
    glsl += "#include \"engine/default_ground.glsl\"\n";
  }
  for (const AgentSet& set : definition.schema.sets) glsl += DefaultsOfKind(definition, kind, set);
  return glsl;
}

}  // namespace throng::model
