#include "server/manifest/darkroom.h"

#include <algorithm>
#include <set>
#include <string>

#include "server/base/name_lookup.h"
#include "server/manifest/field_columns.h"
#include "server/manifest/requirements.h"
#include "server/manifest/toml_binding.h"

namespace throng::model {
namespace {

constexpr const char* kDarkroomGroup = "Darkroom";

void AddColumnChoices(const v1::Model& model, v1::Parameter& colour_by) {
  std::set<std::string> seen(colour_by.choices().begin(), colour_by.choices().end());
  for (const v1::AgentKind& kind : model.kinds()) {
    for (const FieldColumn& column : FieldColumnsOf(kind)) {
      // A bad name is refused later, at the line of its field.
      if (IsName(column.name) && seen.insert(column.name).second) {
        colour_by.add_choices(column.name);
      }
    }
  }
}

}  // namespace

const v1::Model& DarkroomParameters() {
  static const v1::Model darkroom = [] {
    const std::string file = "engine/darkroom.toml";
    v1::Model model;
    Origins ignored;
    MergeToml(EmbeddedFiles().at(file), file, model, ignored);
    for (v1::Parameter& parameter : *model.mutable_parameters()) {
      parameter.set_kind(v1::Parameter::KIND_LOOK);
      parameter.set_group(kDarkroomGroup);
    }
    return model;
  }();
  return darkroom;
}

void AddDarkroom(Definition& definition) {
  v1::Model& model = *definition.manifest.mutable_model();
  for (const v1::Parameter& parameter : DarkroomParameters().parameters()) {
    // The number of a set of links is a parameter too, which is added later.
    const std::string& name = parameter.name();
    if (FindNamed(model.parameters(), name) || FindNamed(model.links(), name)) continue;
    definition.engine_parameters.insert(name);
    v1::Parameter& added = *model.add_parameters() = parameter;
    if (name == kColourBy) AddColumnChoices(model, added);
  }
}

Values WithStoredLook(Values values, const v1::Model& model) {
  int own = 0;
  int listed = 0;
  std::set<std::string_view> offered;
  for (const v1::Parameter& parameter : model.parameters()) {
    if (parameter.group() == kDarkroomGroup) {
      if (values.contains(parameter.name())) return values;
      offered.insert(parameter.name());
      continue;
    }
    ++own;
    listed += values.contains(KeysOf(model, parameter.name(), parameter.per()).front()) ? 1 : 0;
  }
  // The model may have gained parameters since, but a scene that a person typed has far fewer.
  if (3 * listed < 2 * own) return values;
  if (offered.contains("tile")) values["tile"].set_bool_value(false);
  if (offered.contains("ground_shading")) values["ground_shading"].set_string_value("on");
  return values;
}

}  // namespace throng::model
