#include "server/manifest/pass_checks.h"

#include <algorithm>
#include <set>

#include "server/base/name_lookup.h"
#include "server/manifest/kinds.h"
#include "server/manifest/manifest_limits.h"
#include "server/manifest/parameters.h"
#include "server/manifest/requirements.h"

namespace throng::model {
namespace {

void CheckHowOften(const v1::Model& model, const v1::Pass& pass, bool drawing) {
  for (const std::string_view name :
       NamesIn(pass.repeat().empty() ? "1" : std::string_view(pass.repeat()))) {
    Require(Visible(model, name, drawing).type() == v1::Parameter::TYPE_INT,
            "'repeat' must name an int parameter");
  }
  const auto check = [&](std::string_view key, const std::string& name) {
    if (name.empty() || Visible(model, name, drawing).type() == v1::Parameter::TYPE_CHOICE) return;
    CheckSwitch(model, key, name, drawing);
  };
  for (const std::string& name : pass.when()) check("when", name);
  for (const std::string& name : pass.unless()) check("unless", name);
}

void CheckKeys(const v1::Pass& pass, const PrimitiveSyntax& owner) {
  for (const PrimitiveSyntax::Key& key : owner.keys) {
    const std::string value = ValueOf(pass, key.name);
    const bool misplaced = owner.name != pass.primitive();
    if (value.empty() || (misplaced && key.if_misplaced.empty())) continue;
    if (!key.function.result.empty()) CheckName(value);
    Require(!misplaced, key.if_misplaced);
  }
}

void CheckPlain(const v1::Model& model, const v1::Pass& pass, bool drawing) {
  Require(!drawing || !FindNamed(model.kinds(), pass.over()),
          "a draw pass needs primitive = \"splat\" to draw agents, or over = \"pixels\"");
  Require(!drawing || !FindNamed(model.links(), pass.over()),
          "a draw pass needs primitive = \"splat\" to draw links");
  Require(pass.radius().empty(),
          "a 'radius' needs a primitive, such as primitive = \"neighbours\"");
  std::vector<std::string> valid = {"pixels"};
  if (!drawing) {
    valid = NamesOf(model.kinds());
    valid.emplace_back("once");
    for (const v1::LinkSet& links : model.links()) valid.push_back(links.name());
    for (const v1::Table& table : model.tables()) valid.push_back(table.name());
    for (const v1::Grid& grid : model.grids()) valid.push_back(grid.name());
  }
  Require(std::ranges::count(valid, pass.over()) > 0,
          UnknownName("value of 'over'", pass.over(), valid));
}

void CheckKinds(const v1::Model& model, const v1::Pass& pass, const PrimitiveSyntax* primitive) {
  Require(!pass.over().empty(), KindIsUnclear(model, pass.function()));
  Require(pass.among().empty() || (primitive && !primitive->search_template.empty()),
          "'among' needs a primitive that searches, such as primitive = \"neighbours\"");
  Require(std::set(pass.among().begin(), pass.among().end()).size() ==
              static_cast<std::size_t>(pass.among_size()),
          "'among' names a kind twice");
  if (FindNamed(model.links(), pass.over())) {
    Require(!primitive || primitive->name == "splat",
            fmt::format("the primitive '{}' cannot be over links", pass.primitive()));
  } else if (primitive && primitive->function.parameters.find("{agent}") != std::string::npos &&
             model.kinds_size() > 1) {
    GetNamed(model.kinds(), pass.over(), "kind");
  }
}

}  // namespace

void CheckGroup(const v1::Model& model, const v1::Pass& group, bool drawing) {
  v1::Pass rest = group;
  rest.clear_passes();
  rest.clear_repeat();
  rest.clear_when();
  rest.clear_unless();
  Require(rest.ByteSizeLong() == 0, "a group takes only 'passes', 'repeat', 'when' and 'unless'");
  CheckHowOften(model, group, drawing);
}

void CheckPass(const v1::Manifest& manifest, const Primitives& primitives, const v1::Pass& pass,
               const v1::Pass& entry, bool drawing) {
  const v1::Model& model = manifest.model();
  Require(pass.passes().empty(), "a group cannot hold another group");
  const PrimitiveSyntax* primitive = FindNamed(primitives, pass.primitive());
  if (!primitive || primitive->needs_function) {
    Require(!pass.function().empty(), "a pass needs a 'function'");
    CheckName(pass.function());
  }
  CheckKinds(model, pass, primitive);
  for (const std::string& radius : pass.radius()) CheckSize(model, radius, drawing);
  CheckHowOften(model, pass, drawing);
  if (!pass.within().empty()) {
    CheckName(pass.within());
    Require(pass.over() == "pixels" && !primitive, "'within' is for passes over pixels");
  }
  for (const PrimitiveSyntax& owner : primitives) CheckKeys(pass, owner);
  if (!primitive) CheckPlain(model, pass, drawing);
  if (primitive && primitive->check) primitive->check(manifest, pass, drawing);
  const bool cycles = primitive && !primitive->cycles_key.empty();
  CheckRuns(model, {pass.repeat(), &entry == &pass ? "" : entry.repeat(),
                    cycles ? ValueOf(pass, primitive->cycles_key) : ""});
}

void CheckBake(const v1::Manifest& manifest, const v1::Pass& pass) {
  CheckName(pass.function());
  GetNamed(manifest.textures(), pass.over(), "texture");
  Require(pass.primitive().empty() && pass.repeat().empty() && pass.when().empty() &&
              pass.unless().empty() && pass.passes().empty() && pass.among().empty(),
          "a bake pass takes only 'function' and 'over'");
}

}  // namespace throng::model
