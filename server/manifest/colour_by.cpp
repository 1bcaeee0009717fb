#include "server/manifest/colour_by.h"

#include <set>
#include <string>

#include "server/base/name_lookup.h"
#include "server/manifest/field_columns.h"
#include "server/manifest/requirements.h"

namespace throng::model {

void AddColourBy(Definition& definition) {
  v1::Model& model = *definition.manifest.mutable_model();
  if (FindNamed(model.parameters(), kColourBy)) return;
  definition.engine_parameters.insert(kColourBy);
  v1::Parameter& parameter = *model.add_parameters();
  parameter.set_name(kColourBy);
  parameter.set_type(v1::Parameter::TYPE_CHOICE);
  parameter.set_kind(v1::Parameter::KIND_LOOK);
  parameter.set_group("Look");
  parameter.set_help(
      "Colours the agents by one of their columns, in place of the model's colours.");
  parameter.mutable_initial()->set_string_value(kOwnColours);
  parameter.add_choices(kOwnColours);
  std::set<std::string> seen = {kOwnColours};
  for (const v1::AgentKind& kind : model.kinds()) {
    for (const FieldColumn& column : FieldColumnsOf(kind)) {
      // A bad name is refused later, at the line of its field.
      if (IsName(column.name) && seen.insert(column.name).second) {
        parameter.add_choices(column.name);
      }
    }
  }
}

}  // namespace throng::model
