// Starting, connecting, and coming through the loss of a server.
#include <QAction>
#include <QSettings>
#include <csignal>

#include "client/lib/stream/frame_decoder.h"
#include "tests/viewer/window.h"

namespace throng::viewer {
namespace {

class LinkTest : public WindowTest {};

QString Text(const std::string& text) { return QString::fromStdString(text); }

TEST_F(LinkTest, WaitsForADeletedSimulationAndDoesNotBringItBack) {
  const auto window = CreateAndOpen("shown");
  window->findChild<QAction*>("Delete")->trigger();
  user::Click(*window, "Delete");
  ASSERT_TRUE(WillSay(*window, "notice", "was deleted"));
  EXPECT_FALSE(user::Find<QSlider>(*window, "diffusion")->isEnabled());

  KillServer();
  ASSERT_TRUE(WillSay(*window, "state", "Reconnecting"));
  StartServer();
  ASSERT_TRUE(WillSay(*window, "notice", "no simulation"));
  EXPECT_TRUE(List().empty());
  Create("shown");
  EXPECT_TRUE(Eventually([&] { return user::Find<QSlider>(*window, "diffusion")->isEnabled(); }));
}

TEST_F(LinkTest, StartsTheSimulationAgainOnAServerThatCameBackWithoutIt) {
  const auto window = CreateAndOpen("shown");
  user::Type(*window, "diffusion", "0.625");
  user::Press(*window, "+");
  user::Pick(*window, "Rate", "5");
  user::Click(*window, "Play");
  ASSERT_TRUE(WillSay(*window, "step", "Step 2"));

  KillServer();
  ASSERT_TRUE(WillSay(*window, "notice", "connection was lost"));
  EXPECT_FALSE(user::Find<QAbstractButton>(*window, "Play")->isEnabled());
  const auto stale = CanvasOf(*window)->picture();
  StartServer();
  ASSERT_TRUE(WillSay(*window, "notice", "started again"));
  ASSERT_TRUE(Eventually([&] { return CanvasOf(*window)->picture() != stale; }));
  EXPECT_GT(CanvasOf(*window)->picture()->frame.camera().zoom(), 1);
  EXPECT_EQ(Number("shown", "diffusion"), 0.625);
  EXPECT_TRUE(Eventually([&] { return Get("shown").rate() == 5; }));
}

TEST_F(LinkTest, DoesNotStartALostSimulationAgainWithoutItsKeyframes) {
  v1::CreateSimulationRequest request;
  request.set_name("filmed");
  request.mutable_scene()->set_model("vicsek");
  v1::Keyframe& keyframe = *request.mutable_scene()->add_keyframes();
  keyframe.set_step(10);
  (*keyframe.mutable_params())["noise"].set_number_value(2);
  connection_->Call(&client::Connection::Stub::CreateSimulation, request);
  const auto window = Open({.name = "filmed"});

  KillServer();
  ASSERT_TRUE(WillSay(*window, "state", "Reconnecting"));
  StartServer();
  ASSERT_TRUE(WillSay(*window, "notice", "keyframes from elsewhere"));
  EXPECT_TRUE(List().empty());
}

TEST_F(LinkTest, GoesOnWithTheSimulationThatTheServerRecovered) {
  const QStringList options = {"--data-dir", folder_.filePath("data")};
  StartServer(options);
  const auto window = CreateAndOpen("shown");
  const std::string hash = HashAfterStep("shown", 7);
  server_.terminate();
  ASSERT_TRUE(WillSay(*window, "state", "Reconnecting"));
  ASSERT_TRUE(server_.state() == QProcess::NotRunning ||
              server_.waitForFinished(kPatienceMilliseconds));
  StartServer(options);
  ASSERT_TRUE(WillSay(*window, "state", "Connected"));
  EXPECT_EQ(Get("shown").hash(), hash);
  user::Click(*window, "Step");
  EXPECT_TRUE(WillSay(*window, "step", "Step 8"));
}

// An interface that waited for the server would never get as far as waking it.
TEST_F(LinkTest, AFrozenServerDoesNotFreezeTheWindow) {
  const auto window = CreateAndOpen("shown");
  const auto server = static_cast<pid_t>(server_.processId());
  ASSERT_EQ(kill(server, SIGSTOP), 0);
  user::Type(*window, "diffusion", "0.625");
  user::Click(*window, "Step");
  user::Press(*window, "Ctrl+Shift+S");
  user::ChooseFile(*window, folder_.filePath("late.throng"));
  EXPECT_TRUE(WillSay(*window, "state", "Not answering"));
  EXPECT_FALSE(window->close()) << "it quit in the middle of a save";

  kill(server, SIGCONT);
  EXPECT_TRUE(Eventually([&] { return !window->isVisible(); }));
  EXPECT_FALSE(ReadFile(folder_.filePath("late.throng")).isEmpty());
  EXPECT_TRUE(Eventually([&] { return Number("shown", "diffusion") == 0.625; }));
}

TEST_F(LinkTest, TheDialogExplainsRefusalsAndRemembersAllButTheToken) {
  SecureServer();
  Create("shown");
  const auto window = ShowWindow();
  const QString address = "tls://" + Text(destination_.address);
  user::Press(*window, "Ctrl+K");
  user::Type(*window, "Address", "nonsense");
  ASSERT_TRUE(WillSay(*window, "outcome", "HOST:PORT"));
  user::Type(*window, "Address", address);
  ASSERT_TRUE(WillSay(*window, "outcome", "as the CA file"));
  user::Type(*window, "CA file", Text(destination_.ca_file));
  ASSERT_TRUE(WillSay(*window, "outcome", "wants a token."));
  user::Type(*window, "Token", Text(destination_.token));
  ASSERT_TRUE(Eventually([&] { return CanvasOf(*window)->picture() != nullptr; }));

  QSettings settings;
  settings.sync();
  EXPECT_TRUE(ReadFile(settings.fileName()).contains(address.toUtf8()));
  EXPECT_FALSE(ReadFile(settings.fileName()).contains(destination_.token.c_str()));
  const auto next = ShowWindow();
  next->AskForServer();
  EXPECT_EQ(user::Read(*next, "Address"), address.toStdString());
  EXPECT_EQ(user::Read(*next, "CA file"), destination_.ca_file);
  EXPECT_EQ(user::Read(*next, "Token"), "");
}

TEST_F(LinkTest, AWatcherWaitsForASimulationAndCanLookButNotSteer) {
  const Destination watcher = SecureServer();
  const auto window = ShowWindow();
  window->Connect(watcher, {});
  ASSERT_TRUE(WillSay(*window, "notice", "no simulation to watch"));
  Create("shown");
  ASSERT_TRUE(Eventually([&] { return CanvasOf(*window)->picture() != nullptr; }));

  EXPECT_TRUE(Says(*window, "watch only", "Watch only"));
  for (const char* name : {"Play", "Preset", "Model", "Gallery", "diffusion"}) {
    EXPECT_FALSE(user::Find<QWidget>(*window, name)->isEnabled()) << name;
  }
  EXPECT_EQ(user::Find<QComboBox>(*window, "Left button")->count(), 1);
  QTest::mouseClick(CanvasOf(*window), Qt::LeftButton);
  EXPECT_TRUE(WillSay(*window, "inspector title", "Agent"));
}

// Runs the program, and expects a single line that has `words` in it.
void ExpectExit(const QStringList& arguments, int status, const QString& words,
                const char* platform = "offscreen") {
  QProcess viewer;
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  environment.insert("QT_QPA_PLATFORM", platform);
  viewer.setProcessEnvironment(environment);
  viewer.setProcessChannelMode(QProcess::MergedChannels);
  viewer.start(VIEWER_PROGRAM, arguments);
  ASSERT_TRUE(viewer.waitForFinished(kPatienceMilliseconds));
  const QString output = viewer.readAll();
  EXPECT_EQ(viewer.exitCode(), status) << output.toStdString();
  EXPECT_TRUE(output.contains(words) && output.count('\n') == 1) << output.toStdString();
}

TEST_F(LinkTest, SigtermEndsTheViewerInGoodOrder) {
  QProcess viewer;
  viewer.start(VIEWER_PROGRAM, {Text(destination_.address), "vicsek", "--set", "agents=20"});
  ASSERT_TRUE(Eventually([&] { return !List().empty() && List().front().step() > 0; }));
  viewer.terminate();
  ASSERT_TRUE(viewer.waitForFinished(kPatienceMilliseconds));
  EXPECT_EQ(viewer.exitStatus(), QProcess::NormalExit);
  EXPECT_EQ(viewer.exitCode(), 1);
}

TEST_F(LinkTest, AStartThatFailsSaysWhyInOneLine) {
  const QString address = Text(destination_.address);
  ExpectExit({"--version"}, 0, THRONG_VERSION);
  ExpectExit({"nonsense"}, 2, "HOST:PORT");
  ExpectExit({address, "missing"}, 2, "missing");
  ExpectExit({address, "boids", "--set", "agnets=5"}, 2, "agents");
  ExpectExit({address, "--seed", "-1"}, 2, "--seed");
  ExpectExit({address, Write("typo.toml", "model = 'boids'\nsede = 1\n")}, 2, "typo.toml:2");
  ExpectExit({address, "--device", "gpu"}, 2, "private server");
  ExpectExit({"--device", "no such device"}, 1, "no such device");
  // The resolver takes this for 127.0.0.1, so nothing leaves the machine.
  const QStringList exposed = {QString(address).replace("127.0.0.1", "[::ffff:127.0.0.1]"),
                               "missing", "--token-file", Write("token", "secret")};
  ExpectExit(exposed, 2, "unencrypted");
  ExpectExit(exposed + QStringList{"--allow-unencrypted-token"}, 2, "missing");
  ExpectExit({address}, 1, "display", "no_such_display");
  KillServer();
  ExpectExit({address}, 1, address);
}

}  // namespace
}  // namespace throng::viewer
