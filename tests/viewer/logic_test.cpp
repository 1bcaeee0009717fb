// The parts of the viewer that need neither a window nor a server.
#include <gtest/gtest.h>
#include <webp/encode.h>

#include <QDir>
#include <cmath>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "client/lib/stream/frame_decoder.h"
#include "client/viewer/controls/slider_scale.h"
#include "client/viewer/link/pending_edits.h"
#include "client/viewer/logic/edit_history.h"
#include "client/viewer/logic/presets.h"
#include "client/viewer/logic/script_writer.h"
#include "client/viewer/logic/stat_history.h"
#include "client/viewer/look/text.h"
#include "client/viewer/picture/viewport.h"

namespace throng::viewer {
namespace {

// A 400 by 200 world in an 800 by 600 window, shown by a picture of half the window's size.
Viewport FittedViewport(bool tiles = false) {
  v1::Frame frame;
  frame.set_width(400);
  frame.set_height(300);
  frame.set_units_per_pixel(1);
  frame.mutable_camera()->set_zoom(1);
  frame.mutable_camera()->add_centre(200);
  frame.mutable_camera()->add_centre(100);
  if (tiles) {
    for (const double value : {0, 0, 400, 200}) frame.add_repeats(value);
  }
  Viewport viewport;
  viewport.SetWorld({400, 200});
  viewport.SetWindow({800, 600});
  viewport.SetFrame(frame);
  return viewport;
}

QRectF FrameRectOf(const Viewport& viewport) {
  return viewport.FrameToWindow().mapRect(QRectF(0, 0, 400, 300));
}

TEST(ViewportTest, MapsTheWindowToTheWorld) {
  const Viewport viewport = FittedViewport();
  EXPECT_EQ(viewport.WorldAt({0, 100}), QPointF(0, 0));
  EXPECT_EQ(viewport.WorldAt({800, 500}), QPointF(400, 200));
  EXPECT_EQ(FrameRectOf(viewport), QRectF(0, 0, 800, 600));
}

TEST(ViewportTest, ZoomHoldsThePointUnderTheCursorAndStretchesTheOldFrame) {
  Viewport viewport = FittedViewport();
  viewport.Zoom(2, {200, 200});
  EXPECT_EQ(viewport.WorldAt({200, 200}), QPointF(100, 50));
  EXPECT_EQ(FrameRectOf(viewport), QRectF(-200, -200, 1600, 1200));

  viewport.Zoom(1e9, {200, 200});
  EXPECT_EQ(viewport.zoom(), 10'000);
  EXPECT_EQ(viewport.WorldAt({200, 200}), QPointF(100, 50));
}

TEST(ViewportTest, TheWorldFollowsAPanUntilFitted) {
  Viewport viewport = FittedViewport();
  viewport.Drag({40, -20});
  EXPECT_EQ(viewport.WorldAt({440, 280}), QPointF(200, 100));
  EXPECT_EQ(FrameRectOf(viewport), QRectF(40, -20, 800, 600));
  viewport.Fit();
  EXPECT_EQ(FrameRectOf(viewport), QRectF(0, 0, 800, 600));
}

TEST(ViewportTest, AQuarterRollTurnsTheOldFrameAndPansAndZoomsFollowThePointer) {
  Viewport viewport = FittedViewport();
  viewport.Roll(90);
  // Clockwise, so what was to the right of the middle is below it.
  EXPECT_EQ(viewport.WorldAt({400, 400}), QPointF(250, 100));
  EXPECT_EQ(viewport.FrameToWindow().map(QPointF(250, 150)), QPointF(400, 400));

  viewport.Pan({30, -20});
  viewport.Zoom(2, {430, 380});
  EXPECT_EQ(viewport.WorldAt({430, 380}), QPointF(250, 100));
  EXPECT_EQ(viewport.FrameToWindow().map(QPointF(250, 150)), QPointF(430, 380));
  EXPECT_EQ(viewport.WorldToWindow().at(0).map(QPointF(250, 100)), QPointF(430, 380));
  viewport.Fit();
  EXPECT_EQ(viewport.camera().roll(), 0);
}

TEST(ViewportTest, ATiledWorldPansWithoutEndAndIsAtMostEightAcross) {
  Viewport viewport = FittedViewport(true);
  // A thousand worlds, and a little.
  viewport.Pan({800'040, 0});
  EXPECT_EQ(viewport.WorldAt({440, 300}), QPointF(200, 100));
  EXPECT_EQ(FrameRectOf(viewport), QRectF(40, 0, 800, 600));
  EXPECT_EQ(viewport.WrappingOf({-1, 450}), QPointF(400, -400));

  viewport.Zoom(1e-9, {400, 300});
  EXPECT_DOUBLE_EQ(viewport.WorldAt({0, 600}).y() - viewport.WorldAt({0, 0}).y(), 8 * 200);
  viewport.Zoom(2, {400, 300});
  EXPECT_DOUBLE_EQ(viewport.WorldAt({0, 600}).y() - viewport.WorldAt({0, 0}).y(), 4 * 200);
}

TEST(ViewportTest, FindsEachCopyOfAPoint) {
  Viewport viewport = FittedViewport(true);
  viewport.Zoom(1.25, {400, 300});
  EXPECT_EQ(viewport.RepeatsOf({400, 25}),
            (std::vector<QPointF>{{400, 25}, {400, 525}, {400, 1025}}));
}

TEST(ViewportTest, DraggingOrbitsIn3dAndStopsAtThePoles) {
  Viewport viewport = FittedViewport();
  viewport.SetWorld({10, 10, 10});
  viewport.Drag({100, 5000});
  const v1::Camera camera = viewport.View(1, false).camera();
  EXPECT_DOUBLE_EQ(camera.yaw(), -30);
  EXPECT_DOUBLE_EQ(camera.pitch(), 90 - 22);
  EXPECT_EQ(camera.centre(0), 200);
  viewport.Drag({0, -5000});
  EXPECT_DOUBLE_EQ(viewport.View(1, false).camera().pitch(), -90 - 22);
  viewport.Roll(90);
  viewport.Drag({0, 100});
  EXPECT_DOUBLE_EQ(viewport.camera().yaw(), -60);
}

TEST(ViewportTest, PansIn3dAlongTheFramesAxesAndFitKeepsFollowing) {
  v1::Frame frame;
  frame.set_width(400);
  frame.set_height(300);
  frame.set_units_per_pixel(0.5);
  frame.mutable_camera()->set_zoom(1);
  frame.mutable_camera()->set_follow("sun");
  for (const double value : {1, 2, 3}) frame.mutable_camera()->add_centre(value);
  for (const double value : {0, 0, -1}) frame.add_right(value);
  for (const double value : {0, -1, 0}) frame.add_down(value);
  Viewport viewport;
  viewport.SetWorld({10, 10, 10});
  viewport.SetWindow({800, 600});
  viewport.SetFrame(frame);
  viewport.Follow("sun");

  viewport.Pan({40, 8});
  const v1::Camera panned = viewport.View(1, false).camera();
  EXPECT_EQ(std::vector(panned.centre().begin(), panned.centre().end()),
            (std::vector<double>{1, 4, 13}));
  // The same movement of the world, in a picture that has turned since the frame.
  viewport.Roll(90);
  viewport.Pan({-8, 40});
  const v1::Camera rolled = viewport.camera();
  EXPECT_EQ(std::vector(rolled.centre().begin(), rolled.centre().end()),
            (std::vector<double>{1, 6, 23}));
  viewport.Fit();
  EXPECT_TRUE(viewport.View(1, false).camera().centre().empty());
  EXPECT_EQ(viewport.View(1, false).camera().follow(), "sun");
}

TEST(ViewportTest, LeavesTheCameraToTheSceneUntilItIsMoved) {
  Viewport viewport = FittedViewport();
  v1::Frame frame;
  frame.set_width(400);
  frame.set_height(300);
  frame.set_units_per_pixel(0.25);
  frame.mutable_camera()->set_zoom(4);
  viewport.SetFrame(frame);
  EXPECT_FALSE(viewport.View(1, false).has_camera());
  EXPECT_EQ(FrameRectOf(viewport), QRectF(0, 0, 800, 600));

  viewport.Zoom(2, {400, 300});
  viewport.SetFrame(frame);
  EXPECT_EQ(viewport.View(1, false).camera().zoom(), 8);
  viewport.UseSceneCamera();
  EXPECT_FALSE(viewport.View(1, false).has_camera());
}

TEST(ViewportTest, AsksForDevicePixelsWithinLimits) {
  Viewport viewport;
  viewport.SetWindow({1920, 1080});
  EXPECT_EQ(viewport.View(2, false).width(), 3840);
  EXPECT_EQ(viewport.View(8, false).width(), 8192);
  const v1::View software = viewport.View(2, true);
  EXPECT_EQ(QSize(software.width(), software.height()), QSize(1280, 720));
  EXPECT_EQ(software.frame_rate(), 30);
}

v1::Parameter Ranged(v1::Parameter::Type type, double min, double max, bool logarithmic) {
  v1::Parameter parameter;
  parameter.set_type(type);
  parameter.add_min(min);
  parameter.add_max(max);
  parameter.set_logarithmic(logarithmic);
  return parameter;
}

TEST(SliderScaleTest, GivesRoundValuesFromEndToEnd) {
  const SliderScale wide(Ranged(v1::Parameter::TYPE_FLOAT, 1e-6, 1e6, true));
  EXPECT_EQ(wide.ValueAt(0), 1e-6);
  EXPECT_EQ(wide.ValueAt(500), 1);
  EXPECT_EQ(wide.ValueAt(525), 2);
  EXPECT_EQ(wide.ValueAt(1000), 1e6);
  EXPECT_EQ(wide.PositionOf(1000), 750);

  const SliderScale count(Ranged(v1::Parameter::TYPE_INT, 1, 250'000'000, true));
  EXPECT_EQ(count.ValueAt(50), 3);
  EXPECT_EQ(count.ValueAt(500), 15'800);
  EXPECT_EQ(SliderScale(Ranged(v1::Parameter::TYPE_INT, 1, 10, false)).steps(), 9);
}

TEST(SliderScaleTest, PinsValuesBeyondTheSliderToItsEnds) {
  v1::Parameter parameter = Ranged(v1::Parameter::TYPE_FLOAT, -100, 100, false);
  parameter.add_slider(-1);
  parameter.add_slider(1);
  const SliderScale scale(parameter);
  EXPECT_EQ(scale.PositionOf(-50), 0);
  EXPECT_EQ(scale.PositionOf(0), 500);
  EXPECT_EQ(scale.PositionOf(50), 1000);
}

TEST(TextTest, NumbersReadBackAsShown) {
  for (const double number : {0.0, -0.25, 1e-6, 1024.0, 250'000'000.0}) {
    EXPECT_EQ(ParseNumber(FormatNumber(number)), number);
  }
  for (const char* text : {"", "fast", "nan", "inf", "0,125", "1,500"}) {
    EXPECT_EQ(ParseNumber(text), std::nullopt) << text;
  }
}

TEST(PendingEditsTest, AnEditOutlastsTheEchoOfAnEarlierOne) {
  v1::Simulation server;
  (*server.mutable_params())["speed"].set_number_value(1);
  PendingEdits edits;
  const auto edit = [&](uint64_t command_id, double speed) {
    v1::ParameterChange change;
    (*change.mutable_params())["speed"].set_number_value(speed);
    edits.Add(command_id, change);
  };
  const auto shown = [&] { return edits.LaidOver(server).params().at("speed").number_value(); };

  edit(1, 2);
  edit(2, 3);
  edits.SettleThrough(1);
  EXPECT_EQ(shown(), 3);
  edits.SettleThrough(2);
  EXPECT_EQ(shown(), 1);
  edit(3, 99);
  edits.Withdraw(3);
  EXPECT_EQ(shown(), 1);
}

v1::StatsRow Row(uint64_t step, double order) {
  v1::StatsRow row;
  row.set_step(step);
  (*row.mutable_stats())["order"] = order;
  return row;
}

TEST(StatHistoryTest, KeepsTheLatestRowsSinceAReset) {
  StatHistory history;
  for (uint64_t step = 0; step < StatHistory::kCapacity + 5; ++step)
    history.Add(Row(step, 2.0 * step));
  EXPECT_EQ(history.steps().size(), StatHistory::kCapacity);
  EXPECT_EQ(history.At("order", 0), 10);

  history.Add(Row(3, 1));
  history.Add(Row(3, 7));
  EXPECT_EQ(history.steps().size(), 1);
  EXPECT_EQ(history.At("order", 0), 7);
  EXPECT_TRUE(std::isnan(history.At("unknown", 0)));
}

TEST(AxisTest, CoversAnyRangeBetweenRoundEnds) {
  EXPECT_EQ(Axis::Covering(3, 97).low, 0);
  EXPECT_EQ(Axis::Covering(3, 97).high, 100);
  for (const auto& [least, most] : {std::pair(0.0, 0.0), {5, 5}, {-1e-9, 3e-9}, {-7e11, -7e11}}) {
    const Axis axis = Axis::Covering(least, most);
    EXPECT_TRUE(axis.low <= least && most <= axis.high && axis.low < axis.high) << least;
  }
  EXPECT_EQ(Axis::Covering(INFINITY, -INFINITY).high, 1);
}

// Its capacity is twice its amount, unless it is set too.
v1::Model ToyModel() {
  v1::Model model;
  for (const char* name : {"amount", "capacity", "speed"}) {
    v1::Parameter& parameter = *model.add_parameters();
    parameter.set_name(name);
    parameter.mutable_initial()->set_number_value(1);
  }
  model.mutable_parameters(1)->set_follows("2 * amount");
  model.mutable_parameters(1)->set_needs_reset(true);
  return model;
}

v1::Simulation Toy(double amount, double capacity, double speed) {
  v1::Simulation simulation;
  (*simulation.mutable_params())["amount"].set_number_value(amount);
  (*simulation.mutable_params())["capacity"].set_number_value(capacity);
  (*simulation.mutable_params())["speed"].set_number_value(speed);
  return simulation;
}

TEST(EditHistoryTest, RestoresAFollowerPassesOverARefusalAndLeavesOthersChangesAlone) {
  const v1::Model model = ToyModel();
  v1::ParameterChange amount;
  (*amount.mutable_params())["amount"].set_number_value(5);
  EditHistory history;
  history.Record(KeysTouchedBy(model, amount), Toy(1, 7, 1), false);
  history.Record({"speed"}, Toy(5, 10, 3), false);

  const std::optional<v1::ParameterChange> undo = history.Undo(model, Toy(5, 10, 3));
  ASSERT_TRUE(undo);
  EXPECT_EQ(undo->params().size(), 2);
  EXPECT_EQ(undo->params().at("capacity").number_value(), 7);
  EXPECT_TRUE(undo->reset());
  EXPECT_FALSE(history.CanUndo(Toy(1, 7, 3)));
  EXPECT_TRUE(history.CanRedo(Toy(1, 7, 3)));
  history.Record({"speed"}, Toy(1, 7, 3), true);
  EXPECT_FALSE(history.CanRedo(Toy(1, 7, 4)));
}

TEST(EditHistoryTest, AScaleTouchesWhatItScalesAndTheirFollowers) {
  v1::Model model = ToyModel();
  (*model.mutable_parameters(2)->mutable_scales())["amount"] = 2;
  v1::ParameterChange change;
  (*change.mutable_params())["speed"].set_number_value(5);
  EXPECT_EQ(KeysTouchedBy(model, change),
            (std::vector<std::string>{"amount", "capacity", "speed"}));
}

TEST(PresetsTest, OneVersionOfEachIsOfferedAndBothOfTheOneInUse) {
  v1::Model model;
  for (const char* name : {"default", "ink", "lace", "small_ink"})
    model.add_presets()->set_name(name);
  model.mutable_presets(3)->set_light_version_of("ink");
  const auto offered = [&](bool light, const std::string& in_use) {
    std::string names;
    for (const v1::Preset& preset : PresetsAround(model, light, in_use))
      names += preset.name() + ' ';
    return names;
  };
  EXPECT_EQ(offered(false, "lace"), "default ink lace ");
  EXPECT_EQ(offered(true, "lace"), "default small_ink lace ");
  EXPECT_EQ(offered(true, "small_ink"), "default ink small_ink lace ");

  EXPECT_EQ(StartingPreset(model, true), "default");
  model.set_viewer_preset("ink");
  EXPECT_EQ(StartingPreset(model, true), "ink");
  model.set_software_preset("small_ink");
  EXPECT_EQ(StartingPreset(model, true), "small_ink");
  EXPECT_EQ(StartingPreset(model, false), "ink");
}

TEST(ScriptsTest, NamesAFollowerThatStayedAtItsDefault) {
  const QString command = AsCommand(RecipeFor(ToyModel(), Toy(20'000'001, 1, 1), nullptr));
  EXPECT_TRUE(command.contains("--set amount=20000001 --set capacity=1 --steps"))
      << command.toStdString();
}

TEST(ScriptsTest, HoldNoAbsolutePath) {
  const Recipe recipe{.server = {.address = "tls://gpu:1", .ca_file = "/srv/alice/ca.pem"},
                      .source = QDir::homePath().toStdString() + "/my runs/a.toml"};
  EXPECT_TRUE(AsCommand(recipe).contains("--tls-ca ./ca.pem run ~/'my runs/a.toml' "));
  EXPECT_TRUE(AsPython(recipe).contains(R"(ca="./ca.pem")"));
  EXPECT_TRUE(AsPython(recipe).contains(R"("~/my runs/a.toml",)"));
}

constexpr uint32_t kMarginPixel = 0xffff00ff;

// A message of a frame 1 pixel wide and 4 high: a lossless strip between two rows of margin.
v1::Frame Part(uint32_t top, std::vector<uint32_t> column) {
  v1::Frame frame;
  frame.set_sequence(1);
  frame.set_width(1);
  frame.set_height(4);
  frame.set_complete(top + column.size() == frame.height());
  v1::Strip& strip = *frame.add_strips();
  strip.set_top(top);
  strip.set_rows(column.size());
  strip.set_margin(1);
  column.insert(column.begin(), kMarginPixel);
  column.push_back(kMarginPixel);
  uint8_t* file = nullptr;
  const size_t size = WebPEncodeLosslessBGRA(reinterpret_cast<const uint8_t*>(column.data()), 1,
                                             column.size(), sizeof(uint32_t), &file);
  strip.set_webp(file, size);
  WebPFree(file);
  return frame;
}

TEST(FrameDecoderTest, JoinsStripsWithoutTheirMargins) {
  client::FrameDecoder decoder;
  EXPECT_FALSE(decoder.Add(Part(0, {0xff102030})));
  v1::Frame rest = Part(1, {0xff405060, 0xff708090});
  rest.MergeFrom(Part(3, {0xffa0b0c0}));
  const std::optional<client::Picture> picture = decoder.Add(rest);
  ASSERT_TRUE(picture);
  EXPECT_EQ(picture->pixels, (std::vector{0xff102030, 0xff405060, 0xff708090, 0xffa0b0c0}));
}

TEST(FrameDecoderTest, RefusesFramesThatContradictThemselves) {
  using Damage = void (*)(v1::Frame&);
  for (const Damage damage : std::initializer_list<Damage>{
           [](v1::Frame& frame) { frame.set_width(2); },
           [](v1::Frame& frame) { frame.set_height(3); },
           [](v1::Frame& frame) { frame.set_height(5); },
           [](v1::Frame& frame) { frame.set_height(1'000'000); },
           [](v1::Frame& frame) { frame.mutable_strips(0)->set_top(1); },
           [](v1::Frame& frame) { frame.mutable_strips(0)->set_margin(UINT32_MAX); },
           [](v1::Frame& frame) { frame.mutable_strips(0)->set_webp("not a picture"); }}) {
    v1::Frame frame = Part(0, std::vector<uint32_t>(4, 0xff000000));
    damage(frame);
    EXPECT_THROW(client::FrameDecoder().Add(frame), std::runtime_error);
  }
}

}  // namespace
}  // namespace throng::viewer
