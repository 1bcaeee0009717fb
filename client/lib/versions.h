#pragma once

// What to say when the server is of another release than this client. The Python client has the
// same words.

#include <optional>
#include <string>
#include <string_view>

#include "throng/v1/service.pb.h"

namespace throng::client {

// Something that servers have been able to do since a release. An older one would ignore the fields
// that ask for it.
struct Ability {
  bool IsIn(const std::string& server_version) const;
  std::string ExplainLack(const std::string& server_version) const;

  // Follows "cannot".
  std::string_view action;
  std::string_view since;
};

inline constexpr Ability kKeepingAfterLease = {"keep a simulation after its lease", "0.2.0"};
inline constexpr Ability kCarryingOn = {"carry on a run that was cut off", "0.2.0"};

// What a server must be able to do, or it would give a wrong answer to this request.
std::optional<Ability> NeedOf(const v1::CheckModelRequest& request);
std::optional<Ability> NeedOf(const v1::CreateSimulationRequest& request);
std::optional<Ability> NeedOf(const v1::GetAgentRequest& request);
std::optional<Ability> NeedOf(const v1::ReadAgentsRequest& request);
std::optional<Ability> NeedOf(const v1::ReloadModelRequest& request);
std::optional<Ability> NeedOf(const v1::RenderImageRequest& request);
std::optional<Ability> NeedOf(const v1::StepRequest& request);
std::optional<Ability> NeedOf(const v1::StreamStatsRequest& request);
std::optional<Ability> NeedOf(const v1::WriteInputRequest& request);
inline std::optional<Ability> NeedOf(const google::protobuf::Message& /*request*/) { return {}; }

std::string ExplainMissingCall(const std::string& call, const std::string& server_version);

}  // namespace throng::client
