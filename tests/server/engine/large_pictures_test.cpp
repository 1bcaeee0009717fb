// Pictures with more pixels or more shapes than fit at once.

#include "tests/server/engine/prints.h"
#include "tests/server/engine/sample_model.h"

namespace throng::test {
namespace {

using testing::ElementsAre;

Sim Painting(const std::string& paint, const std::string& params) {
  return {
      CompileModel(SampleModel(
          "", "", "{ size = [100, 100], boundary = 'open' }",
          "[{ function = 'ground', over = 'pixels' }, { function = 'paint', primitive = 'splat' }]",
          "void paint(Agent a) {" + paint + "}")),
      params};
}

// A band of 64 MiB is 3,994 rows of these.
TEST(LargePictures, HaveNoSeamBetweenTheirBands) {
  const Pixels picture =
      Painting("draw_line(vec2(50, 90), vec2(50, 99), 1.0, vec3(1, 0, 0), vec2(1));", "")
          .Draw(4200, 4200);
  for (int y = 3700; y < 4200; ++y) {
    const bool on_line = y >= 90 * 42 && y < 99 * 42;
    ASSERT_THAT(picture.at(2100, y), ElementsAre(testing::Eq(on_line ? 255 : 0), 0, 0)) << y;
  }
  EXPECT_THAT(picture.at(2100, 100), ElementsAre(0, 0, 0));
}

TEST(LargePictures, AreTheSameInTiles) {
  const std::vector<std::pair<std::string, std::string>> scenes = {
      {"physarum", "agents=2000 width=60 height=40 terrain=true arrangement=scatter"},
      {"physarum", "agents=2000 width=60 height=40 draw_as=paths line_width=0 shutter=3 glow=1"},
      {"boids", "agents=60 width=300 height=200 colour_by=speed show_perception=true"},
      {"boids",
       "agents=60 width=300 height=200 draw_as=paths line_width=15 shutter=3 medium=ink "
       "underlay=0.5 supersampling=2 vignette=0.5"},
      {"space", "agents=200 detail=16 ship_size=3 shutter=2"},
      {"space", "agents=200 detail=16 draw_as=paths shutter=2"}};
  for (const auto& [model, params] : scenes) {
    Sim sim(model, params);
    sim.Step(10);
    // In rows, and in parts of rows.
    for (const auto& [view, samples] :
         {std::pair(ViewOf(91, 70, 0.8, 25), 91 * 50), {ViewOf(150, 2, 30), 100}}) {
      const engine::Exposure::Options tiled = {.tile_samples = static_cast<std::uint64_t>(samples)};
      ASSERT_GT(engine::Exposure(sim.simulation(), view, tiled).tiles().size(), 1);
      EXPECT_TRUE(Expose(sim, view, tiled).values == Expose(sim, view, {}).values)
          << model << " " << params << ", " << samples;
    }
  }
}

// Each shape's bounds have some 400 pixels, so it is queued. Only the last agent's is green.
TEST(LargePictures, HoldTheShapeOfEveryAgentOfALargeCrowd) {
  const Pixels picture = Painting(R"(
    bool last = a.id == agent_count - 1u;
    vec2 corner = vec2(last ? 60 : 10);
    draw_triangle(corner, corner + vec2(17, 0), corner + vec2(0, 17), vec4(!last, last, 0, 1));)",
                                  "agents=140000")
                             .Draw(100, 100);
  EXPECT_THAT(picture.at(63, 63), ElementsAre(0, 255, 0));
  EXPECT_EQ(picture.at(13, 13)[0], 255);
}

}  // namespace
}  // namespace throng::test
