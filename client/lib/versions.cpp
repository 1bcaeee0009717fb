#include "client/lib/versions.h"

#include <fmt/format.h>

#include <array>
#include <compare>
#include <sstream>

namespace throng::client {
namespace {

constexpr Ability kTakingModelFiles = {"take a model's files from this client", "0.2.0"};
constexpr Ability kReadingAsTold = {"be told how to read a table", "0.2.0"};
constexpr Ability kEndingOnCondition = {"end a run when a condition holds", "0.2.0"};
constexpr Ability kTellingKinds = {"tell kinds of agent apart", "0.2.0"};
constexpr Ability kPrinting = {
    "draw a picture with a shutter, transparency, a DPI, a roll, 16 bits or as SVG", "0.2.0"};
constexpr Ability kWeighingOverrides = {
    "check the values that you set against a scene's keyframes and commands", "0.2.0"};

// Of MAJOR.MINOR.PATCH. What is missing counts as 0.
std::array<unsigned, 3> VersionNumbers(std::string_view version) {
  std::array<unsigned, 3> numbers{};
  std::istringstream text{std::string(version)};
  for (unsigned& number : numbers) (text >> number).ignore();
  return numbers;
}

std::optional<Ability> NeedIf(bool needed, const Ability& ability) {
  return needed ? std::optional(ability) : std::nullopt;
}

std::optional<Ability> NeedOfSource(const v1::ModelSource& source) {
  return NeedIf(!source.raw_files().empty(), kTakingModelFiles);
}

std::optional<Ability> NeedOfKind(const std::string& kind) {
  return NeedIf(!kind.empty() && kind != "agents", kTellingKinds);
}

}  // namespace

bool Ability::IsIn(const std::string& server_version) const {
  return VersionNumbers(server_version) >= VersionNumbers(since);
}

std::string Ability::ExplainLack(const std::string& server_version) const {
  return fmt::format("the server has Throng {}, which cannot {}; upgrade the server to {} or later",
                     server_version, action, since);
}

std::optional<Ability> NeedOf(const v1::CheckModelRequest& request) {
  return NeedOfSource(request.source());
}

std::optional<Ability> NeedOf(const v1::CreateSimulationRequest& request) {
  const v1::Scene& scene = request.scene();
  if (const auto need = NeedOfSource(scene.source())) return need;
  // The scene has the same values, but its timeline could replace them without a word.
  const bool has_timeline = !scene.keyframes().empty() || !scene.commands().empty();
  return NeedIf(has_timeline && !request.overrides().empty(), kWeighingOverrides);
}

std::optional<Ability> NeedOf(const v1::GetAgentRequest& request) {
  return NeedOfKind(request.kind());
}

std::optional<Ability> NeedOf(const v1::ReadAgentsRequest& request) {
  return NeedOfKind(request.kind());
}

std::optional<Ability> NeedOf(const v1::ReloadModelRequest& request) {
  return NeedOfSource(request.source());
}

std::optional<Ability> NeedOf(const v1::RenderImageRequest& request) {
  return NeedIf(request.shutter() > 0 || request.transparent() || request.dpi() != 0 ||
                    request.view().camera().roll() != 0 || request.format() > v1::IMAGE_FORMAT_RGBA,
                kPrinting);
}

std::optional<Ability> NeedOf(const v1::StepRequest& request) {
  return NeedIf(!request.until().empty(), kEndingOnCondition);
}

std::optional<Ability> NeedOf(const v1::StreamStatsRequest& request) {
  return NeedIf(request.rows_received() > 0, kCarryingOn);
}

std::optional<Ability> NeedOf(const v1::WriteInputRequest& request) {
  return NeedIf(request.reading().ByteSizeLong() > 0, kReadingAsTold);
}

std::string ExplainMissingCall(const std::string& call, const std::string& server_version) {
  const auto order = VersionNumbers(server_version) <=> VersionNumbers(THRONG_VERSION);
  if (std::is_lt(order)) {
    return fmt::format(
        "the server has Throng {}, which lacks the call {}; upgrade the server to {} or later",
        server_version, call, THRONG_VERSION);
  }
  if (std::is_gt(order)) {
    return fmt::format(
        "the server has Throng {}, which no longer has the call {}; upgrade this client from {}",
        server_version, call, THRONG_VERSION);
  }
  return fmt::format(
      "the server has another build of Throng {}, which lacks the call {}; install the same build "
      "on both sides",
      server_version, call);
}

}  // namespace throng::client
