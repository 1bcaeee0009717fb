#include "server/network/export.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "server/base/printable.h"
#include "server/base/strings.h"

namespace throng::network {
namespace {

using Node = v1::NetworkNode;
using namespace fmt::literals;

constexpr std::string_view kXml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

std::string NameOf(Node::Kind kind) { return Lowered(Node::Kind_Name(kind).substr(sizeof "KIND")); }

// As SVG's `points` takes them.
std::string CourseOf(const v1::NetworkLink& link) {
  std::string text;
  for (int i = 0; i < link.course_size(); i += 2) {
    text += fmt::format("{}{},{}", i == 0 ? "" : " ", link.course(i), link.course(i + 1));
  }
  return text;
}

std::string Key(std::string_view owner, std::string_view name, std::string_view type) {
  return fmt::format("  <key id=\"{0}_{1}\" for=\"{0}\" attr.name=\"{1}\" attr.type=\"{2}\"/>\n",
                     owner, name, type);
}

template <typename Value>
std::string Data(std::string_view owner, std::string_view name, const Value& value) {
  return fmt::format("<data key=\"{}_{}\">{}</data>", owner, name, value);
}

std::string DataOf(const Node& node) {
  std::string data = Data("node", "kind", NameOf(node.kind())) + Data("node", "x", node.x()) +
                     Data("node", "y", node.y());
  if (!node.name().empty()) data += Data("node", "name", XmlText(node.name()));
  if (!node.has_latitude()) return data;
  return data + Data("node", "latitude", node.latitude()) +
         Data("node", "longitude", node.longitude());
}

std::string DataOf(const v1::NetworkLink& link) {
  return Data("edge", "length", link.length()) +
         (link.has_length_km() ? Data("edge", "length_km", link.length_km()) : "") +
         Data("edge", "bridge", link.bridge()) + Data("edge", "course", CourseOf(link));
}

// A path with one rectangle for each run of wall in a row, in texels.
std::string WallPath(const Terrain& terrain) {
  std::string path;
  for (int y = 0; y < terrain.height; ++y) {
    for (int x = 0; x < terrain.width; ++x) {
      const int first = x;
      while (x < terrain.width && !terrain.IsOpen({x, y})) ++x;
      if (x > first) path += fmt::format("M{0} {1}H{2}v1H{0}z", first, y, x);
    }
  }
  return path;
}

std::string Caption(const v1::NetworkMeasures& measures) {
  if (!measures.has_length_ratio()) {
    return fmt::format("Not joined: {} of {} food sources", measures.food_joined(),
                       measures.food());
  }
  const double km = measures.length_km();
  const std::string by =
      measures.has_length_km() ? fmt::format(" by {:.{}f} km", km, km < 100 ? 1 : 0) : "";
  return fmt::format("{} sources joined{}. Length {:.2f}, mean path {:.2f}, tolerance {:.2f}",
                     measures.food(), by, measures.length_ratio(), measures.path_ratio(),
                     measures.tolerance());
}

// `dot` is the radius of a food source.
std::string Graph(const v1::Network& network, double dot) {
  std::string svg;
  const auto add_line = [&](std::string_view style, const v1::NetworkLink& link) {
    svg += fmt::format("<polyline class=\"{}\" points=\"{}\"/>\n", style, CourseOf(link));
  };
  for (const auto& link : network.links()) add_line(link.bridge() ? "bridge" : "link", link);
  for (const auto& edge : network.tree()) add_line("tree", edge);
  for (const Node& node : network.nodes()) {
    if (node.kind() == Node::KIND_JUNCTION) continue;
    svg += fmt::format(
        "<circle class=\"{}\" cx=\"{:g}\" cy=\"{:g}\" r=\"{:g}\"{}\n",
        node.kind() == Node::KIND_FOOD ? "food" : "apart", node.x(), node.y(), dot,
        node.name().empty() ? "/>" : "><title>" + XmlText(node.name()) + "</title></circle>");
  }
  return svg;
}

// In pixels. Names near the right edge stand left of their dots. Past a hundred they would
// hide the network, and are left to the dots' titles.
std::string Labels(const v1::Network& network, double scale) {
  constexpr int kMostLabels = 100;
  const auto named = [](const Node& node) { return !node.name().empty(); };
  if (std::ranges::count_if(network.nodes(), named) > kMostLabels) return "";
  std::string svg;
  for (const Node& node : network.nodes()) {
    if (!named(node)) continue;
    const bool left = node.x() > 0.75 * network.world_size(0);
    svg += fmt::format("<text class=\"name\" x=\"{:g}\" y=\"{:g}\" text-anchor=\"{}\">{}</text>\n",
                       scale * node.x() + (left ? -8 : 8), std::max(scale * node.y() - 8, 13.0),
                       left ? "end" : "start", XmlText(node.name()));
  }
  return svg;
}

}  // namespace

std::string ToGraphMl(const v1::Network& network) {
  std::string keys = Key("node", "kind", "string") + Key("node", "x", "double") +
                     Key("node", "y", "double") + Key("edge", "length", "double") +
                     Key("edge", "bridge", "boolean") + Key("edge", "course", "string");
  const v1::NetworkMeasures& measures = network.measures();
  if (std::ranges::any_of(network.nodes(), [](const Node& it) { return !it.name().empty(); })) {
    keys += Key("node", "name", "string");
  }
  if (measures.has_length_km()) {
    keys += Key("node", "latitude", "double") + Key("node", "longitude", "double") +
            Key("edge", "length_km", "double");
  }
  std::string body;
  const auto add = [&](std::string_view name, std::string_view type, auto value) {
    keys += Key("graph", name, type);
    body += "    " + Data("graph", name, value) + "\n";
  };
  add("step", "long", network.step());
  add("joined", "boolean", measures.joined());
  add("length", "double", measures.length());
  add("tree_length", "double", measures.tree_length());
  if (measures.has_length_km()) {
    add("length_km", "double", measures.length_km());
    add("tree_length_km", "double", measures.tree_length_km());
  }
  if (measures.has_length_ratio()) {
    add("length_ratio", "double", measures.length_ratio());
    add("path_ratio", "double", measures.path_ratio());
    add("tolerance", "double", measures.tolerance());
  }
  for (int i = 0; i < network.nodes_size(); ++i) {
    body += fmt::format("    <node id=\"{}\">{}</node>\n", i, DataOf(network.nodes(i)));
  }
  for (const v1::NetworkLink& link : network.links()) {
    body += fmt::format("    <edge source=\"{}\" target=\"{}\">{}</edge>\n", link.source(),
                        link.target(), DataOf(link));
  }
  return fmt::format(
      "{}<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n{}"
      "  <graph id=\"network\" edgedefault=\"undirected\">\n{}  </graph>\n</graphml>\n",
      kXml, keys, body);
}

std::string ToSvg(const v1::Network& network, const Terrain& terrain) {
  constexpr double kSide = 720;
  constexpr double kNarrowest = 680;
  constexpr double kCaptionHeight = 68;
  const auto [world_width, world_height] = terrain.world_size;
  const double scale = kSide / std::max(world_width, world_height);
  const double map_width = scale * world_width;
  const double map_height = scale * world_height;
  std::string copies;
  for (const Cell step : kAround) {
    if (!terrain.wraps) break;
    copies += fmt::format("<use href=\"#graph\" x=\"{:g}\" y=\"{:g}\"/>\n", step.x * world_width,
                          step.y * world_height);
  }
  return std::string(kXml) +
         fmt::format(
             R"svg(<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}" viewBox="0 0 {width:g} {height:g}" font-family="sans-serif">
<style>
polyline {{ fill: none; stroke-linecap: round; stroke-linejoin: round; stroke-width: {thick:g} }}
.link {{ stroke: #0072b2 }} .bridge {{ stroke: #e69f00 }}
.tree {{ stroke: #555; stroke-width: {thin:g}; stroke-dasharray: {thick:g} {thick:g} }}
.food {{ fill: #111 }} .apart {{ fill: #e0201c }}
.name {{ font-size: 13px; fill: #111; stroke: #f7f6f2; stroke-width: 3; stroke-linejoin: round; paint-order: stroke }}
</style>
<clipPath id="world"><rect width="{world_width:g}" height="{world_height:g}"/></clipPath>
<rect width="{width:g}" height="{height:g}" fill="#fff"/>
<rect width="{map_width:g}" height="{map_height:g}" fill="#f7f6f2"/>
<path fill="#c3c7d1" shape-rendering="crispEdges" transform="scale({texel_width:g} {texel_height:g})" d="{walls}"/>
<g transform="scale({scale:g})" clip-path="url(#world)">
<g id="graph">
{graph}</g>
{copies}</g>
{labels}<g transform="translate(12 {map_height:g})">
<text y="27" font-size="17" fill="#111">{caption}</text>
<g font-size="13" fill="#444" transform="translate(0 48)">
<path d="M0 0h22" stroke="#0072b2" stroke-width="4"/><text x="28" y="4">link in a loop</text>
<path d="M130 0h22" stroke="#e69f00" stroke-width="4"/><text x="158" y="4">only link</text>
<path d="M232 0h22" stroke="#555" stroke-dasharray="4 4"/><text x="260" y="4">minimum spanning tree</text>
<circle cx="436" r="6" fill="#e0201c"/><text x="448" y="4">food not joined</text>
</g>
</g>
</svg>
)svg",
             "width"_a = std::max(map_width, kNarrowest), "height"_a = map_height + kCaptionHeight,
             "world_width"_a = world_width, "world_height"_a = world_height,
             "map_width"_a = map_width, "map_height"_a = map_height,
             "texel_width"_a = map_width / terrain.width,
             "texel_height"_a = map_height / terrain.height, "scale"_a = scale,
             "thick"_a = 4 / scale, "thin"_a = 1.2 / scale, "walls"_a = WallPath(terrain),
             "graph"_a = Graph(network, 6 / scale), "copies"_a = copies,
             "labels"_a = Labels(network, scale), "caption"_a = Caption(network.measures()));
}

}  // namespace throng::network
