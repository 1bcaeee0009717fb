#include <fmt/format.h>

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "client/cli/commands.h"
#include "client/cli/connect.h"
#include "client/cli/json_output.h"
#include "client/cli/text_output.h"
#include "client/lib/calls/measure_network.h"
#include "client/lib/files/format_check.h"
#include "client/lib/files/input_error.h"
#include "client/lib/files/output_file.h"

namespace throng::cli {
namespace {

using Node = v1::NetworkNode;

const char* StateOf(const Node& food) {
  switch (food.kind()) {
    case Node::KIND_FOOD:
      return "joined";
    case Node::KIND_FOOD_UNREACHABLE:
      return "unreachable";
    case Node::KIND_FOOD_BURIED:
      return "buried";
    default:
      return "apart";
  }
}

Json NetworkToJson(const std::string& name, const v1::Network& network) {
  const v1::NetworkMeasures& measures = network.measures();
  const auto if_joined = [&](double figure) {
    return measures.has_length_ratio() ? Json(figure) : Json();
  };
  Json sources = Json::array();
  for (const Node& node : network.nodes()) {
    if (node.kind() == Node::KIND_JUNCTION) continue;
    Json source = {{"x", node.x()}, {"y", node.y()}, {"state", StateOf(node)}};
    if (!node.name().empty()) source["name"] = node.name();
    if (node.has_latitude()) {
      source.update({{"latitude", node.latitude()}, {"longitude", node.longitude()}});
    }
    sources.push_back(source);
  }
  Json json = {{"name", name},
               {"step", network.step()},
               {"joined", measures.joined()},
               {"food", measures.food()},
               {"food_joined", measures.food_joined()},
               {"length", measures.length()},
               {"tree_length", measures.tree_length()},
               {"length_ratio", if_joined(measures.length_ratio())},
               {"path_ratio", if_joined(measures.path_ratio())},
               {"tolerance", if_joined(measures.tolerance())},
               {"links", network.links_size()},
               {"loops", measures.loops()},
               {"stray_length", measures.stray_length()},
               {"threshold", measures.threshold()},
               {"sources", sources},
               {"warnings", network.warnings()}};
  if (measures.has_length_km()) {
    json.update({{"length_km", measures.length_km()},
                 {"tree_length_km", measures.tree_length_km()},
                 {"stray_length_km", measures.stray_length_km()}});
  }
  return json;
}

std::string FormatNetwork(const v1::Network& network) {
  const v1::NetworkMeasures& measures = network.measures();
  std::vector<Row> rows = {
      {"step", std::to_string(network.step())},
      {"joined", fmt::format("{}: {} of {} food sources", measures.joined() ? "yes" : "no",
                             measures.food_joined(), measures.food())},
      {"length", fmt::format("{:.1f}, against {:.1f} for the minimum spanning tree",
                             measures.length(), measures.tree_length())}};
  if (measures.has_length_km()) {
    rows.push_back({"on the ground", fmt::format("{:.2f} km, against {:.2f} km",
                                                 measures.length_km(), measures.tree_length_km())});
  }
  if (measures.has_length_ratio()) {
    rows.push_back({"length ratio", fmt::format("{:.3f}", measures.length_ratio())});
    rows.push_back({"mean path", fmt::format("{:.3f} of that on the tree", measures.path_ratio())});
    rows.push_back(
        {"tolerance", fmt::format("{:.3f} of the links can fail singly", measures.tolerance())});
  }
  rows.push_back({"links", std::to_string(network.links_size())});
  rows.push_back({"loops", std::to_string(measures.loops())});
  rows.push_back(
      {"stray", fmt::format("{:.1f} in dead ends and loose parts", measures.stray_length())});
  return FormatColumns(rows);
}

}  // namespace

void Network(const Context& context, const NetworkOptions& options) {
  const int printed = static_cast<int>(client::IsStandardOutput(options.graphml.value_or(""))) +
                      static_cast<int>(client::IsStandardOutput(options.svg.value_or("")));
  if (printed + static_cast<int>(context.json) > 1) {
    throw client::InputError("only one of --json, --graphml and --svg can go to standard output");
  }
  if (options.graphml && options.graphml == options.svg) {
    throw client::InputError("--graphml and --svg name the same file");
  }
  client::RefuseOtherFormats(options.graphml.value_or(""), "GraphML", {".graphml", ".xml"});
  client::RefuseOtherFormats(options.svg.value_or(""), "SVG", {".svg", ".xml"});
  std::optional<client::OutputFile> graphml;
  std::optional<client::OutputFile> svg;
  if (options.graphml) graphml.emplace(*options.graphml);
  if (options.svg) svg.emplace(*options.svg);

  auto request = Named<v1::MeasureNetworkRequest>(options.name);
  if (options.threshold) request.set_threshold(*options.threshold);
  request.set_graphml(graphml.has_value());
  request.set_svg(svg.has_value());
  const v1::MeasureNetworkResponse answer = client::MeasureNetwork(Connect(context), request);
  // If one file fails, the other is still written.
  std::string failures;
  const auto write = [&](std::optional<client::OutputFile>& file, const std::string& bytes) {
    if (!file) return;
    try {
      file->Write(bytes);
      file->Commit();
    } catch (const std::runtime_error& error) {
      failures += (failures.empty() ? "" : "; ") + std::string(error.what());
    }
  };
  write(graphml, answer.graphml());
  write(svg, answer.svg());
  if (!failures.empty()) throw std::runtime_error(failures);

  for (const std::string& warning : answer.network().warnings()) Warn(warning);
  if (context.json) {
    PrintJson(NetworkToJson(options.name, answer.network()));
  } else if (printed == 0) {
    Print(FormatNetwork(answer.network()));
  }
}

}  // namespace throng::cli
