#include "server/manifest/load_model.h"

#include <algorithm>
#include <span>
#include <vector>

#include "server/base/error.h"
#include "server/base/name_lookup.h"
#include "server/base/printable.h"
#include "server/manifest/defaults.h"
#include "server/manifest/engine_declarations.h"
#include "server/manifest/links.h"
#include "server/manifest/manifest_checks.h"
#include "server/manifest/parameters.h"
#include "server/manifest/stats.h"
#include "server/manifest/toml_binding.h"

namespace throng::model {
namespace {

using google::protobuf::Value;

TomlOptions OptionsFor(const Primitives& primitives) {
  TomlOptions options{.inlined = "model"};
  options.vocabularies["throng.v1.Pass.primitive"] = NamesOf(primitives);
  std::vector<std::string>& keys = options.vocabularies["throng.v1.Pass.keys"];
  for (const PrimitiveSyntax& primitive : primitives) {
    for (const PrimitiveSyntax::Key& key : primitive.keys) keys.push_back(key.name);
  }
  return options;
}

// Adds the parameters and stats of one of the engine's files, unless the model has taken their
// names.
void AddDeclarations(Definition& definition, const std::string& file) {
  const v1::Model declared = EngineDeclarations(file);
  v1::Model& model = *definition.manifest.mutable_model();
  for (const v1::Parameter& parameter : declared.parameters()) {
    if (FindNamed(model.parameters(), parameter.name())) continue;
    *model.add_parameters() = parameter;
    definition.engine_parameters.insert(parameter.name());
  }
  for (const v1::Stat& stat : declared.stats()) {
    if (!FindNamed(model.stats(), stat.name())) *model.add_stats() = stat;
  }
}

void FillInDefaults(v1::Manifest& manifest) {
  v1::Model& model = *manifest.mutable_model();
  if (model.title().empty()) model.set_title(model.name());
  if (model.rate() == 0) model.set_rate(60);
  for (v1::Parameter& parameter : *model.mutable_parameters()) {
    if (!parameter.kind()) parameter.set_kind(v1::Parameter::KIND_SIMULATION);
    for (const v1::AgentKind& kind : model.kinds()) {
      const bool sizes_it = parameter.name() == kind.name() ||
                            std::ranges::count(NamesIn(kind.capacity()), parameter.name()) > 0;
      if (!kind.capacity().empty() && sizes_it) parameter.set_needs_reset(true);
    }
  }
  if (model.presets().empty() || model.presets(0).name() != "default") {
    auto& presets = *model.mutable_presets();
    presets.Add()->set_name("default");
    std::rotate(presets.pointer_begin(), presets.pointer_end() - 1, presets.pointer_end());
  }
}

Value Nested(const Values& values, std::span<const std::string> keys, int species, int depth) {
  if (depth == 0) return values.at(keys[0]);
  Value list;
  const std::size_t each = keys.size() / species;
  for (int i = 0; i < species; ++i) {
    *list.mutable_list_value()->add_values() =
        Nested(values, keys.subspan(i * each, each), species, depth - 1);
  }
  return list;
}

// A manifest may give one default for all species. Clients get one for each, in its usual form.
void SpellOutDefaults(v1::Model& model) {
  const Values values = Parameters(model).values();
  for (v1::Parameter& parameter : *model.mutable_parameters()) {
    const std::vector<std::string> keys = KeysOf(model, parameter.name(), parameter.per());
    const auto depth = static_cast<int>(std::ranges::count(keys[0], '.'));
    *parameter.mutable_initial() = Nested(values, keys, model.species_size(), depth);
  }
}

// A light version gives only what differs from its full preset. Clients get the rest too.
void SpellOutLightVersions(v1::Model& model) {
  for (v1::Preset& preset : *model.mutable_presets()) {
    if (preset.light_version_of().empty()) continue;
    const Parameters light(model, preset.name());
    std::vector<std::string> names = light.NamesThatDiffer(Parameters(model));
    // A value that equals the default must stay if something would otherwise scale it or lead it.
    const v1::Preset& full = GetNamed(model.presets(), preset.light_version_of(), "preset");
    for (const Values* given : {&full.params(), &preset.params()}) {
      for (const auto& [key, value] : *given) names.emplace_back(NameIn(key));
    }
    preset.clear_params();
    for (const auto& [key, value] : light.values()) {
      if (std::ranges::count(names, NameIn(key)) > 0) (*preset.mutable_params())[key] = value;
    }
  }
}

// Makes every text, at any depth, fit for a terminal or a table. Maps are left alone, for they hold
// values and not prose.
void MakeTextsPrintable(google::protobuf::Message& message) {
  using google::protobuf::FieldDescriptor;
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    const bool text = field->type() == FieldDescriptor::TYPE_STRING;
    if (field->is_map() || (!text && field->type() != FieldDescriptor::TYPE_MESSAGE)) continue;
    if (field->is_repeated()) {
      for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
        if (text) {
          reflection.SetRepeatedString(&message, field, i,
                                       Printable(reflection.GetRepeatedString(message, field, i)));
        } else {
          MakeTextsPrintable(*reflection.MutableRepeatedMessage(&message, field, i));
        }
      }
    } else if (text) {
      reflection.SetString(&message, field, Printable(reflection.GetString(message, field)));
    } else {
      MakeTextsPrintable(*reflection.MutableMessage(&message, field));
    }
  }
}

}  // namespace

Definition LoadModel(const std::string& name, Files files, Primitives primitives) {
  Definition definition{.files = std::move(files), .primitives = std::move(primitives)};
  const auto text = definition.files.find("model.toml");
  if (text == definition.files.end()) throw Invalid("the model '{}' has no model.toml", name);

  v1::Manifest& manifest = definition.manifest;
  Origins origins;
  MergeToml(text->second, text->first, manifest, origins, OptionsFor(definition.primitives));
  const v1::Manifest written = manifest;
  AddLinkDomains(definition);
  AddDefaults(definition);
  AddLinkDefaults(definition, written);
  for (const PrimitiveSyntax& primitive : definition.primitives) {
    if (!primitive.declarations.empty() && Uses(manifest, primitive.name)) {
      AddDeclarations(definition, primitive.declarations);
    }
  }
  CompleteStats(*manifest.mutable_model(), definition.files);
  manifest.mutable_model()->set_name(name);
  FillInDefaults(manifest);
  CheckManifest(manifest, definition.primitives, origins);
  SpellOutDefaults(*manifest.mutable_model());
  SpellOutLightVersions(*manifest.mutable_model());
  DescribeAgents(*manifest.mutable_model());
  MakeTextsPrintable(*manifest.mutable_model());
  definition.schema = StateSchema(manifest, definition.primitives);
  definition.functions = FunctionsOf(manifest, definition.primitives);
  return definition;
}

}  // namespace throng::model
