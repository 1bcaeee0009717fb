#include "client/cli/labels.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "client/cli/text_output.h"

namespace throng::cli {

std::string StateLabel(const v1::Simulation& simulation) {
  switch (simulation.state()) {
    case v1::Simulation::STATE_PAUSED:
      return "paused";
    case v1::Simulation::STATE_PLAYING:
      return "playing";
    case v1::Simulation::STATE_STEPPING:
      return "stepping";
    case v1::Simulation::STATE_FAILED:
      return "failed";
    default:
      return "unknown";
  }
}

std::string KeptLabel(const v1::Simulation& simulation) {
  if (!simulation.has_kept_seconds()) return "";
  const double minutes = simulation.kept_seconds() / 60;
  return minutes < 100 ? fmt::format(", kept for {:.0f} min", minutes)
                       : fmt::format(", kept for {:.0f} h", minutes / 60);
}

std::string DeviceLabel(const v1::Device& device) {
  if (!device.software()) return device.name();
  return device.name() + ", a software device: it runs on the CPU, far slower than a GPU";
}

std::string DivergenceLabel(const v1::Replay& replay) {
  if (!replay.has_matched_step()) return fmt::format("diverged by step {}", replay.diverged_step());
  return fmt::format("diverged between steps {} and {}", replay.matched_step(),
                     replay.diverged_step());
}

std::string ReplayLabel(const v1::Replay& replay) {
  std::string matched = fmt::format("{} {} matched", replay.hashes_matched(),
                                    replay.hashes_matched() == 1 ? "hash" : "hashes");
  if (!replay.has_diverged_step()) return matched;
  return fmt::format(
      "{}; {}{}", matched, DivergenceLabel(replay),
      replay.results_corrected() ? ", as Throng's results were corrected since" : "");
}

std::string ValueLabel(const google::protobuf::Value& value) {
  if (value.has_number_value()) return FormatNumber(value.number_value());
  if (value.has_bool_value()) return value.bool_value() ? "true" : "false";
  if (!value.has_list_value()) return value.string_value();
  std::vector<std::string> items;
  for (const auto& item : value.list_value().values()) items.push_back(ValueLabel(item));
  return fmt::format("{}", fmt::join(items, ","));
}

}  // namespace throng::cli
