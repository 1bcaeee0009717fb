#include "client/cli/json_output.h"

#include <google/protobuf/util/json_util.h>

#include <cmath>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>

#include "client/cli/labels.h"
#include "client/cli/text_output.h"

namespace throng::cli {
namespace {

using google::protobuf::Value;

// ToJson for a parameter's value, which may nest.
Json ValueToJson(const Value& value) {
  switch (value.kind_case()) {
    case Value::kNumberValue:
      return ToJson(value.number_value());
    case Value::kStringValue:
      return value.string_value();
    case Value::kBoolValue:
      return value.bool_value();
    case Value::kListValue: {
      Json list = Json::array();
      for (const Value& item : value.list_value().values()) list.push_back(ValueToJson(item));
      return list;
    }
    default:
      return nullptr;
  }
}

Json ValueToJson(double number) { return ToJson(number); }

// Sorted by key, because a protobuf map's order changes from run to run.
template <typename Item>
Json MapToJson(const google::protobuf::Map<std::string, Item>& map) {
  Json object = Json::object();
  for (const auto& [key, item] : std::map<std::string, Item>(map.begin(), map.end())) {
    object[key] = ValueToJson(item);
  }
  return object;
}

Json ReplayToJson(const v1::Replay& replay) {
  return {{"recorded_on", replay.recorded_on()},
          {"results_corrected", replay.results_corrected()},
          {"hashes_matched", replay.hashes_matched()},
          {"matched_step", replay.has_matched_step() ? Json(replay.matched_step()) : Json()},
          {"diverged_step", replay.has_diverged_step() ? Json(replay.diverged_step()) : Json()}};
}

}  // namespace

Json ToJson(double number) {
  constexpr double kLargestExactInteger = 0x1p53;
  if (!std::isfinite(number)) return nullptr;
  if (number != std::floor(number) || std::abs(number) > kLargestExactInteger) return number;
  return static_cast<std::int64_t>(number);
}

Json ToJson(const v1::Device& device) {
  return {{"name", device.name()},
          {"driver", device.driver()},
          {"uuid", device.uuid()},
          {"software", device.software()},
          {"memory_bytes", device.memory_bytes()}};
}

Json ToJson(const v1::Model& model) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  // No name for this option serves both Protocol Buffers 3.21 and the current ones.
  [](auto& either) {
    if constexpr (requires { either.always_print_primitive_fields; }) {
      either.always_print_primitive_fields = true;
    } else {
      either.always_print_fields_with_no_presence = true;
    }
  }(options);
  std::string text;
  const auto status = google::protobuf::util::MessageToJsonString(model, &text, options);
  if (!status.ok()) throw std::runtime_error(status.ToString());
  // By way of the kind of JSON that sorts its keys, for the same reason as in MapToJson.
  return nlohmann::json::parse(text);
}

Json ToJson(const v1::Simulation& simulation) {
  Json object = {{"name", simulation.name()},
                 {"model", simulation.model()},
                 {"preset", simulation.preset()},
                 {"seed", simulation.seed()},
                 {"step", simulation.step()},
                 {"state", StateLabel(simulation)},
                 {"rate", ToJson(simulation.rate())},
                 {"device", simulation.device()},
                 {"memory_bytes", simulation.memory_bytes()},
                 {"world_size", Json::array()},
                 {"params", MapToJson(simulation.params())},
                 {"awaiting_reset", simulation.awaiting_reset()}};
  for (const double extent : simulation.world_size())
    object["world_size"].push_back(ToJson(extent));
  if (!simulation.hash().empty()) {
    object["hash"] = simulation.hash();
    object["stats"] = MapToJson(simulation.stats());
  }
  if (simulation.has_steps_left()) object["steps_left"] = simulation.steps_left();
  if (simulation.has_kept_seconds()) object["kept_seconds"] = ToJson(simulation.kept_seconds());
  if (simulation.has_replay()) object["replay"] = ReplayToJson(simulation.replay());
  if (!simulation.failure().empty()) object["failure"] = simulation.failure();
  return object;
}

Json ToJson(const v1::StatsRow& row) {
  return {{"step", row.step()}, {"stats", MapToJson(row.stats())}};
}

void PrintJson(const Json& value) {
  // A file name need not be valid UTF-8.
  Print(value.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
}

}  // namespace throng::cli
