// The darkroom's own controls, and a camera that rolls over a world that tiles.
#include <QColorDialog>
#include <QLabel>
#include <cmath>
#include <string>
#include <utility>

#include "client/lib/stream/frame_decoder.h"
#include "tests/viewer/window.h"

namespace throng::viewer {
namespace {

class DarkroomTest : public WindowTest {
 protected:
  // The colours in use, as the server has them.
  std::string Ramp() const {
    const auto params = Get("shown").params();
    std::string colours;
    for (int index = 1; index <= params.at("ramp_colours").number_value(); ++index) {
      colours += params.at("ramp_" + std::to_string(index)).string_value();
    }
    return colours;
  }

  testing::AssertionResult RampBecomes(const std::string& colours) const {
    if (Eventually([&] { return Ramp() == colours; })) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it is " << Ramp();
  }

  void CreateWithTerrain(const std::string& name) const {
    Create(name);
    v1::SetParametersRequest request;
    request.set_name(name);
    (*request.mutable_change()->mutable_params())["terrain"].set_bool_value(true);
    request.mutable_change()->set_reset(true);
    connection_->Call(&Stub::SetParameters, request);
  }

  void UseTool(const std::string& name, const std::string& tool, QPointF point) const {
    v1::UseToolRequest request;
    request.set_name(name);
    request.mutable_pointer()->set_tool(tool);
    request.mutable_pointer()->set_x(point.x());
    request.mutable_pointer()->set_y(point.y());
    connection_->Call(&Stub::UseTool, request);
  }
};

// Until the frame is of the canvas's size and camera.
bool Settles(const Canvas& canvas) {
  return Eventually([&] {
    const v1::Frame& frame = canvas.picture()->frame;
    return std::cmp_equal(frame.width(), canvas.width()) &&
           std::cmp_equal(frame.height(), canvas.height()) &&
           frame.camera().roll() == canvas.viewport().camera().roll() &&
           qFuzzyCompare(1 + static_cast<float>(frame.camera().zoom()),
                         1 + static_cast<float>(canvas.viewport().zoom()));
  });
}

TEST_F(DarkroomTest, EachEditOfTheRampIsOneChangeAndTheLegendFollowsTheRange) {
  const auto window = CreateAndOpen("shown");
  const std::string initial = Ramp();
  user::Pick(*window, "Ramp", "#404040 #ffffff");
  ASSERT_TRUE(RampBecomes("#404040#ffffff"));
  user::Click(*window, "ramp_1");
  auto* dialog = user::Find<QColorDialog>(*window, {});
  dialog->setCurrentColor(QColor(1, 1, 1));
  dialog->accept();
  user::Click(*window, "Add a colour");
  ASSERT_TRUE(RampBecomes("#010101#808080#ffffff"));
  user::Click(*window, "Reverse the ramp");
  user::Click(*window, "Remove a colour");
  ASSERT_TRUE(RampBecomes("#ffffff#010101"));
  for (const char* earlier : {"#ffffff#808080#010101", "#010101#808080#ffffff"}) {
    user::Press(*window, "Ctrl+Z");
    ASSERT_TRUE(RampBecomes(earlier));
  }
  user::Click(*window, "revert ramp_colours");
  EXPECT_TRUE(RampBecomes(initial));

  user::Pick(*window, "Colour by", "x");
  user::Type(*window, "colour_range.to", "2500");
  user::Type(*window, "colour_range.from", "-0.5");
  EXPECT_TRUE(WillSay(*window, "legend most", "2500"));
  EXPECT_TRUE(WillSay(*window, "legend least", "-0.5"));
  user::Find<QLineEdit>(*window, "colour_range.to")->selectAll();
  QTest::keyClick(user::Find<QLineEdit>(*window, "colour_range.to"), Qt::Key_Delete);
  user::Type(*window, "colour_range.to", "");
  EXPECT_TRUE(Eventually([&] { return user::Read(*window, "colour_range.from").empty(); }));
}

TEST_F(DarkroomTest, AClickOnACopyFindsItsAgentUnderRoll) {
  const auto window = CreateAndOpen("shown");
  user::Drop(*window, Write("three.csv", "x,y,species\n20,20,0\n100,70,2\n64,48,1\n"));
  ASSERT_TRUE(Eventually([&] { return user::Read(*window, "agents") == "3"; }));
  Canvas* canvas = CanvasOf(*window);
  ASSERT_TRUE(Settles(*canvas));
  // A quarter turn clockwise: from the right of the middle to below it.
  const QPointF middle = QRectF(canvas->rect()).center();
  QTest::mousePress(canvas, Qt::LeftButton, Qt::AltModifier, (middle + QPointF(90, 0)).toPoint());
  QTest::mouseMove(canvas, (middle + QPointF(0, 90)).toPoint());
  QTest::mouseRelease(canvas, Qt::LeftButton, Qt::AltModifier, (middle + QPointF(0, 90)).toPoint());
  EXPECT_NEAR(canvas->viewport().camera().roll(), 90, 1);

  // The server and the viewer stop at the same zoom, so one step in from there shows.
  canvas->Zoom(-100, middle);
  ASSERT_TRUE(Settles(*canvas));
  canvas->Zoom(4, middle);
  ASSERT_TRUE(Settles(*canvas));
  // Agent 1 in the copy above the world, which has turned to its right.
  const QPointF offset =
      QPointF(48 - (70 - 96), 100 - 64) / canvas->picture()->frame.units_per_pixel();
  QTest::mouseClick(canvas, Qt::LeftButton, Qt::ShiftModifier, (middle + offset).toPoint());
  EXPECT_TRUE(WillSay(*window, "inspector title", "Agent 1"));

  user::Press(*window, "F");
  EXPECT_TRUE(Eventually([&] { return canvas->picture()->frame.camera().roll() == 0; }));
}

TEST_F(DarkroomTest, ABrushIsLiftedWhereItCrossesASeam) {
  for (const char* name : {"shown", "lifted", "dragged"}) CreateWithTerrain(name);
  const auto window = Open({"shown"});
  Canvas* canvas = CanvasOf(*window);
  ASSERT_TRUE(Settles(*canvas));
  user::Pick(*window, "Left button", "obstacle");
  // The world's right edge comes to the middle.
  const QPoint middle = user::Across(canvas, 0.5);
  const QPoint shift(64 / canvas->picture()->frame.units_per_pixel(), 0);
  QTest::mousePress(canvas, Qt::MiddleButton, {}, middle + shift / 2);
  QTest::mouseMove(canvas, middle - shift / 2);
  QTest::mouseRelease(canvas, Qt::MiddleButton, {}, middle - shift / 2);
  const auto world_at = [&](double share) {
    const QPointF point = canvas->viewport().WorldAt(user::Across(canvas, share));
    return QPointF(point.x() - 128 * std::floor(point.x() / 128), point.y());
  };
  ASSERT_GT(world_at(0.45).x(), 100);
  ASSERT_LT(world_at(0.55).x(), 28);

  user::Grab(canvas, 0.45, 0.45);
  AwaitCommands(*window, "shown");
  HashAfterStep("shown");
  QTest::mouseMove(canvas, user::Across(canvas, 0.55));
  AwaitCommands(*window, "shown");
  for (const std::string name : {"lifted", "dragged"}) {
    UseTool(name, "obstacle", world_at(0.45));
    HashAfterStep(name);
    if (name == "lifted") UseTool(name, "", {});
    UseTool(name, "obstacle", world_at(0.55));
  }
  const std::string hash = HashAfterStep("shown");
  EXPECT_EQ(hash, HashAfterStep("lifted"));
  EXPECT_NE(hash, HashAfterStep("dragged"));
  user::Release(canvas, 0.55);
}

}  // namespace
}  // namespace throng::viewer
