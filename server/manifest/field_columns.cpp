#include "server/manifest/field_columns.h"

#include <fmt/format.h>

#include <algorithm>

#include "server/manifest/state_schema.h"

namespace throng::model {

std::string FieldColumn::member() const {
  std::string path = field->name();
  if (field->length() > 0) path += fmt::format("[{}]", item);
  if (ComponentCount(field->type()) > 1) path += fmt::format(".{}", "xyzw"[component]);
  return path;
}

std::uint32_t FieldColumn::word() const {
  return item * StoredComponentCount(field->type()) + component;
}

std::vector<FieldColumn> FieldColumnsOf(const Fields& fields) {
  std::vector<FieldColumn> columns;
  for (const v1::Field& field : fields) {
    if (field.role() == v1::ROLE_SCRATCH) continue;
    const std::uint32_t components = ComponentCount(field.type());
    std::uint32_t i = 0;
    for (const std::string& name : field.columns()) {
      if (i / components == std::max(field.length(), 1U)) break;
      columns.push_back({name, &field, i / components, i % components});
      ++i;
    }
  }
  return columns;
}

std::vector<FieldColumn> FieldColumnsOf(const v1::AgentKind& kind) {
  static const v1::Field id = [] {
    v1::Field field;
    field.set_name("id");
    field.set_type(v1::DATA_TYPE_UINT);
    return field;
  }();
  std::vector<FieldColumn> columns = FieldColumnsOf(kind.fields());
  columns.push_back({id.name(), &id});
  return columns;
}

}  // namespace throng::model
