#include "client/cli/bench_comparison.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string_view>
#include <vector>

#include "client/cli/bench_report.h"
#include "client/cli/text_output.h"
#include "client/lib/files/input_error.h"
#include "client/lib/files/input_file.h"
#include "client/lib/files/text_decoding.h"

namespace throng::cli {
namespace {

using client::InputError;

constexpr std::size_t kLongestReport = 16 << 20;

// The figures that can be compared, by label, and the device.
Json ReadReport(const std::string& path) {
  const std::string text =
      client::DecodeText(client::InputFile(path).ReadAll(kLongestReport), path);
  try {
    // Copying or destroying a deep value would recurse, and a report has five levels.
    const auto is_shallow = [](int depth, auto, auto&) { return depth < 8; };
    const Json report = Json::parse(text, is_shallow);
    Json timed = Json::object();
    for (const Json& entry : report.at("benchmarks")) {
      if (!IsTimed(entry)) continue;
      Json& figures = timed[LabelOf(entry)];
      for (const char* key : {"agents", "steps", "wall_ms_per_step", "draw_ms", "memory_bytes"}) {
        figures[key] = entry.at(key).get<double>();
      }
      figures["hash"] = entry.at("hash").get<std::string>();
    }
    return {{"device", report.at("device").at("name").get<std::string>()}, {"timed", timed}};
  } catch (const Json::exception& error) {
    const std::string_view reason = error.what();
    throw InputError(fmt::format("{} is not a report of `throng bench` in JSON:{}", path,
                                 reason.substr(reason.find(']') + 1, 200)));
  }
}

}  // namespace

Json CompareReports(const std::string& before_path, const std::string& after_path) {
  const Json before = ReadReport(before_path);
  const Json after = ReadReport(after_path);
  Json pairs = Json::array();
  Json unpaired = Json::array();
  for (const auto& [label, old] : before.at("timed").items()) {
    const Json now = after.at("timed").value(label, Json());
    if (now.is_null() || now.at("agents") != old.at("agents") ||
        now.at("steps") != old.at("steps")) {
      unpaired.push_back(label);
      continue;
    }
    Json pair = {{"benchmark", label}, {"same_hash", now.at("hash") == old.at("hash")}};
    for (const char* key : {"wall_ms_per_step", "draw_ms", "memory_bytes"}) {
      pair[key] = {{"before", old.at(key)},
                   {"after", now.at(key)},
                   {"ratio", ToJson(now.at(key).get<double>() / old.at(key).get<double>())}};
    }
    pairs.push_back(pair);
  }
  for (const auto& [label, now] : after.at("timed").items()) {
    if (!before.at("timed").contains(label)) unpaired.push_back(label);
  }
  if (pairs.empty()) {
    throw InputError(fmt::format("{} and {} have timed no benchmark with the same agents and steps",
                                 before_path, after_path));
  }
  return {{"before", before.at("device")},
          {"after", after.at("device")},
          {"benchmarks", pairs},
          {"unpaired", unpaired}};
}

std::string FormatComparison(const Json& comparison) {
  std::vector<Row> rows = {
      {"benchmark", "ms before", "ms after", "step", "picture", "memory", "hash"}};
  for (const Json& pair : comparison.at("benchmarks")) {
    const auto ratio = [&](const char* key) { return Fixed(pair.at(key).at("ratio"), 2) + 'x'; };
    const Json& step = pair.at("wall_ms_per_step");
    rows.push_back({Text(pair.at("benchmark")), Fixed(step.at("before"), 3),
                    Fixed(step.at("after"), 3), ratio("wall_ms_per_step"), ratio("draw_ms"),
                    ratio("memory_bytes"), pair.at("same_hash") ? "same" : "differs"});
  }
  std::string text = FormatColumns({{"before", Text(comparison.at("before"))},
                                    {"after", Text(comparison.at("after"))}}) +
                     '\n' + FormatColumns(rows);
  if (const auto unpaired = comparison.at("unpaired").get<Row>(); !unpaired.empty()) {
    text += fmt::format("\nNot in both, with the same agents and steps: {}\n",
                        fmt::join(unpaired, ", "));
  }
  return text;
}

}  // namespace throng::cli
