// The look parameter `colour_by`.

#include <algorithm>
#include <cmath>
#include <optional>

#include "server/base/name_lookup.h"
#include "server/manifest/load_model.h"
#include "server/passes/primitives.h"
#include "server/render/painter.h"
#include "tests/server/engine/model_suite.h"

namespace throng::test {
namespace {

using Rgb = std::array<int, 3>;

// At 100 x 100, a pixel is a world unit. Ants are red triangles, and nothing draws the mites.
model::Files NestFiles() {
  return {{"model.toml", R"(world = { size = [100, 100], boundary = "reflect" }
draw = [{ function = "ground", over = "pixels" }, { function = "paint", primitive = "splat" }]
[kinds.ants]
count = 3
capacity = 8
[kinds.ants.fields]
position = { type = "vec2" }
load = { type = "float" }
caste = { type = "int" }
busy = { type = "bool" }
route = { type = "vec3", length = 2 }
[kinds.mites]
count = 1
lattice = true
fields = { load = { type = "float" } }
)"},
          {"draw.glsl", R"(
vec3 ground(vec2 pixel) { return vec3(0, 0.8, 0); }
void paint(Ant ant) {
  vec2 at = ant.position;
  draw_triangle(at + vec2(-8, -8), at + vec2(8, -8), at + vec2(0, 8), vec4(1, 0, 0, 1));
})"}};
}

Sim Nest(const std::shared_ptr<const engine::Program>& program) {
  Sim sim(program, "");
  sim.WriteAgents({{"x", {20, 50, 80}},
                   {"y", {20, 20, 20}},
                   {"load", {-3, 1, -1}},
                   {"caste", {-1, 0, 2}},
                   {"busy", {1, 1, 1}},
                   {"route_1_y", {7, 5, 6}}},
                  "ants");
  sim.WriteAgents({{"x", {50.5}}, {"y", {50.5}}, {"load", {5}}}, "mites");
  return sim;
}

using ColourBy = ModelSuite<NestFiles>;

std::optional<v1::ColourScale> ScaleOf(const Sim& sim) {
  engine::Picture picture;
  sim.Run([&](auto& commands) {
    picture = engine::Painter().Draw(sim.simulation(), {}, engine::PixelFormat::kRgba, commands);
  });
  return picture.legend.Scale();
}

testing::Matcher<Rgb> IsColour(const std::string& hex) {
  const auto channel = [&](int i) {
    const int level = std::stoi(hex.substr(1 + 2 * i, 2), nullptr, 16);
    return testing::AllOf(testing::Ge(level - 1), testing::Le(level + 1));
  };
  return testing::ElementsAre(channel(0), channel(1), channel(2));
}

bool IsGrey(const Rgb& colour) { return colour[0] == colour[1] && colour[1] == colour[2]; }

TEST_F(ColourBy, ShowsTheLegendsColoursOverAGreyGround) {
  Sim sim = Nest(program);
  const Pixels own = sim.Draw(100, 100);
  EXPECT_THAT(own.at(20, 18), IsColour("#ff0000"));
  EXPECT_FALSE(ScaleOf(sim));

  const v1::ColourScale scale = ScaleOf(sim.Set("colour_by=load")).value_or(v1::ColourScale());
  EXPECT_EQ(scale.column(), "load");
  EXPECT_EQ(scale.least(), -3);
  EXPECT_EQ(scale.most(), 5);
  ASSERT_EQ(scale.colours_size(), 9);
  const Pixels tinted = sim.Draw(100, 100);
  EXPECT_THAT(tinted.at(20, 18), IsColour(scale.colours(0)));
  EXPECT_THAT(tinted.at(50, 18), IsColour(scale.colours(4)));
  EXPECT_THAT(tinted.at(80, 18), IsColour(scale.colours(2)));
  EXPECT_TRUE(IsGrey(tinted.at(5, 90)));
  EXPECT_TRUE(sim.Set("colour_by=model").Draw(100, 100) == own);
}

TEST_F(ColourBy, GivesADotToAnAgentThatHasNoShape) {
  Sim sim = Nest(program);
  const Rgb with_value = sim.Set("colour_by=load").Draw(600, 600).at(302, 302);
  EXPECT_GT(std::min(with_value[0], with_value[1]), with_value[2] + 100) << "the most is yellow";
  const Pixels without = sim.Set("colour_by=caste").Draw(600, 600);
  EXPECT_TRUE(IsGrey(without.at(302, 302)));
  EXPECT_GT(without.at(302, 302)[0], without.at(330, 330)[0] + 30);
}

TEST_F(ColourBy, GivesEachOfAFewWholeNumbersAColourOfItsOwn) {
  Sim sim = Nest(program);
  const v1::ColourScale castes = ScaleOf(sim.Set("colour_by=caste")).value_or(v1::ColourScale());
  ASSERT_EQ(castes.colours_size(), 4);
  const Pixels pixels = sim.Draw(100, 100);
  EXPECT_THAT(pixels.at(20, 18), IsColour(castes.colours(0)));
  EXPECT_THAT(pixels.at(50, 18), IsColour(castes.colours(1)));
  EXPECT_THAT(pixels.at(80, 18), IsColour(castes.colours(3)));

  // All are busy, yet the scale has both values, and 0 keeps its colour.
  const v1::ColourScale flags = ScaleOf(sim.Set("colour_by=busy")).value_or(v1::ColourScale());
  ASSERT_EQ(flags.colours_size(), 2);
  EXPECT_EQ(flags.colours(0), castes.colours(1));
  EXPECT_THAT(sim.Draw(100, 100).at(20, 18), IsColour(flags.colours(1)));
}

TEST_F(ColourBy, ReachesIntoArraysAndHasNoRangeWithoutAgents) {
  Sim sim = Nest(program);
  const v1::ColourScale scale = ScaleOf(sim.Set("colour_by=route_1_y")).value_or(v1::ColourScale());
  EXPECT_EQ(scale.least(), 5);
  EXPECT_EQ(scale.most(), 7);
  sim.Set("ants=0", /*reset=*/true);
  EXPECT_TRUE(std::isnan(ScaleOf(sim).value_or(v1::ColourScale()).least()));
}

TEST_F(ColourBy, GivesWayToAModelsOwnParameter) {
  model::Files files = NestFiles();
  files["model.toml"] += "[parameters]\ncolour_by = { type = 'bool', default = true }";
  const model::Definition definition = model::LoadModel("nest", files, engine::Primitives());
  EXPECT_EQ(GetNamed(definition.description().parameters(), "colour_by", "parameter").type(),
            v1::Parameter::TYPE_BOOL);
  EXPECT_FALSE(definition.engine_parameters.contains("colour_by"));
}

}  // namespace
}  // namespace throng::test
