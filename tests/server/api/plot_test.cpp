// SVG files of agents' paths.

#include <algorithm>
#include <cmath>
#include <sstream>

#include "tests/server/api/stills.h"

namespace throng::test {
namespace {

using testing::ElementsAre;
using testing::Not;
using testing::UnorderedElementsAre;

// Each walker keeps its velocity. One dies when its life runs out, and leaves a chick.
constexpr const char* kWalkersManifest = R"(
title = "Walkers"
summary = "They walk straight."
world = { size = ["100", "100"], boundary = "wrap" }
step = [{ function = "walk" }, { function = "hop" }]
[kinds.walkers]
singular = "walker"
count = 1
capacity = "4"
fields = { velocity = { type = "vec2" }, life = { type = "uint" } }
[kinds.chicks]
singular = "chick"
count = 0
capacity = "4"
)";
constexpr const char* kWalkersRules = R"(
void walk(inout Walker walker) {
  walker.position = mod(walker.position + walker.velocity, 100.0);
  if (--walker.life > 0u) return;
  Chick chick;
  chick.position = walker.position;
  spawn(chick);
  die();
}
void hop(inout Chick chick) { chick.position.y += 1.0; }
)";

// What follows each `lead`, up to the next quote.
std::vector<std::string> ValuesAfter(const std::string& svg, const std::string& lead) {
  std::vector<std::string> values;
  for (std::size_t at = 0; (at = svg.find(lead, at)) != std::string::npos;) {
    at += lead.size();
    values.push_back(svg.substr(at, svg.find('"', at) - at));
  }
  return values;
}

std::vector<std::string> LinesOf(const std::string& svg) {
  return ValuesAfter(svg, "<polyline points=\"");
}

std::vector<std::array<double, 2>> PointsOf(const std::string& line) {
  std::vector<std::array<double, 2>> points;
  std::istringstream text(line);
  char comma = 0;
  for (double x = 0, y = 0; text >> x >> comma >> y;) points.push_back({x, y});
  return points;
}

class Plots : public Stills {
 protected:
  static v1::RenderImageRequest Svg(int width, int height,
                                    std::optional<std::uint32_t> shutter = {}) {
    return Request(v1::IMAGE_FORMAT_SVG, shutter, width, height);
  }

  void CreateWalkers() {
    Restart({.allow_model_upload = true});
    v1::Scene scene;
    scene.mutable_source()->set_name("walkers");
    (*scene.mutable_source()->mutable_files())["model.toml"] = kWalkersManifest;
    (*scene.mutable_source()->mutable_files())["rules.glsl"] = kWalkersRules;
    Create("a", scene);
    ASSERT_TRUE(status_.ok()) << status_.error_message();
  }

  // Rows of x, y, vx, vy and life.
  void Walk(const std::string& rows, int steps) {
    Call(&Stub::Reset, "a");
    WriteInput("a", "walkers", "x,y,vx,vy,life\n" + rows);
    ASSERT_TRUE(status_.ok()) << status_.error_message();
    Step("a", steps);
  }
};

TEST_F(Plots, LinesRunThroughTheAgentsPositions) {
  const std::string params = "agents=30 width=60 height=40 boundary=reflect";
  Create("a", params);
  Step("a", 14);
  const std::string svg = Render("a", Svg(600, 400, 10));

  // Ten pixels to a unit.
  std::vector<std::vector<std::array<double, 2>>> paths(30);
  Sim sim = Reference(params);
  sim.Step(4);
  for (int step = 4; step <= 14; ++step, sim.Step()) {
    const Table agents = sim.Agents();
    for (std::size_t i = 0; i < paths.size(); ++i) {
      paths[i].push_back({10 * agents.at("x")[i], 10 * agents.at("y")[i]});
    }
  }
  const auto same = [](const auto& a, const auto& b) {
    return std::hypot(a[0] - b[0], a[1] - b[1]) < 0.01;
  };
  ASSERT_EQ(LinesOf(svg).size(), paths.size());
  for (const std::string& line : LinesOf(svg)) {
    const auto points = PointsOf(line);
    const auto path = std::ranges::find_if(paths, [&](auto& it) { return same(it[0], points[0]); });
    ASSERT_NE(path, paths.end()) << line;
    EXPECT_TRUE(same(path->back(), points.back())) << line;
    // Those that are left out lie on a straight stretch.
    std::size_t next = 1;
    for (const auto& place : std::span(*path).subspan(1)) {
      const auto& [x0, y0] = points.at(next - 1);
      const auto& [x1, y1] = points.at(next);
      const double across = (place[0] - x0) * (y1 - y0) - (place[1] - y0) * (x1 - x0);
      EXPECT_LE(std::abs(across), 0.11 * std::hypot(x1 - x0, y1 - y0)) << line;
      if (same(place, points[next])) ++next;
    }
    EXPECT_EQ(next, points.size()) << line;
    paths.erase(path);
  }
  EXPECT_THAT(ValuesAfter(svg, "inkscape:label=\""), ElementsAre("1 Rose", "2 Mint", "3 Gold"));
  EXPECT_THAT(ValuesAfter(svg, "stroke=\""), ElementsAre("#ff0080", "#00ffc8", "#ffc800"));
  EXPECT_THAT(svg, Not(HasSubstr("<rect")));
}

TEST_F(Plots, LinesEndAtEdgesJumpsAndDeaths) {
  CreateWalkers();
  Set("a", "tile=false");
  Walk("90,10,4,2,99", 5);
  EXPECT_THAT(LinesOf(Render("a", Svg(200, 100))),
              ElementsAre("140.00,10.00 150.00,15.00", "50.00,15.00 60.00,20.00"));

  // Copies of the world lie to the left and right.
  Set("a", "tile=true");
  EXPECT_THAT(LinesOf(Render("a", Svg(200, 100))),
              UnorderedElementsAre("40.00,10.00 60.00,20.00", "140.00,10.00 160.00,20.00"));

  // The page shows x from 85 to 95, and y from 5 to 15. Then it is turned clockwise.
  v1::RenderImageRequest close = Svg(100, 100);
  v1::Camera& camera = *close.mutable_view()->mutable_camera();
  camera.add_centre(90);
  camera.add_centre(10);
  camera.set_zoom(10);
  EXPECT_THAT(LinesOf(Render("a", close)), ElementsAre("50.00,50.00 100.00,75.00"));
  camera.set_roll(90);
  EXPECT_THAT(LinesOf(Render("a", close)), ElementsAre("50.00,50.00 25.00,100.00"));

  Walk("10,10,40,0,99\n50,50,0,0,99", 3);
  EXPECT_THAT(LinesOf(Render("a", Svg(100, 100))), ElementsAre("50.00,50.00 50.00,50.00"));

  // The first is last seen at step 2. Its chick hops already in the step of its birth.
  Walk("10,10,2,0,3\n10,50,2,0,99", 6);
  v1::RenderImageRequest printed = Svg(100, 100);
  printed.set_dpi(25.4);
  const std::string svg = Render("a", printed);
  EXPECT_THAT(LinesOf(svg), ElementsAre("10.00,10.00 14.00,10.00", "10.00,50.00 22.00,50.00",
                                        "16.00,11.00 16.00,14.00"));
  EXPECT_THAT(ValuesAfter(svg, "inkscape:label=\""), ElementsAre("1 walkers", "2 chicks"));
  EXPECT_THAT(svg, HasSubstr(R"(width="100.0000mm" height="100.0000mm" viewBox="0 0 100 100")"));
}

TEST_F(Plots, TooManyPointsAreRefusedWithAdvice) {
  Restart({}, FastMachine());
  Create("a", "agents=10 width=61 height=47");
  Step("a", 20);
  Set("a", "agents=500000");
  ExpectRefused("a", Svg(100, 100), grpc::RESOURCE_EXHAUSTED,
                "500000 agents at 21 steps make 10500000 points");
  EXPECT_THAT(status_.error_message(), HasSubstr("shorter shutter"));
}

}  // namespace
}  // namespace throng::test
