// Steering a simulation from the window.
#include "tests/viewer/window.h"

#include <QAction>
#include <QLabel>
#include <string>
#include <vector>

namespace throng::viewer {
namespace {

TEST_F(WindowTest, FollowsATargetAndPansAroundIt) {
  v1::CreateSimulationRequest request;
  request.set_name("ships");
  request.mutable_scene()->set_model("space");
  request.mutable_scene()->set_preset("classic");
  (*request.mutable_scene()->mutable_params())["detail"].set_number_value(16);
  connection_->Call(&Stub::CreateSimulation, request);
  const auto window = Open({"ships"});
  Canvas* canvas = CanvasOf(*window);
  const auto camera = [&] { return canvas->viewport().View(1, true).camera(); };

  user::Pick(*window, "Follow", "planet.2");
  EXPECT_EQ(camera().follow(), "planet.2");
  // A pan takes hold only once a frame of the target has come.
  EXPECT_TRUE(Eventually([&] {
    user::Grab(canvas, 0.5, 0.6, Qt::RightButton);
    user::Release(canvas, 0.6, Qt::RightButton);
    return camera().centre_size() == 3;
  }));
  EXPECT_EQ(camera().yaw(), 0);
}

TEST_F(WindowTest, ASliderChangesTheSimulation) {
  Create("twin");
  const auto window = CreateAndOpen("shown");
  const double before = Number("shown", "speed.1");
  user::Slide(*window, "speed.1", 0.9);
  AwaitCommands(*window, "shown");
  EXPECT_GT(Number("shown", "speed.1"), before);
  EXPECT_FLOAT_EQ(Number("shown", "speed.1"), std::stod(user::Read(*window, "speed.1")));
  EXPECT_NE(HashAfterStep("shown"), HashAfterStep("twin"));
}

TEST_F(WindowTest, TheToolActsWhereThePointerIsDraggedAndPanningDoesNot) {
  Create("twin");
  const auto window = CreateAndOpen("shown");
  Canvas* canvas = CanvasOf(*window);
  user::Grab(canvas, 0.5, 0.6, Qt::MiddleButton);
  user::Release(canvas, 0.6, Qt::MiddleButton);
  AwaitCommands(*window, "shown");
  ASSERT_EQ(HashAfterStep("shown"), HashAfterStep("twin"));
  EXPECT_LT(canvas->viewport().WorldAt(user::Across(canvas, 0.5)).x(), 60);

  Create("scripted");
  HashAfterStep("scripted");
  const QPointF target = canvas->viewport().WorldAt(user::Across(canvas, 0.55));
  v1::UseToolRequest request;
  request.set_name("scripted");
  request.mutable_pointer()->set_tool(
      user::Find<QComboBox>(*window, "Left button")->currentData().toString().toStdString());
  request.mutable_pointer()->set_x(target.x());
  request.mutable_pointer()->set_y(target.y());
  connection_->Call(&Stub::UseTool, request);

  user::Grab(canvas, 0.4, 0.55);
  AwaitCommands(*window, "shown");
  const std::string dragged = HashAfterStep("shown");
  EXPECT_NE(dragged, HashAfterStep("twin"));
  EXPECT_EQ(dragged, HashAfterStep("scripted"));

  user::Release(canvas, 0.55);
  AwaitCommands(*window, "shown");
  EXPECT_NE(HashAfterStep("shown"), HashAfterStep("scripted")) << "the tool is still held";
}

TEST_F(WindowTest, TwoViewersSeeEachOthersChanges) {
  const auto first = CreateAndOpen("shared");
  const auto second = Open({"shared"});
  user::Type(*first, "diffusion", "0.625");
  user::Type(*second, "attraction.0.2", "0.25");
  EXPECT_TRUE(Eventually([&] { return user::Read(*second, "diffusion") == "0.625"; }));
  EXPECT_TRUE(Eventually([&] { return user::Read(*first, "attraction.0.2") == "0.25"; }));
}

TEST_F(WindowTest, ARefusedValueIsExplainedAndSnapsBack) {
  const auto window = CreateAndOpen("shown");
  const std::string before = user::Read(*window, "diffusion");
  user::Type(*window, "diffusion", "7");
  ASSERT_TRUE(Eventually([&] { return Says(*window, "notice", "diffusion"); }));
  EXPECT_EQ(user::Read(*window, "diffusion"), before);
  EXPECT_FLOAT_EQ(Number("shown", "diffusion"), std::stod(before));
}

TEST_F(WindowTest, ASliderThatAKeyframeWouldOverruleIsRefusedByName) {
  const QString scene = Write("keyed.toml", R"(model = "physarum"
params = { agents = 500, width = 64, height = 48, diffusion = 0.25 }
keyframes = [{ step = 1000000, ease = "jump", params = { diffusion = 0.5 } }])");
  const auto window = Open({scene.toStdString()});
  user::Slide(*window, "diffusion", 0.9);
  EXPECT_TRUE(WillSay(*window, "notice", "keyframe"));
  EXPECT_TRUE(Eventually([&] { return user::Read(*window, "diffusion") == "0.25"; }));
}

TEST_F(WindowTest, TheButtonsStepResetPlayPauseAndMutate) {
  const auto window = CreateAndOpen("shown");
  ASSERT_TRUE(Eventually([&] { return Says(*window, "trail_total", "0"); }));
  user::Click(*window, "Step");
  ASSERT_TRUE(
      Eventually([&] { return user::Find<QLabel>(*window, "trail_total")->text() != "0"; }));
  ASSERT_TRUE(Eventually([&] { return Says(*window, "step", "Step 1"); }));
  user::Click(*window, "Reset");
  ASSERT_TRUE(Eventually([&] { return Says(*window, "step", "Step 0"); }));

  user::Pick(*window, "Rate", "15");
  user::Click(*window, "Play");
  ASSERT_TRUE(Eventually([&] { return !Says(*window, "step", "Step 0"); }));
  EXPECT_EQ(Get("shown").rate(), 15);
  user::Click(*window, "Play");
  ASSERT_TRUE(Eventually([&] { return Get("shown").state() == v1::Simulation::STATE_PAUSED; }));

  const std::string before = user::Read(*window, "sensor_angle.0");
  user::Click(*window, "Mutate");
  EXPECT_TRUE(Eventually([&] { return user::Read(*window, "sensor_angle.0") != before; }));
}

TEST_F(WindowTest, APresetOrANewSizeTakesEffectThroughAReset) {
  const auto window = CreateAndOpen("shown");
  HashAfterStep("shown");
  user::Type(*window, "width", "64");
  ASSERT_TRUE(Eventually([&] { return Get("shown").world_size(0) == 64; }));
  EXPECT_EQ(Get("shown").step(), 0);

  HashAfterStep("shown");
  user::Pick(*window, "Preset", "light");
  ASSERT_TRUE(Eventually([&] { return Get("shown").preset() == "light"; }));
  EXPECT_EQ(Get("shown").step(), 0);
  EXPECT_TRUE(Eventually([&] { return user::Read(*window, "width") != "64"; }));
}

TEST_F(WindowTest, ItsOwnSimulationPlaysOnlyWhileShown) {
  auto window = Open({});
  const std::string own = List().at(0).name();
  const auto playing = [&] { return Get(own).state() == v1::Simulation::STATE_PLAYING; };
  ASSERT_TRUE(Eventually(playing));

  Create("other");
  const auto* picker = user::Find<QComboBox>(*window, "Simulation");
  ASSERT_TRUE(Eventually([&] { return picker->count() == 2; }));
  user::Pick(*window, "Simulation", "other");
  ASSERT_TRUE(Eventually([&] { return !playing(); }));
  EXPECT_TRUE(Eventually([&] { return user::Read(*window, "agents") == "2000"; }));

  user::Pick(*window, "Simulation", QString::fromStdString(own));
  EXPECT_TRUE(Eventually(playing));
}

TEST_F(WindowTest, UndoTakesBackADragAMutationAndAPresetAndRedoRepeatsThem) {
  const auto window = CreateAndOpen("shown");
  const auto values = [&] {
    return std::vector{Number("shown", "speed.1"), Number("shown", "sensor_angle.0"),
                       Get("shown").world_size(0)};
  };
  std::vector<std::vector<double>> states = {values()};
  const auto note_change = [&](const QString& key, const std::function<void()>& change) {
    const std::string before = user::Read(*window, key);
    change();
    ASSERT_TRUE(Eventually(
        [&] { return user::Read(*window, key) != before && values() != states.back(); }));
  };
  user::Slide(*window, "speed.1", 1);
  const double dragged = std::stod(user::Read(*window, "speed.1"));
  ASSERT_TRUE(Eventually([&] { return Number("shown", "speed.1") == dragged; }));
  states.push_back(values());
  note_change("sensor_angle.0", [&] { user::Click(*window, "Mutate"); });
  states.push_back(values());
  note_change("width", [&] { user::Pick(*window, "Preset", "light"); });
  states.push_back(values());

  for (const int state : {2, 1, 0}) {
    user::Press(*window, "Ctrl+Z");
    ASSERT_TRUE(Eventually([&] { return values() == states[state]; })) << state;
  }
  EXPECT_FALSE(user::Find<QAction>(*window, "Undo")->isEnabled());
  for (int redo = 0; redo < 3; ++redo) user::Press(*window, "Ctrl+Shift+Z");
  EXPECT_TRUE(Eventually([&] { return values() == states[3]; }));
  EXPECT_EQ(Get("shown").preset(), "light");
}

}  // namespace
}  // namespace throng::viewer
