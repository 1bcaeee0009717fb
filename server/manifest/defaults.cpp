#include "server/manifest/defaults.h"

#include <algorithm>
#include <vector>

#include "server/base/name_lookup.h"
#include "server/base/strings.h"
#include "server/manifest/glsl_text.h"
#include "server/manifest/toml_binding.h"

namespace throng::model {
namespace {

using Passes = google::protobuf::RepeatedPtrField<v1::Pass>;

constexpr std::string_view kAxes = "xyzw";

const v1::Model& Stock() {
  static const v1::Model stock = [] {
    const std::string file = "engine/defaults.toml";
    v1::Model model;
    Origins ignored;
    MergeToml(EmbeddedFiles().at(file), file, model, ignored);
    return model;
  }();
  return stock;
}

void AddParameter(v1::Model& model, const std::string& name) {
  if (FindNamed(model.parameters(), name)) return;
  if (const auto* stock = FindNamed(Stock().parameters(), name)) *model.add_parameters() = *stock;
}

v1::DataType PointType(int dimensions) {
  return dimensions == 3 ? v1::DATA_TYPE_VEC3 : v1::DATA_TYPE_VEC2;
}

bool HasField(const v1::Model& model, std::string_view name, v1::DataType type) {
  const v1::Field* field = FindNamed(model.fields(), name);
  return field && field->type() == type;
}

void AddWorld(v1::Manifest& manifest) {
  v1::Model& model = *manifest.mutable_model();
  v1::World& world = *manifest.mutable_world();
  if (world.size().empty()) {
    world.add_size("width");
    world.add_size("height");
    if (HasField(model, "position", v1::DATA_TYPE_VEC3)) world.add_size("depth");
  }
  if (world.boundary().empty()) world.set_boundary(world.centred() ? "open" : "boundary");
  AddParameter(model, kAgents);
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

void AddPosition(v1::Manifest& manifest) {
  auto& fields = *manifest.mutable_model()->mutable_fields();
  if (FindNamed(fields, "position")) return;
  v1::Field& position = *fields.Add();
  position.set_name("position");
  position.set_type(PointType(manifest.world().size_size()));
  position.set_help("Where it is.");
  std::rotate(fields.pointer_begin(), fields.pointer_end() - 1, fields.pointer_end());
}

void AddColumns(v1::Field& field) {
  const int components = ComponentCount(field.type());
  if (!field.columns().empty() || field.role() || components == 1) return;
  const std::string stem = field.name() == "position"   ? ""
                           : field.name() == "velocity" ? "v"
                                                        : field.name() + "_";
  for (const char axis : kAxes.substr(0, components)) field.add_columns(stem + axis);
}

v1::Pass& AddPass(Passes& passes, const std::string& function) {
  v1::Pass& pass = *passes.Add();
  pass.set_function(function);
  return pass;
}

void AddPasses(v1::Manifest& manifest, const Files& files) {
  const auto defines = [&](std::string_view name) { return FindFunction(files, name).has_value(); };
  if (manifest.start().empty()) {
    AddPass(*manifest.mutable_start(), "default_start");
    if (defines("start")) AddPass(*manifest.mutable_start(), "start");
  }
  if (manifest.step().empty() && (defines("move") || defines("step"))) {
    AddPass(*manifest.mutable_step(), defines("move") ? "move" : "step");
  }
  if (!manifest.draw().empty()) return;
  const auto add = [&](const std::string& function, const std::string& parameter) -> v1::Pass& {
    if (!defines(function)) AddParameter(*manifest.mutable_model(), parameter);
    return AddPass(*manifest.mutable_draw(), defines(function) ? function : "default_" + function);
  };
  add("ground", "background").set_over("pixels");
  add("paint", "agent_size").set_primitive("splat");
}

struct StockStat {
  std::string name;
  std::string help;
  // GLSL for an agent's share.
  std::string value;
  bool vector = false;
};

std::vector<StockStat> StockStats(const v1::Model& model, int dimensions) {
  std::vector<StockStat> stats;
  const std::string aligned = "Length of the mean direction: 1 when all move one way.";
  if (HasField(model, "velocity", PointType(dimensions))) {
    stats.push_back({"polarisation", aligned, "unit(agent.velocity)", true});
    stats.push_back({"mean_speed", "Mean length of the velocity.", "length(agent.velocity)"});
  } else if (dimensions == 2 && HasField(model, "heading", v1::DATA_TYPE_FLOAT)) {
    stats.push_back({"polarisation", aligned, "direction(agent.heading)", true});
  }
  const auto add_means = [&](const v1::Field& field) {
    const int components = ComponentCount(field.type());
    for (int i = 0; i < components; ++i) {
      const std::string column = i < field.columns_size() ? field.columns(i) : field.name();
      if (std::ranges::count(stats, "mean_" + column, &StockStat::name) > 0) continue;
      stats.push_back({"mean_" + column, fmt::format("Mean of the column {}.", column),
                       fmt::format("float(agent.{}{})", field.name(),
                                   components > 1 ? fmt::format(".{}", kAxes[i]) : "")});
    }
  };
  for (const v1::Field& field : model.fields()) {
    const bool plain = field.name() != "heading" && field.name() != "species";
    if (plain && !field.role() && ComponentCount(field.type()) == 1) add_means(field);
  }
  const v1::Field* position = FindNamed(model.fields(), "position");
  if (position && stats.empty()) add_means(*position);
  return stats;
}

bool Calls(const Passes& passes, std::string_view function) {
  return std::ranges::count(passes, function, &v1::Pass::function) > 0;
}

}  // namespace

void AddDefaults(v1::Manifest& manifest, const Files& files) {
  v1::Model& model = *manifest.mutable_model();
  AddWorld(manifest);
  if (manifest.draw().empty()) AddPosition(manifest);
  for (v1::Field& field : *model.mutable_fields()) AddColumns(field);
  AddPasses(manifest, files);
  if (!model.stats().empty()) return;
  for (const StockStat& stock : StockStats(model, manifest.world().size_size())) {
    v1::Stat& stat = *model.add_stats();
    stat.set_name(stock.name);
    stat.set_help(stock.help);
    if (stock.vector) stat.set_reduce(v1::Stat::REDUCE_LENGTH_OF_MEAN);
  }
}

std::string DefaultFunctions(const Definition& definition, ShaderKind kind) {
  const v1::Manifest& manifest = definition.manifest;
  const v1::Model& model = manifest.model();
  const int dimensions = manifest.world().size_size();
  std::string glsl;
  const auto define = [&](bool wanted, std::string_view macro) {
    if (wanted) glsl += fmt::format("#define {}\n", macro);
  };
  define(HasField(model, "position", PointType(dimensions)), "HAS_POSITION_");
  define(HasField(model, "velocity", PointType(dimensions)), "HAS_VELOCITY_");
  define(HasField(model, "heading", v1::DATA_TYPE_FLOAT) && dimensions == 2, "HAS_HEADING_");
  define(HasField(model, "species", v1::DATA_TYPE_UINT) && !model.species().empty(),
         "HAS_SPECIES_");
  for (const std::string function : {"default_start", "default_ground", "default_paint"}) {
    const bool called =
        Calls(kind == ShaderKind::kDraw ? manifest.draw() : manifest.start(), function);
    define(called && !FindFunction(definition.files, function), Uppered(function) + "_");
  }
  glsl += "#include \"engine/defaults.glsl\"\n";
  if (kind == ShaderKind::kDraw) return glsl;

  for (const StockStat& stock : StockStats(model, dimensions)) {
    if (!FindNamed(model.stats(), stock.name) ||
        FindFunction(definition.files, "stat_" + stock.name))
      continue;
    glsl += fmt::format("{} stat_{}(Agent agent) {{ return {}; }}\n",
                        stock.vector ? "Point" : "float", stock.name, stock.value);
  }
  return glsl;
}

}  // namespace throng::model
