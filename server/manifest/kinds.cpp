#include "server/manifest/kinds.h"

#include "server/base/name_lookup.h"
#include "server/base/strings.h"
#include "server/manifest/glsl_text.h"

namespace throng::model {

std::string SingularOf(const std::string& plural) {
  const bool regular = plural.size() > 1 && plural.ends_with('s') && !plural.ends_with("_s");
  return regular ? plural.substr(0, plural.size() - 1) : plural;
}

std::string TypeNameOf(std::string_view singular) {
  std::string name;
  for (const std::string_view word : Split(singular, '_')) {
    if (!word.empty()) name.append(Uppered(word.substr(0, 1))).append(word.substr(1));
  }
  return name;
}

v1::DataType PointType(std::uint32_t dimensions) {
  return dimensions == 3 ? v1::DATA_TYPE_VEC3 : v1::DATA_TYPE_VEC2;
}

bool HasField(const v1::AgentKind& kind, std::string_view name, v1::DataType type) {
  const v1::Field* field = FindNamed(kind.fields(), name);
  return field && field->type() == type && field->length() == 0;
}

bool DefinesFor(const v1::Model& model, const v1::AgentKind& kind, const Files& files,
                std::string_view function) {
  const std::string type = model.kinds_size() > 1 ? TypeNameOf(kind.singular()) : "";
  return FindFunction(files, function, type).has_value();
}

std::string KindTakenBy(const v1::Model& model, const Files& files, std::string_view function) {
  std::vector<std::string> fitting;
  for (const v1::AgentKind& kind : model.kinds()) {
    if (model.kinds_size() == 1 || DefinesFor(model, kind, files, function)) {
      fitting.push_back(kind.name());
    }
  }
  return fitting.size() == 1 ? fitting[0] : "";
}

std::string KindIsUnclear(const v1::Model& model, std::string_view function) {
  std::vector<std::string> types;
  for (const v1::AgentKind& kind : model.kinds()) types.push_back(TypeNameOf(kind.singular()));
  if (function.empty())
    return "it needs an 'over', such as one of " + Listed(NamesOf(model.kinds()));
  return fmt::format("it needs an 'over', or a function {} that takes just one of the types {}",
                     Quoted(function), Listed(types));
}

void AddKinds(v1::Model& model) {
  if (model.kinds().empty()) {
    v1::AgentKind& agents = *model.add_kinds();
    agents.set_name(kAgents);
    // A swap keeps each field's address, by which its line is known.
    agents.mutable_fields()->Swap(model.mutable_fields());
    agents.mutable_capacity()->swap(*model.mutable_capacity());
    agents.set_lattice(model.lattice());
    model.clear_lattice();
  }
  for (v1::AgentKind& kind : *model.mutable_kinds()) {
    if (kind.singular().empty()) kind.set_singular(SingularOf(kind.name()));
  }
}

void DescribeAgents(v1::Model& model) {
  const v1::AgentKind* agents = FindNamed(model.kinds(), kAgents);
  if (!agents) return;
  *model.mutable_fields() = agents->fields();
  model.set_capacity(agents->capacity());
  model.set_lattice(agents->lattice());
}

}  // namespace throng::model
