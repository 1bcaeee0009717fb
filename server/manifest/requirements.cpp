#include "server/manifest/requirements.h"

#include <algorithm>

#include "server/base/name_lookup.h"
#include "server/manifest/parameters.h"
#include "server/manifest/pass_lists.h"

namespace throng::model {

bool IsName(std::string_view name) {
  return !name.empty() && name[0] >= 'a' && name[0] <= 'z' && !name.ends_with('_') &&
         name.find("__") == std::string::npos &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == name.npos;
}

void CheckName(const std::string& name) {
  if (!IsName(name)) throw Invalid("the name {} must be lower snake case", Quoted(name));
}

void Require(bool condition, std::string_view problem) {
  if (!condition) throw Invalid("{}", problem);
}

const v1::Parameter& Visible(const v1::Model& model, std::string_view name, bool drawing) {
  const v1::Parameter& parameter = GetNamed(model.parameters(), name, "parameter");
  if (!drawing && parameter.kind() == v1::Parameter::KIND_LOOK) {
    throw Invalid("only draw passes can use the look parameter '{}'", name);
  }
  return parameter;
}

void CheckSize(const v1::Model& model, const std::string& expression, bool drawing) {
  for (const std::string_view name : NamesIn(expression)) {
    const auto type = Visible(model, name, drawing).type();
    if (type != v1::Parameter::TYPE_INT && type != v1::Parameter::TYPE_FLOAT) {
      throw Invalid("'{}' is not a number, so it cannot be part of a size", name);
    }
  }
}

void CheckDomain(const v1::Model& model, const std::string& over, std::vector<std::string> others) {
  for (const v1::Grid& grid : model.grids()) {
    if (grid.type() != v1::DATA_TYPE_UINT) others.push_back(grid.name());
  }
  Require(std::ranges::count(others, over) > 0, UnknownName("value of 'over'", over, others));
}

void CheckSwitch(const v1::Model& model, std::string_view key, const std::string& name,
                 bool drawing) {
  if (name.empty()) return;
  Require(Visible(model, name, drawing).type() == v1::Parameter::TYPE_BOOL,
          fmt::format("'{}' must name a bool parameter", key));
}

void CheckPer(const v1::Model& model, v1::Per per) {
  Require(!per || !model.species().empty(), "'per' needs a list of 'species'");
}

void CheckPositions(const v1::Model& model, const v1::Pass& pass) {
  GetNamed(KindOf(model, pass).fields(), "position", "field");
  for (const std::string& kind : pass.among()) {
    GetNamed(GetNamed(model.kinds(), kind, "kind").fields(), "position", "field");
  }
}

}  // namespace throng::model
