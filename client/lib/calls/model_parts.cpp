#include "client/lib/calls/model_parts.h"

#include <algorithm>

namespace throng::client {
namespace {

template <typename Parts>
std::vector<std::string> NamesOf(const Parts& parts) {
  std::vector<std::string> names;
  names.reserve(parts.size());
  for (const auto& part : parts) names.push_back(part.name());
  return names;
}

}  // namespace

std::vector<v1::AgentKind> KindsOf(const v1::Model& model) {
  if (!model.kinds().empty()) return {model.kinds().begin(), model.kinds().end()};
  v1::AgentKind kind;
  kind.set_name("agents");
  kind.set_singular("agent");
  kind.set_capacity(model.capacity());
  *kind.mutable_fields() = model.fields();
  return {kind};
}

std::vector<std::string> KindNames(const v1::Model& model) { return NamesOf(KindsOf(model)); }

std::vector<std::string> LinkSetNames(const v1::Model& model) { return NamesOf(model.links()); }

bool IsKind(const v1::Model& model, const std::string& name) {
  return std::ranges::count(KindNames(model), name) > 0;
}

bool IsLinkSet(const v1::Model& model, const std::string& name) {
  return std::ranges::count(LinkSetNames(model), name) > 0;
}

bool TakesNumbers(const v1::Model& model, const std::string& input) {
  return std::ranges::any_of(model.inputs(), [&](const v1::Input& it) {
    return it.name() == input && it.type() == v1::Input::TYPE_NUMBERS;
  });
}

bool IsDarkrooms(const v1::Parameter& parameter) {
  return parameter.kind() == v1::Parameter::KIND_LOOK && parameter.group() == "Darkroom";
}

}  // namespace throng::client
