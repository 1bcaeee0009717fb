#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "server/manifest/model_files.h"
#include "throng/v1/model.pb.h"

// The kinds of agent in a model's description.
namespace throng::model {

// The kind of a model that declares none.
inline constexpr const char* kAgents = "agents";

// The plural without its final s.
std::string SingularOf(const std::string& plural);
// The name of a struct in GLSL: "SeaLion" for "sea_lion".
std::string TypeNameOf(std::string_view singular);

v1::DataType PointType(std::uint32_t dimensions);
// Whether the kind has a field of this name with a single value of this type.
bool HasField(const v1::AgentKind& kind, std::string_view name, v1::DataType type);

// Whether the files define this function for the kind. With a single kind, any function of the name
// counts, so that a wrong signature is reported.
bool DefinesFor(const v1::Model& model, const v1::AgentKind& kind, const Files& files,
                std::string_view function);
// The one kind that the function can be meant for. Empty if there are several, or none.
std::string KindTakenBy(const v1::Model& model, const Files& files, std::string_view function);
// The error for a pass or stat whose kind neither its 'over' nor its function tells.
std::string KindIsUnclear(const v1::Model& model, std::string_view function);

// Gives a model without kinds the kind "agents", and each kind a singular.
void AddKinds(v1::Model& model);
// Gives the description's own `fields`, `capacity` and `lattice` those of the kind "agents".
void DescribeAgents(v1::Model& model);

}  // namespace throng::model
