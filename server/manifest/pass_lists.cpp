#include "server/manifest/pass_lists.h"

#include <algorithm>
#include <iterator>

#include "server/base/name_lookup.h"

namespace throng::model {

std::vector<const v1::Pass*> MembersOf(const v1::Pass& entry) {
  if (entry.passes().empty()) return {&entry};
  return {entry.passes().pointer_begin(), entry.passes().pointer_end()};
}

std::vector<const v1::Pass*> PassesIn(const PassList& list) {
  std::vector<const v1::Pass*> passes;
  for (const v1::Pass& entry : list)
    std::ranges::copy(MembersOf(entry), std::back_inserter(passes));
  return passes;
}

std::vector<const v1::Pass*> AllPasses(const v1::Manifest& manifest) {
  std::vector<const v1::Pass*> passes;
  for (const PassList* list : {&manifest.start(), &manifest.step(), &manifest.draw()}) {
    std::ranges::copy(PassesIn(*list), std::back_inserter(passes));
  }
  return passes;
}

bool Uses(const v1::Manifest& manifest, std::string_view primitive) {
  return std::ranges::count(AllPasses(manifest), primitive, &v1::Pass::primitive) > 0;
}

const v1::AgentKind& KindOf(const v1::Model& model, const v1::Pass& pass) {
  const v1::AgentKind* named = FindNamed(model.kinds(), pass.over());
  return named ? *named : model.kinds(0);
}

bool Searches(const v1::Model& model, const v1::Pass& pass, std::string_view kind) {
  if (pass.among().empty()) return KindOf(model, pass).name() == kind;
  return std::ranges::count(pass.among(), kind) > 0;
}

std::string ValueOf(const v1::Pass& pass, const std::string& key) {
  return pass.keys().contains(key) ? pass.keys().at(key) : "";
}

}  // namespace throng::model
