#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "throng/v1/manifest.pb.h"

// The passes of a manifest, whether they stand alone or in a group.
namespace throng::model {

using PassList = google::protobuf::RepeatedPtrField<v1::Pass>;

// The passes of a group, or else the pass itself.
std::vector<const v1::Pass*> MembersOf(const v1::Pass& entry);
std::vector<const v1::Pass*> PassesIn(const PassList& list);
// Those of the start, the step and the drawing.
std::vector<const v1::Pass*> AllPasses(const v1::Manifest& manifest);

bool Uses(const v1::Manifest& manifest, std::string_view primitive);

// The kind whose agents a pass's function takes, if it takes any.
const v1::AgentKind& KindOf(const v1::Model& model, const v1::Pass& pass);
// Whether a pass that sorts or searches agents does so with those of this kind.
bool Searches(const v1::Model& model, const v1::Pass& pass, std::string_view kind);

// The value of one of a primitive's own keys. Empty if the pass leaves it out.
std::string ValueOf(const v1::Pass& pass, const std::string& key);

}  // namespace throng::model
