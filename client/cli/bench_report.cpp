#include "client/cli/bench_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "client/cli/text.h"
#include "client/lib/input_error.h"
#include "client/lib/input_file.h"

namespace throng::cli {
namespace {

using client::InputError;

constexpr std::size_t kLongestReport = 16 << 20;

std::string Text(const Json& value) {
  if (value.is_null()) return "nan";
  return value.is_string() ? value.get<std::string>() : FormatNumber(value.get<double>());
}

std::string Fixed(const Json& value, int decimals, double unit = 1) {
  return value.is_null() ? "-" : fmt::format("{:.{}f}", value.get<double>() / unit, decimals);
}

std::string Percent(const Json& share) { return Fixed(share, 1, 0.01) + " %"; }

std::string Bytes(const Json& bytes) { return FormatBytes(bytes.get<std::uint64_t>()); }

std::string FormatCheck(const Json& check) {
  const std::string expected =
      check.contains("within")
          ? fmt::format("expected {} +- {}", Text(check.at("expected")), Text(check.at("within")))
          : fmt::format("the run before gave {}", Text(check.at("expected")));
  return fmt::format("  {} {} at step {} is {}; {}\n", check.at("passed") ? "ok    " : "FAILED",
                     Text(check.at("stat")), Text(check.at("step")), Text(check.at("value")),
                     expected);
}

std::string FormatFigures(const Json& entry) {
  std::vector<Row> rows;
  const auto add = [&](const std::string& label, const Json& value, const char* unit) {
    rows.push_back({label, fmt::format("{:>9} {}", Fixed(value, 3), unit)});
  };
  const auto add_passes = [&](const std::string& prefix, const char* key) {
    for (const Json& pass : entry.at(key)) add(prefix + Text(pass.at("name")), pass.at("ms"), "ms");
  };
  add("step, wall", entry.at("wall_ms_per_step"), "ms");
  add("step, GPU", entry.at("gpu_ms_per_step"), "ms");
  add_passes("  ", "step_passes");
  add("picture, GPU", entry.at("draw_ms"), "ms");
  add_passes("  ", "draw_passes");
  add_passes("key frame, ", "encoders");
  rows.push_back(
      {"least bytes a step", fmt::format("{:>12}", Bytes(entry.at("least_bytes_per_step")))});
  rows.push_back(
      {"server peak memory", fmt::format("{:>12}", Bytes(entry.at("peak_resident_bytes")))});
  return FormatColumns(rows, "  ");
}

// The figures that can be compared, by label, and the device.
Json ReadReport(const std::string& path) {
  const std::string text = client::InputFile(path).ReadAll(kLongestReport);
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
    throw InputError(fmt::format("{} is not a report of `throng bench` in UTF-8 JSON:{}", path,
                                 reason.substr(reason.find(']') + 1, 200)));
  }
}

}  // namespace

std::string LabelOf(const Json& entry) {
  return entry.at("model").get<std::string>() + '/' + entry.at("name").get<std::string>();
}

bool IsTimed(const Json& entry) { return entry.contains("wall_ms_per_step"); }

std::string FormatEntry(const Json& entry) {
  std::string text = fmt::format("\n{}: ", LabelOf(entry));
  if (entry.contains("skipped"))
    return text + "skipped, because " + Text(entry.at("skipped")) + '\n';
  text += Text(entry.at("agents")) + " agents";
  text += IsTimed(entry) ? fmt::format(", {} steps\n", Text(entry.at("steps"))) : "\n";
  for (const Json& check : entry.at("checks")) text += FormatCheck(check);
  return IsTimed(entry) ? text + FormatFigures(entry) : text;
}

std::string FormatSummary(const Json& report) {
  std::vector<Row> rows = {{"benchmark", "agents", "wall ms", "GPU ms", "M agent-steps/s",
                            "dispatches", "of bandwidth", "memory", "picture ms"}};
  for (const Json& entry : report.at("benchmarks")) {
    if (!IsTimed(entry)) continue;
    rows.push_back({LabelOf(entry), Text(entry.at("agents")),
                    Fixed(entry.at("wall_ms_per_step"), 3), Fixed(entry.at("gpu_ms_per_step"), 3),
                    Fixed(entry.at("agent_steps_per_second"), 2, 1e6),
                    Fixed(entry.at("dispatches_per_step"), 1), Percent(entry.at("bandwidth_share")),
                    Bytes(entry.at("memory_bytes")), Fixed(entry.at("draw_ms"), 2)});
  }
  if (rows.size() == 1) return {};
  return fmt::format("\n{}\nThe device copies at {} GB/s, counting reads and writes.\n",
                     FormatColumns(rows), Fixed(report.at("copy_bytes_per_second"), 1, 1e9));
}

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
