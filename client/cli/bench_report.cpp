#include "client/cli/bench_report.h"

#include <fmt/format.h>

#include <vector>

#include "client/cli/text_output.h"

namespace throng::cli {
namespace {

std::string Percent(const Json& share) { return Fixed(share, 1, 0.01) + " %"; }

std::string Bytes(const Json& bytes) { return FormatBytes(bytes.get<std::uint64_t>()); }

std::string FormatCheck(const Json& check) {
  std::string expected = Text(check.at("expected"));
  if (check.contains("within")) {
    expected = fmt::format("expected {} +- {}", expected, Text(check.at("within")));
  } else if (check.contains("seed")) {
    expected = fmt::format("seed {} alone gave {}", Text(check.at("seed")), expected);
  } else {
    expected = "the run before gave " + expected;
  }
  return fmt::format("  {} {} at step {} is {}; {}\n", check.at("passed") ? "ok    " : "FAILED",
                     Text(check.at("stat")), Text(check.at("step")), Text(check.at("value")),
                     expected);
}

std::string FormatEnsemble(const Json& ensemble) {
  std::vector<Row> rows = {{"runs", Text(ensemble.at("runs"))},
                           {"stepped at once", Text(ensemble.at("batch_size"))},
                           {"dispatches a step", Text(ensemble.at("dispatches_per_step"))}};
  if (ensemble.contains("run_steps_per_second")) {
    rows.push_back({"run-steps/s", Fixed(ensemble.at("run_steps_per_second"), 0)});
  }
  return FormatColumns(rows, "  ");
}

std::string FormatFigures(const Json& entry) {
  std::vector<Row> rows;
  const auto add = [&](const std::string& label, const Json& value, const char* unit) {
    rows.push_back({label, fmt::format("{:>9} {}", Fixed(value, 3), unit)});
  };
  const auto add_passes = [&](const std::string& prefix, const char* key) {
    for (const Json& pass : entry.at(key)) {
      add(prefix + Text(pass.at("name")), pass.at("ms"), "ms");
      if (!pass.contains("least_workgroups")) continue;
      rows.back().push_back("narrowest dispatch: " + Text(pass.at("least_workgroups")));
    }
  };
  add("step, wall", entry.at("wall_ms_per_step"), "ms");
  add("step, recording", entry.at("record_us_per_step"), "us");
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

}  // namespace

std::string Text(const Json& value) {
  if (value.is_null()) return "nan";
  return value.is_string() ? value.get<std::string>() : FormatNumber(value.get<double>());
}

std::string Fixed(const Json& value, int decimals, double unit) {
  return value.is_null() ? "-" : fmt::format("{:.{}f}", value.get<double>() / unit, decimals);
}

std::string LabelOf(const Json& entry) {
  return entry.at("model").get<std::string>() + '/' + entry.at("name").get<std::string>();
}

bool IsTimed(const Json& entry) { return entry.contains("wall_ms_per_step"); }

std::string FormatEntry(const Json& entry) {
  std::string text = fmt::format("\n{}: ", LabelOf(entry));
  if (entry.contains("skipped"))
    return text + "skipped, because " + Text(entry.at("skipped")) + '\n';
  if (entry.contains("error")) return text + "FAILED: " + Text(entry.at("error")) + '\n';
  text += Text(entry.at("agents")) + " agents";
  text += IsTimed(entry) ? fmt::format(", {} steps\n", Text(entry.at("steps"))) : "\n";
  for (const Json& check : entry.at("checks")) text += FormatCheck(check);
  if (entry.contains("ensemble")) text += FormatEnsemble(entry.at("ensemble"));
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

}  // namespace throng::cli
