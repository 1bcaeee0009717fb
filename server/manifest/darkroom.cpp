#include "server/manifest/darkroom.h"

#include <set>
#include <string>

#include "server/base/name_lookup.h"
#include "server/manifest/engine_declarations.h"
#include "server/manifest/field_columns.h"
#include "server/manifest/requirements.h"

namespace throng::model {
namespace {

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
    v1::Model model = EngineDeclarations("engine/darkroom.toml");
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

}  // namespace throng::model
