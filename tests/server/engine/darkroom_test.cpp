// Agents as light, the shutter and the look controls. Expected values follow from the equations in
// docs/darkroom.md.

#include <algorithm>
#include <numbers>

#include "server/render/painter.h"
#include "tests/server/engine/model_suite.h"
#include "tests/server/engine/prints.h"

namespace throng::test {
namespace {

constexpr double kEvenGrey = 0.18;

// At 100 x 100, a pixel is a world unit. Motes fly straight until their time is up.
model::Files MoteFiles() {
  return {{"model.toml", R"(world = { size = [100, 100], boundary = "wrap" }
capacity = "agents"
[fields]
position = { type = "vec2" }
drift = { type = "vec2" }
last_step = { type = "uint" }
[parameters]
colour = { type = "colour", kind = "look", default = "#ffffff" }
background = { type = "colour", kind = "look", default = "#000000" }
)"},
          {"rules.glsl", R"(
void move(inout Agent mote) {
  mote.position += mote.drift;
  confine(mote.position);
  if (step_number + 1u == mote.last_step) die();
})"},
          {"draw.glsl", R"(
void paint(Agent mote) {
  draw_line(mote.position - vec2(2, 0), mote.position + vec2(2, 0), 4.0, look.colour, vec2(1));
})"}};
}

class DarkroomLook : public ModelSuite<MoteFiles> {
 protected:
  static Sim Motes(const std::string& look, const Table& motes) {
    Sim sim(program, fmt::format("agents={} {}", motes.at("x").size(), look));
    sim.WriteAgents(motes);
    return sim;
  }
};

constexpr const char* kLinear = "tone_curve=off brightness=0.001 ";

TEST_F(DarkroomLook, AStillAgentGivesTheSameLightAtAnySizeAndShutter) {
  Sim sim = Motes(std::string(kLinear) + "line_width=20", {{"x", {37.31}}, {"y", {99.72}}});
  for (const char* look : {"draw_as=points shutter=0", "draw_as=points shutter=40",
                           "draw_as=paths shutter=7", "shutter=3 supersampling=2"}) {
    for (const int side : {23, 50, 77, 240, 701}) {
      EXPECT_NEAR(Expose(sim.Set(look), ViewOf(side, side)).MeanLight() / (0.001 * kEvenGrey), 1,
                  0.002)
          << look << ", " << side;
    }
  }
}

TEST_F(DarkroomLook, AnAgentGivesTheSameLightAtAnySpeedAndAngle) {
  Table motes;
  for (int i = 0; i < 300; ++i) {
    motes["x"].push_back(100 * std::fmod(i * std::numbers::phi, 1));
    motes["y"].push_back(100 * std::fmod(i * std::numbers::sqrt2, 1));
    motes["drift_x"].push_back(i / 50.0 * std::cos(i));
    motes["drift_y"].push_back(i / 50.0 * std::sin(i));
  }
  Sim sim = Motes("tone_curve=off brightness=0.002 draw_as=paths shutter=5", motes);
  for (const char* width : {"line_width=0", "line_width=12"}) {
    for (const int side : {60, 400}) {
      EXPECT_NEAR(Expose(sim.Set(width), ViewOf(side, side)).MeanLight() / (0.002 * kEvenGrey), 1,
                  0.005)
          << width << ", " << side;
    }
  }
}

// Both are burnt out, so the light that shows is the share of the world that they truly cover.
TEST_F(DarkroomLook, ALoneMarkLooksAsStrongAtAnySize) {
  const Sim point =
      Motes("draw_as=points line_width=4 shutter=9", {{"x", {37.31}}, {"y", {60.72}}});
  const Sim line = Motes("draw_as=paths line_width=4 shutter=9",
                         {{"x", {5}}, {"y", {20}}, {"drift_x", {8}}, {"drift_y", {6}}});
  for (const int side : {40, 100, 1000}) {
    EXPECT_NEAR(Expose(line, ViewOf(side, side)).MeanLight() / (0.4 * 90 / 1e4), 1.15, 0.2) << side;
  }
  for (const int side : {40, 100, 2000}) {
    EXPECT_NEAR(Expose(point, ViewOf(side, side)).MeanLight() / (0.04 * std::numbers::pi / 1e4),
                1.15, 0.2)
        << side;
  }
}

// Their sum would fill 32 bits many times over.
TEST_F(DarkroomLook, ACrowdOnOnePixelLosesNoLight) {
  const Table crowd = {{"x", std::vector(30'000, 55.0)}, {"y", std::vector(30'000, 45.0)}};
  const Sim sim = Motes(std::string(kLinear) + "draw_as=points shutter=30", crowd);
  EXPECT_NEAR(Expose(sim, ViewOf(10, 10)).light(5, 4), 100 * 0.001 * kEvenGrey, 1e-5);
}

TEST_F(DarkroomLook, APathIsEvenFromStepToStepAndAcrossAnEdge) {
  Sim sim = Motes(std::string(kLinear) + "draw_as=paths shutter=16",
                  {{"x", {80}}, {"y", {50.5}}, {"drift_x", {2.5}}});
  for (const auto& [width, rows] : {std::pair("line_width=0", 1), {"line_width=20", 3}}) {
    const Print print = Expose(sim.Set(width), ViewOf(100, 100));
    const auto column = [&, rows = rows](int x) {
      double light = 0;
      for (int y = 50 - rows / 2; y <= 50 + rows / 2; ++y) light += print.light(x % 100, y);
      return light;
    };
    for (int x = 82; x < 118; ++x) {
      EXPECT_NEAR(column(x) / (0.001 * kEvenGrey * 100 * 100 / 40), 1, 0.002) << width << ", " << x;
    }
    for (int x = 22; x < 78; ++x) EXPECT_EQ(column(x), 0) << width << ", " << x;
  }
}

// Each step covers 1,600 x 100 pixels, which is too much for one invocation.
TEST_F(DarkroomLook, ALongWidePathIsWhole) {
  const Sim sim = Motes(std::string(kLinear) + "draw_as=paths line_width=5 shutter=2",
                        {{"x", {42}}, {"y", {50}}, {"drift_x", {8}}});
  const Print print = Expose(sim, ViewOf(3000, 2, 10'000));
  for (int x = 0; x < 3000; ++x) {
    ASSERT_NEAR(
        print.light(x, 0) / (0.001 * kEvenGrey * 100 * 100 / 16 * 4 / (std::numbers::pi * 0.5)), 1,
        0.01)
        << x;
  }
}

TEST_F(DarkroomLook, PathsFollowTheirOwnAgentsThroughDeathsAndLeaveOutJumps) {
  const Sim sim = Motes("draw_as=paths line_width=0 shutter=6", {{"x", {10, 10, 10}},
                                                                 {"y", {20.5, 25.5, 30.5}},
                                                                 {"drift_x", {5, 5, 13}},
                                                                 {"last_step", {3, 0, 0}}});
  const Print print = Expose(sim, ViewOf(100, 100));
  for (int x = 10; x < 40; ++x) {
    EXPECT_EQ(print.at(x, 20) > 0, x < 20) << x;
    EXPECT_EQ(print.at(x, 22), 0) << x;
    EXPECT_NEAR(print.at(x, 25), print.at(10, 25), 0.001) << x;
    EXPECT_EQ(print.at(x, 30) > 0, x == 22 || x == 23 || x == 35 || x == 36) << x;
  }
}

TEST_F(DarkroomLook, AShutterAveragesTheLightOfTheModelsDrawing) {
  const Sim sim = Motes("shutter=5", {{"x", {10}}, {"y", {50}}, {"drift_x", {2}}});
  const Print print = Expose(sim, ViewOf(100, 100));
  EXPECT_NEAR(print.light(8, 50), 0.2, 0.001);
  EXPECT_NEAR(print.light(13, 50), 0.4, 0.001);
  EXPECT_EQ(print.light(21, 50), 0);
}

// With an even spread, each pixel has the strength x = 0.18 brightness.
TEST_F(DarkroomLook, TheControlsFollowTheirEquations) {
  Table even;
  for (int i = 0; i < 400; ++i) {
    even["x"].push_back(2.5 + 5 * (i % 20));
    even["y"].push_back(2.5 + 5 * std::floor(i / 20.0));
  }
  const auto light = [&](const std::string& look, int pixel = 10, int channel = 0) {
    const Sim sim = Motes("draw_as=points line_width=0 " + look, even);
    return Expose(sim, ViewOf(20, 20)).light(pixel, pixel, channel);
  };
  EXPECT_NEAR(light("brightness=5 tone_curve=off"), 0.9, 0.001);
  EXPECT_NEAR(light("brightness=5"), 1 - std::exp(-0.9), 0.001);
  EXPECT_NEAR(light("brightness=5 tone_curve=long"), 1 - 1 / std::sqrt(2.8), 0.001);
  EXPECT_NEAR(light("brightness=2 contrast=2 tone_curve=off"), 4 * kEvenGrey, 0.001);
  EXPECT_NEAR(light("brightness=1000 colour=#ff0000", 10, 1), 0, 0.001);
  EXPECT_NEAR(light("brightness=1000 colour=#ff0000 tone_curve=film", 10, 1), 1, 0.001);
  EXPECT_NEAR(light("glow=1 tone_curve=off"), 0.18 + 0.18 * 0.18 / 0.68, 0.001);
  EXPECT_NEAR(light("vignette=1 tone_curve=off"), kEvenGrey, 0.001);
  EXPECT_LT(light("vignette=1 tone_curve=off", 0), 0.001);
  EXPECT_NEAR(light("medium=ink"), std::exp(-0.5), 0.001);
  const std::string ramp = "colour_by=density ramp_colours=2 ramp_1=#000000 ramp_2=#00ff00 ";
  EXPECT_NEAR(light(ramp + "brightness=5 tone_curve=off", 10, 1), 0.9 * 0.9, 0.001);
  EXPECT_EQ(light(ramp), 0);
}

TEST_F(DarkroomLook, ColoursBySpeedAndHeadingWithoutAVelocity) {
  Sim sim = Motes(
      "ramp_colours=3 ramp_1=#ff0000 ramp_2=#00ff00 ramp_3=#0000ff",
      {{"x", {20, 50, 80}}, {"y", {50, 50, 50}}, {"drift_x", {-1, 0, 3}}, {"drift_y", {0, 2, 0}}});
  const auto colour = [](const Print& print, int x, int y) {
    return std::array{print.at(x, y, 0), print.at(x, y, 1), print.at(x, y, 2)};
  };
  const auto is = [](double red, double green, double blue) {
    return testing::Pointwise(testing::DoubleNear(0.01), std::array{red, green, blue});
  };
  const Print speeds = Expose(sim.Set("colour_by=speed"), ViewOf(100, 100));
  EXPECT_THAT(colour(speeds, 19, 50), is(1, 0, 0));
  EXPECT_THAT(colour(speeds, 50, 52), is(0, 1, 0));
  EXPECT_THAT(colour(speeds, 83, 50), is(0, 0, 1));
  EXPECT_THAT(colour(Expose(sim.Set("colour_range=0,4"), ViewOf(100, 100)), 19, 50),
              is(0.5, 0.5, 0));
  // The ramp goes round from west, by north, and back to its first colour.
  const Print headings = Expose(sim.Set("colour_by=heading colour_range=0,0"), ViewOf(100, 100));
  EXPECT_THAT(colour(headings, 19, 50), is(1, 0, 0));
  EXPECT_THAT(colour(headings, 83, 50), is(0, 0.5, 0.5));
  EXPECT_THAT(colour(headings, 50, 52), is(0.25, 0, 0.75));
}

TEST_F(DarkroomLook, ColoursShapesByTheDensityAroundThem) {
  // Three cells each way. One has 35 agents in its middle, and another has one.
  Table motes = {{"x", std::vector(36, 50.0)}, {"y", std::vector(36, 50.0)}};
  motes["x"][0] = 100 / 6.0;
  const Sim sim = Motes("colour_by=density", motes);
  engine::Picture picture;
  sim.Run([&](auto& commands) {
    picture = engine::Painter().Draw(sim.simulation(), {}, engine::PixelFormat::kRgba, commands);
  });
  const v1::ColourScale scale = picture.legend.Scale().value_or(v1::ColourScale());
  EXPECT_NEAR(scale.least(), 1 / 4.0, 0.001);
  EXPECT_NEAR(scale.most(), 35 / 4.0, 0.001);
}

TEST_F(DarkroomLook, AnAfterglowFadesWithTheStepsAndHoldsWhilePaused) {
  Sim sim = Motes("shutter=8", {{"x", {10}}, {"y", {50}}, {"drift_x", {5}}});
  engine::Painter painter;
  const auto frame = [&](double zoom = 1) {
    engine::Picture picture;
    sim.Run([&](auto& commands) {
      picture = painter.Draw(sim.simulation(), ViewOf(100, 100, zoom), engine::PixelFormat::kRgba16,
                             commands);
    });
    Print print{100, 100};
    print.Paste(picture, engine::PixelFormat::kRgba16);
    return print;
  };
  // One that is not graded takes light to be the square of a colour.
  frame();
  sim.Step(2);
  const Print rough = frame();
  EXPECT_NEAR(std::pow(rough.at(10, 50) / rough.at(20, 50), 2), std::exp(-2.0 * 2 / 8), 0.005);
  EXPECT_NEAR(std::hypot(rough.at(10, 50), rough.at(20, 50)), 1, 0.005);

  sim.Set("brightness=0.8", /*reset=*/true);
  sim.WriteAgents({{"x", {10}}, {"y", {50}}, {"drift_x", {5}}});
  EXPECT_NEAR(frame().light(10, 50), 0.8, 0.001);
  sim.Step(2);
  const Print second = frame();
  EXPECT_NEAR(second.light(10, 50) / second.light(20, 50), std::exp(-2.0 * 2 / 8), 0.002);
  EXPECT_NEAR(second.light(10, 50) + second.light(20, 50), 0.8, 0.001);
  EXPECT_EQ(frame().values, second.values);
  sim.Set("brightness=0.4");
  EXPECT_NEAR(frame().light(10, 50), second.light(10, 50) / 2, 0.001);
  // Light that no longer lies where its agents were, or has another colour, is dropped.
  EXPECT_EQ(frame(1.001).light(10, 50), 0);
  sim.Step().Set("colour=#00ff00");
  EXPECT_GT(frame(1.001).light(20, 50), 0);
  sim.Set("colour=#0000ff");
  EXPECT_EQ(frame(1.001).light(20, 50), 0);
}

TEST_F(DarkroomLook, TheCameraRollsClockwise) {
  const Sim sim = Motes("", {{"x", {80}}, {"y", {50}}});
  const Print print = Expose(sim, ViewOf(100, 100, 1, 90));
  EXPECT_NEAR(print.at(50, 80), 1, 0.001);
  EXPECT_EQ(print.at(80, 50), 0);
}

TEST(DarkroomGround, AWrappingWorldRepeatsUnlessTilingIsOff) {
  Sim slime("physarum", "agents=3000 width=40 height=40 background=#000000");
  Sim flock("boids", "agents=40 width=200 height=200 background=#000000");
  for (Sim* sim : {&slime.Step(30), &flock.Step(30)}) {
    for (const char* look : {"ground_shading=off", "draw_as=paths shutter=4 brightness=0.02"}) {
      const Print wide = Expose(sim->Set(look), ViewOf(240, 80));
      double gap = 0;
      for (int i = 0; i < 160 * 80; ++i) {
        gap = std::max(gap, std::abs(wide.at(i % 160, i / 160) - wide.at(i % 160 + 80, i / 160)));
      }
      EXPECT_LT(gap, 0.01) << look;
      const Print lone = Expose(sim->Set("tile=false"), ViewOf(240, 80));
      EXPECT_GT(wide.MeanLight(), 1.5 * lone.MeanLight()) << look;
      sim->Set("tile=true");
    }
  }
}

TEST(DarkroomGround, GradingLeavesItsColour) {
  for (const char* model : {"physarum", "boids"}) {
    for (const char* look : {"brightness=20", "contrast=0.25"}) {
      const Sim sim(model,
                    fmt::format("agents=1 width=400 height=400 background=#202020 {}", look));
      const Print print = Expose(sim, ViewOf(40, 40), {});
      EXPECT_GT(std::ranges::count(print.values, 0x20 / 255.0), 0.98 * 3 * 40 * 40)
          << model << look;
    }
  }
}

TEST(DarkroomGround, AThinWorldStillFitsAtZoomOne) {
  for (const char* height : {"height=40", "height=4"}) {
    const Sim sim("boids", std::string("width=1000 ") + height);
    const engine::Exposure exposure(sim.simulation(), ViewOf(160, 90), {});
    EXPECT_EQ(exposure.view().camera().zoom(), 1) << height;
  }
}

TEST(DarkroomGround, WhiteStaysWhiteAndBlackInkIsBlack) {
  for (const char* model : {"physarum", "boids", "markov"}) {
    for (const char* look : {"background=#ffffff", "background=#ffffff draw_as=points",
                             "medium=ink background=#f0e8d8 contrast=0.5 brightness=30",
                             "medium=ink", "medium=ink draw_as=paths shutter=9 vignette=1"}) {
      Sim sim(model,
              fmt::format(
                  "agents=12 width=120 height=60 boundary=reflect colour=#000000 line_width=20 {}",
                  look));
      if (model == std::string("physarum")) sim.Set("deposit=8 bloom=0 specular=0");
      const Print print = Expose(sim.Step(20), ViewOf(240, 240), {});
      for (const int corner : {0, 239}) {
        for (const int channel : {0, 1, 2})
          EXPECT_EQ(print.at(corner, corner, channel), 1) << model << look;
      }
      EXPECT_GT(std::ranges::count(print.values, 1.0), 0.8 * 4 * 240 * 240) << model << look;
      EXPECT_LT(std::ranges::min(print.values), 0.1) << model << look;
    }
  }
}

TEST(DarkroomGround, ATransparentPictureOverTheGroundIsTheOpaqueOne) {
  const std::vector<std::pair<std::string, std::string>> looks = {
      {"boids", "background=#203040"},
      {"boids", "background=#203040 shutter=6"},
      {"boids", "paper=#203040 medium=ink draw_as=paths shutter=6"},
      {"physarum", "background=#203040 bloom=0 deposit=1"},
      {"physarum", "background=#203040 draw_as=points glow=0.5 glow_radius=0.5 supersampling=2"}};
  const std::array ground = {0x20 / 255.0, 0x30 / 255.0, 0x40 / 255.0};
  for (const auto& [model, look] : looks) {
    Sim sim(model, "agents=20 width=200 height=200 ground_shading=off line_width=10 " + look);
    const Print opaque = Expose(sim.Step(20), ViewOf(120, 100));
    for (const auto format : {engine::PixelFormat::kRgba, engine::PixelFormat::kRgba16}) {
      const Print clear = Expose(sim, ViewOf(120, 100), {.format = format, .transparent = true});
      double gap = 0;
      int empty = 0;
      int solid = 0;
      for (int i = 0; i < 120 * 100; ++i) {
        const double opacity = clear.values[4 * i + 3];
        empty += opacity == 0 ? 1 : 0;
        solid += opacity > 0.2 ? 1 : 0;
        for (int c = 0; c < 3; ++c) {
          const double laid = std::lerp(ground[c], clear.values[4 * i + c], opacity);
          gap = std::max(gap, std::abs(laid - opaque.values[4 * i + c]));
        }
      }
      EXPECT_LT(gap, format == engine::PixelFormat::kRgba ? 1 / 255.0 : 1 / 2000.0) << look;
      EXPECT_GT(empty, 120 * 100 / 2) << look;
      EXPECT_GT(solid, 10) << look;
    }
  }
}

}  // namespace
}  // namespace throng::test
