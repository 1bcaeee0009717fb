// The real window on the real server. What the window does is checked through the API.
#include <gtest/gtest.h>

#include <QLabel>
#include <QProcess>
#include <QTest>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "client/lib/connection.h"
#include "client/lib/private_server.h"
#include "client/viewer/canvas.h"
#include "client/viewer/main_window.h"
#include "tests/viewer/user.h"

namespace throng::viewer {
namespace {

using Stub = client::Connection::Stub;

// Only a failing test waits this long.
constexpr int kPatienceMilliseconds = 60'000;

bool Eventually(const std::function<bool()>& condition) {
  return QTest::qWaitFor(condition, kPatienceMilliseconds);
}

Canvas* CanvasOf(const QWidget& window) {
  return dynamic_cast<Canvas*>(user::Find<QWidget>(window, "canvas"));
}

bool Says(const QWidget& window, const QString& label_name, const QString& words) {
  const auto* label = user::Find<QLabel>(window, label_name);
  return label->isVisible() && label->text().contains(words);
}

class WindowTest : public testing::Test {
 protected:
  void Create(const std::string& name) const {
    v1::CreateSimulationRequest request;
    request.set_name(name);
    request.mutable_scene()->set_model("physarum");
    auto& params = *request.mutable_scene()->mutable_params();
    params["agents"].set_number_value(2000);
    params["width"].set_number_value(128);
    params["height"].set_number_value(96);
    connection_.Call(&Stub::CreateSimulation, request);
  }

  v1::Simulation Get(const std::string& name) const {
    v1::GetSimulationRequest request;
    request.set_name(name);
    request.set_include_hash(true);
    return connection_.Call(&Stub::GetSimulation, request).simulation();
  }

  double Number(const std::string& name, const std::string& key) const {
    return Get(name).params().at(key).number_value();
  }

  std::string HashAfterStep(const std::string& name) const {
    v1::StepRequest request;
    request.set_name(name);
    request.set_steps(1);
    request.set_include_hash(true);
    return connection_.Call(&Stub::Step, request).simulation().hash();
  }

  // Returns once the window shows a picture.
  std::unique_ptr<MainWindow> Open(const std::string& name) const {
    auto window = std::make_unique<MainWindow>(connection_, ServerCalls(connection_).Greet(name));
    window->resize(900, 400);
    window->show();
    if (!Eventually([&] { return CanvasOf(*window)->viewport().has_frame(); })) {
      throw std::runtime_error("no picture came");
    }
    return window;
  }

  std::unique_ptr<MainWindow> CreateAndOpen(const std::string& name) const {
    Create(name);
    return Open(name);
  }

  // Commands on a stream keep their order, so once a new one shows, the earlier ones are applied.
  // This one changes only the look.
  void AwaitCommands(const QWidget& window, const std::string& name) const {
    const double marker = Number(name, "exposure") == 1 ? 2 : 1;
    user::Type(window, "exposure", QString::number(marker));
    ASSERT_TRUE(Eventually([&] { return Number(name, "exposure") == marker; }));
  }

  std::optional<client::PrivateServer> server_{std::in_place};
  const client::Connection connection_{server_->address()};
};

TEST_F(WindowTest, FollowsATargetAndPansAroundIt) {
  v1::CreateSimulationRequest request;
  request.set_name("ships");
  request.mutable_scene()->set_model("space");
  request.mutable_scene()->set_preset("classic");
  (*request.mutable_scene()->mutable_params())["detail"].set_number_value(16);
  connection_.Call(&Stub::CreateSimulation, request);
  const auto window = Open("ships");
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
  connection_.Call(&Stub::UseTool, request);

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
  const auto second = Open("shared");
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
  auto window = Open("");
  const std::string own = ServerCalls(connection_).ListSimulations().at(0).name();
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

TEST_F(WindowTest, SaysWhenTheSimulationOrTheServerHasGone) {
  const auto window = CreateAndOpen("shown");
  v1::DeleteSimulationRequest request;
  request.set_name("shown");
  connection_.Call(&Stub::DeleteSimulation, request);
  ASSERT_TRUE(Eventually([&] { return Says(*window, "notice", "was deleted"); }));
  EXPECT_FALSE(user::Find<QSlider>(*window, "diffusion")->isEnabled());

  Create("shown");
  ASSERT_TRUE(Eventually([&] { return !Says(*window, "notice", "was deleted"); }));
  server_.reset();
  EXPECT_TRUE(Eventually([&] { return Says(*window, "notice", "connection was lost"); }));
}

// Runs the program, and expects a single line that has `words` in it.
void ExpectExit(const QStringList& arguments, int status, const QString& words) {
  QProcess viewer;
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  environment.insert("QT_QPA_PLATFORM", "no_such_display");
  environment.remove("THRONG_SERVER");
  viewer.setProcessEnvironment(environment);
  viewer.setProcessChannelMode(QProcess::MergedChannels);
  viewer.start(VIEWER_PROGRAM, arguments);
  ASSERT_TRUE(viewer.waitForFinished(kPatienceMilliseconds));
  const QString output = viewer.readAll();
  EXPECT_EQ(viewer.exitCode(), status) << output.toStdString();
  EXPECT_TRUE(output.contains(words) && output.count('\n') == 1) << output.toStdString();
}

TEST_F(WindowTest, AStartThatFailsSaysWhyInOneLine) {
  const QString address = QString::fromStdString(connection_.address());
  ExpectExit({"--version"}, 0, THRONG_VERSION);
  ExpectExit({"nonsense"}, 2, "HOST:PORT");
  ExpectExit({address, "missing"}, 2, "missing");
  ExpectExit({address}, 1, "display");
  server_.reset();
  ExpectExit({address}, 1, address);
}

}  // namespace
}  // namespace throng::viewer
